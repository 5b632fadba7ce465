! FFTW's MPI interface from Fortran 2003: a real transform there, transposed, and back.
module fftw_mpi
  ! allow(use-all)
  use, intrinsic :: iso_c_binding
  implicit none (type, external)
  public
  include "fftw3-mpi.f03"
end module fftw_mpi

program distributed
  use mpi, only: mpi_comm_world, mpi_finalize, mpi_init
  ! allow(use-all)
  use fftw_mpi
  implicit none (type, external)
  integer(c_intptr_t), parameter :: rows = 9, columns = 6, bins = columns/2 + 1
  integer(c_intptr_t) :: room, own_rows, first_row, own_bins, first_bin, row
  real(c_double), allocatable :: field(:)
  complex(c_double_complex), allocatable :: spectrum(:)
  type(c_ptr) :: there, back
  integer :: status

  call mpi_init(status)
  call fftw_mpi_init()
  room = fftw_mpi_local_size_2d_transposed(rows, bins, mpi_comm_world, own_rows, first_row, &
                                           own_bins, first_bin)
  allocate (field(2*room), spectrum(room))
  there = fftw_mpi_plan_dft_r2c_2d(rows, columns, field, spectrum, mpi_comm_world, &
                                   ior(fftw_estimate, fftw_mpi_transposed_out))
  back = fftw_mpi_plan_many_dft_c2r(2, [rows, columns], 1_c_intptr_t, fftw_mpi_default_block, &
                                    fftw_mpi_default_block, spectrum, field, mpi_comm_world, &
                                    ior(fftw_estimate, fftw_mpi_transposed_in))
  do row = 1, own_rows
    field(2*bins*(row - 1) + 1:2*bins*row) = real(first_row + row, c_double)
  end do

  call fftw_mpi_execute_dft_r2c(there, field, spectrum)
  if (own_bins > 0 .and. first_bin == 0) then
    if (abs(spectrum(1) - columns*rows*(rows + 1)/2) > 1e-10_c_double) error stop "the sum"
  end if
  call fftw_mpi_execute_dft_c2r(back, spectrum, field)
  do row = 1, own_rows
    if (abs(field(2*bins*(row - 1) + columns) - rows*columns*(first_row + row)) > 1e-10_c_double) &
      error stop "the way back"
  end do

  call fftw_mpi_gather_wisdom(mpi_comm_world)
  call fftw_destroy_plan(there)
  call fftw_destroy_plan(back)
  call mpi_finalize(status)
end program distributed
