! The body of a module for arrays of the kind `wp`.
use, intrinsic :: iso_c_binding, only: c_int64_t, c_loc, c_null_ptr, c_ptr, c_size_t
use anyfft_c, only: c_array, c_read_buffer, c_write_buffer, report, reversed, transform
use anyfft_devices, only: anyfft_buffer
implicit none (type, external)
private
public :: anyfft_compute, anyfft_set_kernel, anyfft_write_buffer, anyfft_read_buffer

interface anyfft_compute
  module procedure real_to_real, real_to_complex, complex_to_real, complex_to_complex
  module procedure real_in_place, complex_in_place
end interface anyfft_compute

interface anyfft_set_kernel
  module procedure set_real_kernel, set_complex_kernel
end interface anyfft_set_kernel

interface anyfft_write_buffer
  module procedure write_real, write_complex
end interface anyfft_write_buffer

interface anyfft_read_buffer
  module procedure read_real, read_complex
end interface anyfft_read_buffer

contains

! No element is touched, so the array may be on a device.
type(c_array) function described(array, is_complex)
  type(*), intent(in), target :: array(..)
  logical, intent(in) :: is_complex
  logical :: is_whole
  is_whole = is_contiguous(array) .or. any(size(array, kind=c_size_t) == [0, 1])
  described = c_array(precision=ARRAY_PRECISION, is_complex=merge(1, 0, is_complex), &
                      is_contiguous=merge(1, 0, is_whole), rank=rank(array))
  described%lengths(:rank(array)) = reversed(shape(array, c_int64_t))
  if (is_whole) described%data = address_of(array)
end function described

type(c_ptr) function address_of(array)
  type(*), intent(in), target :: array(..)
  address_of = c_null_ptr
  if (size(array, kind=c_size_t) > 0) address_of = c_loc(array)
end function address_of

subroutine real_to_real(this, direction, input, output, stream, status)
  class(transform), intent(in) :: this
  integer, intent(in) :: direction
  real(wp), intent(in), target :: input(..)
  real(wp), intent(inout), target :: output(..)
  type(c_ptr), intent(in), optional :: stream
  integer, intent(out), optional :: status
  call report(this%compute(direction, described(input, .false.), described(output, .false.), &
                           stream), status)
end subroutine real_to_real

subroutine real_to_complex(this, direction, input, output, stream, status)
  class(transform), intent(in) :: this
  integer, intent(in) :: direction
  real(wp), intent(in), target :: input(..)
  complex(wp), intent(inout), target :: output(..)
  type(c_ptr), intent(in), optional :: stream
  integer, intent(out), optional :: status
  call report(this%compute(direction, described(input, .false.), described(output, .true.), &
                           stream), status)
end subroutine real_to_complex

subroutine complex_to_real(this, direction, input, output, stream, status)
  class(transform), intent(in) :: this
  integer, intent(in) :: direction
  complex(wp), intent(in), target :: input(..)
  real(wp), intent(inout), target :: output(..)
  type(c_ptr), intent(in), optional :: stream
  integer, intent(out), optional :: status
  call report(this%compute(direction, described(input, .true.), described(output, .false.), &
                           stream), status)
end subroutine complex_to_real

subroutine complex_to_complex(this, direction, input, output, stream, status)
  class(transform), intent(in) :: this
  integer, intent(in) :: direction
  complex(wp), intent(in), target :: input(..)
  complex(wp), intent(inout), target :: output(..)
  type(c_ptr), intent(in), optional :: stream
  integer, intent(out), optional :: status
  call report(this%compute(direction, described(input, .true.), described(output, .true.), &
                           stream), status)
end subroutine complex_to_complex

subroutine real_in_place(this, direction, data, stream, status)
  class(transform), intent(in) :: this
  integer, intent(in) :: direction
  real(wp), intent(inout), target :: data(..)
  type(c_ptr), intent(in), optional :: stream
  integer, intent(out), optional :: status
  type(c_array) :: both
  both = described(data, .false.)
  call report(this%compute(direction, both, both, stream), status)
end subroutine real_in_place

subroutine complex_in_place(this, direction, data, stream, status)
  class(transform), intent(in) :: this
  integer, intent(in) :: direction
  complex(wp), intent(inout), target :: data(..)
  type(c_ptr), intent(in), optional :: stream
  integer, intent(out), optional :: status
  type(c_array) :: both
  both = described(data, .true.)
  call report(this%compute(direction, both, both, stream), status)
end subroutine complex_in_place

subroutine set_real_kernel(this, kernel, status)
  class(transform), intent(inout) :: this
  real(wp), intent(in), target :: kernel(..)
  integer, intent(out), optional :: status
  call report(this%set_kernel(described(kernel, .false.)), status)
end subroutine set_real_kernel

subroutine set_complex_kernel(this, kernel, status)
  class(transform), intent(inout) :: this
  complex(wp), intent(in), target :: kernel(..)
  integer, intent(out), optional :: status
  call report(this%set_kernel(described(kernel, .true.)), status)
end subroutine set_complex_kernel

subroutine write_real(this, host, status)
  type(anyfft_buffer), intent(inout) :: this
  real(wp), intent(in), contiguous, target :: host(..)
  integer, intent(out), optional :: status
  call report(c_write_buffer(this%handle, address_of(host), &
                           size(host, kind=c_size_t)*(storage_size(host)/8)), status)
end subroutine write_real

subroutine write_complex(this, host, status)
  type(anyfft_buffer), intent(inout) :: this
  complex(wp), intent(in), contiguous, target :: host(..)
  integer, intent(out), optional :: status
  call report(c_write_buffer(this%handle, address_of(host), &
                           size(host, kind=c_size_t)*(storage_size(host)/8)), status)
end subroutine write_complex

subroutine read_real(this, host, status)
  type(anyfft_buffer), intent(in) :: this
  real(wp), intent(out), contiguous, target :: host(..)
  integer, intent(out), optional :: status
  call report(c_read_buffer(this%handle, address_of(host), &
                           size(host, kind=c_size_t)*(storage_size(host)/8)), status)
end subroutine read_real

subroutine read_complex(this, host, status)
  type(anyfft_buffer), intent(in) :: this
  complex(wp), intent(out), contiguous, target :: host(..)
  integer, intent(out), optional :: status
  call report(c_read_buffer(this%handle, address_of(host), &
                           size(host, kind=c_size_t)*(storage_size(host)/8)), status)
end subroutine read_complex
