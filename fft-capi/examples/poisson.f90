! Solves the Poisson equation in a periodic box whose grid stays on the ranks' devices, and checks
! the result. ANYFFT_BACKEND chooses the backend, and ANYFFT_MPI_GPU_AWARE=1 declares that MPI takes
! device pointers.
!
!     mpifort poisson.f90 $(pkg-config --cflags --libs anyfft-mpi-fortran) && mpirun -np 4 ./a.out
program poisson
  ! allow(use-all)
  use anyfft
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr, c_size_t
  use, intrinsic :: iso_fortran_env, only: int64, real64
  ! allow(use-all)
  use mpi_f08
  implicit none (type, external)

  integer, parameter :: lengths(3) = [24, 20, 18]
  character(:), allocatable :: device
  type(anyfft_box) :: pencil
  type(anyfft_mpi_plan) :: solver
  type(anyfft_buffer) :: buffer
  real(real64), allocatable :: host(:, :, :), solution(:, :, :)
  real(real64), pointer :: field(:, :, :)
  real(real64) :: error
  integer(int64) :: before, after, transfers
  integer :: rank, ranks, parts(2)

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  parts = 0
  call MPI_Dims_create(ranks, 2, parts)

  call anyfft_mpi_choose_device(MPI_COMM_WORLD%MPI_VAL, device)
  call anyfft_cut_box(pencil, lengths, [1, parts], rank)
  call make_solver()

  call make_problem(solution, host)
  call c_f_pointer(allocated_on_device(buffer, 8*size(host)), field, shape(host))
  call anyfft_write_buffer(buffer, host)

  call anyfft_get_device_property(device, ANYFFT_HOST_TRANSFERS, before)
  call anyfft_compute(solver, ANYFFT_FORWARD, field)
  call anyfft_get_device_property(device, ANYFFT_HOST_TRANSFERS, after)

  call anyfft_read_buffer(buffer, host)
  call MPI_Allreduce(sum((host - solution)**2), error, 1, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD)
  call MPI_Allreduce(after - before, transfers, 1, MPI_INTEGER8, MPI_SUM, MPI_COMM_WORLD)
  error = sqrt(error/product(lengths))
  if (rank == 0) then
    print "(i0, ' ranks on ', a, ': error', es8.1, ', with ', i0, a)", ranks, device, error, &
      transfers, " transfers to or from the host"
  end if

  deallocate (host, solution, device)
  call anyfft_destroy_buffer(buffer)
  call anyfft_mpi_destroy(solver)
  call MPI_Finalize()
  if (.not. error < 1e-13_real64) error stop "the solution is wrong"

contains

  ! A code with OpenACC or OpenMP passes its own arrays instead, from a region that gives their
  ! device addresses.
  type(c_ptr) function allocated_on_device(owner, bytes) result(address)
    type(anyfft_buffer), intent(out) :: owner
    integer, intent(in) :: bytes
    call anyfft_create_buffer(owner, device, int(bytes, c_size_t))
    call anyfft_get_address(owner, address)
  end function allocated_on_device

  subroutine make_solver()
    type(anyfft_descriptor) :: filter
    type(anyfft_box) :: bins
    type(anyfft_buffer) :: owner
    complex(real64), allocatable :: factors(:, :, :)
    complex(real64), pointer :: kernel(:, :, :)
    integer :: i, j, k

    call anyfft_create(filter, ANYFFT_REAL_FILTER, ANYFFT_DOUBLE, lengths)
    call anyfft_set(filter, ANYFFT_PLACEMENT, ANYFFT_IN_PLACE)
    call anyfft_mpi_create(solver, MPI_COMM_WORLD%MPI_VAL, filter, pencil, pencil, device, &
                           ANYFFT_DEVICE_POINTERS)
    call anyfft_destroy(filter)

    ! The spectrum stays wherever the transform leaves it, so the plan says which bins are ours.
    call anyfft_mpi_get_box(solver, ANYFFT_KERNEL, bins)
    associate (first => bins%first, last => bins%last)
      allocate (factors(first(1):last(1), first(2):last(2), first(3):last(3)))
      do concurrent (i=first(1):last(1), j=first(2):last(2), k=first(3):last(3))
        factors(i, j, k) = inverse_laplacian([i, j, k] - 1)
      end do
    end associate
    call c_f_pointer(allocated_on_device(owner, 16*size(factors)), kernel, shape(factors))
    call anyfft_write_buffer(owner, factors)
    call anyfft_set_kernel(solver, kernel)
    call anyfft_destroy_buffer(owner)
  end subroutine make_solver

  ! The factor that inverts the Laplacian for one bin. The mean is left at zero.
  pure real(real64) function inverse_laplacian(bin)
    integer, intent(in) :: bin(3)
    inverse_laplacian = 0
    if (any(bin /= 0)) inverse_laplacian = -1.0_real64/sum(min(bin, lengths - bin)**2)
  end function inverse_laplacian

  subroutine make_problem(u, laplacian)
    real(real64), allocatable, intent(out) :: u(:, :, :), laplacian(:, :, :)
    real(real64) :: at(3), slow, fast
    integer :: i, j, k
    associate (first => pencil%first, last => pencil%last)
      allocate (u(first(1):last(1), first(2):last(2), first(3):last(3)))
      allocate (laplacian, mold=u)
      do concurrent (i=first(1):last(1), j=first(2):last(2), k=first(3):last(3))
        at = 2*acos(-1.0_real64)*([i, j, k] - 1)/lengths
        slow = sin(at(3) - 2*at(2))
        fast = cos(4*at(3) + at(2) - 3*at(1))
        u(i, j, k) = slow + fast
        laplacian(i, j, k) = -5*slow - 26*fast
      end do
    end associate
  end subroutine make_problem

end program poisson
