! The C libraries, and what it takes to pass strings and statuses to and from them.
module anyfft_constants
  implicit none (type, external)
  public
  include "constants.inc" ! Made from anyfft.h.
end module anyfft_constants

module anyfft_c
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_f_pointer, c_int, c_int64_t, &
    c_null_char, c_null_ptr, c_ptr, c_size_t
  use anyfft_constants, only: ANYFFT_MAX_BOX_RANK, ANYFFT_OK
  implicit none (type, external)
  public

  type, bind(C) :: c_box
    integer(c_int64_t) :: rank = 0
    integer(c_int64_t), dimension(ANYFFT_MAX_BOX_RANK) :: start = 0, count = 0, order = 0
    integer(c_int64_t) :: first_member = 0, members = 0
  end type c_box

  type, bind(C) :: c_array
    type(c_ptr) :: data = c_null_ptr
    integer(c_int) :: precision, is_complex, is_contiguous, rank
    integer(c_int64_t) :: lengths(15) = 0
  end type c_array

  ! Whatever computes on arrays: a descriptor, or a distributed plan.
  type, abstract :: transform
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure(compute), deferred :: compute
    procedure(set_kernel), deferred :: set_kernel
  end type transform

  abstract interface
    integer function compute(this, direction, input, output, stream)
      import :: transform, c_array, c_ptr
      implicit none (type, external)
      class(transform), intent(in) :: this
      integer, intent(in) :: direction
      type(c_array), intent(in) :: input, output
      type(c_ptr), intent(in), optional :: stream
    end function compute

    integer function set_kernel(this, kernel)
      import :: transform, c_array
      implicit none (type, external)
      class(transform), intent(in) :: this
      type(c_array), intent(in) :: kernel
    end function set_kernel
  end interface

  ! Made from the headers: c_create is anyfft_create, and so on.
  include "interfaces.inc"

contains

  ! A caller that asks for no status is stopped by a failure, as by Fortran's own statements.
  subroutine report(code, status)
    integer, intent(in) :: code
    integer, intent(out), optional :: status
    character(:), allocatable :: message
    if (present(status)) then
      status = code
    else if (code /= ANYFFT_OK) then
      message = "anyfft: " // anyfft_last_error()
      error stop message
    end if
  end subroutine report

  function anyfft_last_error() result(text)
    character(:), allocatable :: text
    text = text_at(c_last_error())
  end function anyfft_last_error

  function anyfft_version() result(text)
    character(:), allocatable :: text
    text = text_at(c_version())
  end function anyfft_version

  function text_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(address) bind(C)
        import :: c_ptr, c_size_t
        implicit none (type, external)
        type(c_ptr), value :: address
      end function strlen
    end interface
    call c_f_pointer(address, letters, [strlen(address)])
    allocate (character(size(letters)) :: text)
    text = transfer(letters, text)
  end function text_at

  pure function to_c(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: to_c
    to_c = trim(text) // c_null_char
  end function to_c

  ! What is left unallocated is passed to C as NULL.
  subroutine optional_to_c(text, terminated)
    character(*), intent(in), optional :: text
    character(:, c_char), allocatable, intent(out) :: terminated
    if (present(text)) terminated = to_c(text)
  end subroutine optional_to_c

  ! Room for a text of `count` letters, its final zero included.
  pure function room(count)
    integer(c_size_t), intent(in) :: count
    character(count, c_char) :: room
    room = ""
  end function room

  ! A call that failed has written no zero, and gives an empty text.
  pure function from_c(text)
    character(*, c_char), intent(in) :: text
    character(max(index(text, c_null_char) - 1, 0)) :: from_c
    from_c = text
  end function from_c

  pure function reversed(values)
    integer(c_int64_t), intent(in) :: values(:)
    integer(c_int64_t) :: reversed(size(values))
    reversed = values(size(values):1:-1)
  end function reversed

end module anyfft_c
