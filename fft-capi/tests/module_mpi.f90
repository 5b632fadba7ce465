! The Fortran module's distributed transforms, on host arrays whose axes lie in another order.
program distributed_module
  ! allow(use-all)
  use anyfft
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi, only: MPI_COMM_WORLD, MPI_Comm_rank, MPI_Comm_size, MPI_Finalize, MPI_Init
  implicit none (type, external)

  real(real64) :: signal(8, 6, 5)
  complex(real64) :: spectrum(5, 6, 5)
  real(real64), allocatable :: part(:, :, :)
  complex(real64), allocatable :: bins(:, :, :), expected(:, :, :)
  type(anyfft_descriptor) :: fft
  type(anyfft_mpi_plan) :: plan
  type(anyfft_box) :: input, output, faulty
  integer :: rank, ranks, status, i, lengths(3)

  call MPI_Init(status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, status)
  signal = reshape([(sin(real(i*i, real64)), i=1, size(signal))], shape(signal))
  call anyfft_create(fft, ANYFFT_REAL, ANYFFT_DOUBLE, shape(signal))
  call anyfft_commit(fft, "cpu")
  call anyfft_compute(fft, ANYFFT_FORWARD, signal, spectrum)

  call anyfft_cut_box(input, shape(signal), [1, 1, ranks], rank)
  call anyfft_cut_box(output, shape(spectrum), [1, ranks, 1], rank)
  output%order = [3, 1, 2]
  faulty = input
  if (rank == ranks - 1) faulty = anyfft_box([1, 1], [8, 6])
  call anyfft_mpi_create(plan, MPI_COMM_WORLD, fft, faulty, output, status=status)
  call check_refusal("each of the 3 axes")
  call anyfft_mpi_create(plan, MPI_COMM_WORLD, fft, input, output)

  allocate (part, source=signal(:, :, input%first(3):input%last(3)))
  lengths = anyfft_shape(output)
  associate (wanted => spectrum(:, output%first(2):output%last(2), :))
    allocate (expected, source=reshape(wanted, lengths, order=[2, 3, 1]))
  end associate
  allocate (bins, mold=expected)
  call anyfft_compute(plan, ANYFFT_FORWARD, part, bins(:, :, merge(2, 1, rank == 0):), &
                      status=status)
  call check_refusal("must have at least")
  call anyfft_compute(plan, ANYFFT_FORWARD, part, bins)
  if (.not. all(abs(bins - expected) < 1e-12_real64)) error stop "the spectrum is wrong"

  call anyfft_mpi_destroy(plan)
  call anyfft_destroy(fft)
  call in_place_and_transposed()
  call MPI_Finalize(status)

contains

  ! The one array keeps the input's shape.
  subroutine in_place_and_transposed()
    complex(real64) :: slab(6, 6, 6/ranks)
    slab = rank
    call anyfft_create(fft, ANYFFT_COMPLEX, ANYFFT_DOUBLE, [6, 6, 6])
    call anyfft_set(fft, ANYFFT_PLACEMENT, ANYFFT_IN_PLACE)
    call anyfft_cut_box(input, [6, 6, 6], [1, 1, ranks], rank)
    call anyfft_mpi_create(plan, MPI_COMM_WORLD, fft, input)
    call anyfft_compute(plan, ANYFFT_FORWARD, slab)
    call anyfft_compute(plan, ANYFFT_BACKWARD, slab)
    if (.not. all(abs(slab - 216*rank) < 1e-11_real64)) error stop "it does not come back"
    call anyfft_mpi_destroy(plan)
    call anyfft_destroy(fft)
  end subroutine in_place_and_transposed

  subroutine check_refusal(cause)
    character(*), intent(in) :: cause
    if (status /= ANYFFT_INVALID .or. index(anyfft_last_error(), cause) == 0) error stop cause
  end subroutine check_refusal

end program distributed_module
