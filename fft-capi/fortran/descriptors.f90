! Describing a transform, and committing it to a device.
module anyfft_descriptors
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_int64_t, c_null_ptr, c_ptr, c_size_t
  ! allow(use-all)
  use anyfft_c
  use anyfft_constants, only: ANYFFT_OK, ANYFFT_HOST_POINTERS, ANYFFT_LOWEST_FREQUENCIES, &
    ANYFFT_SIGNAL_EXTENTS, ANYFFT_SPECTRUM_EXTENTS, ANYFFT_SIGNAL_OFFSETS, ANYFFT_SPECTRUM_OFFSETS
  implicit none (type, external)
  public

  type, extends(transform) :: anyfft_descriptor
  contains
    procedure :: compute => compute_arrays
    procedure :: set_kernel => set_kernel_array
  end type anyfft_descriptor

  interface anyfft_create
    module procedure create, create_long
  end interface anyfft_create

  interface anyfft_set
    module procedure set_one, set_list, set_long_list
  end interface anyfft_set

  interface anyfft_get
    module procedure get_one, get_list
  end interface anyfft_get

contains

  subroutine create(this, domain, precision, lengths, status)
    type(anyfft_descriptor), intent(out) :: this
    integer, intent(in) :: domain, precision, lengths(:)
    integer, intent(out), optional :: status
    call create_long(this, domain, precision, int(lengths, c_int64_t), status)
  end subroutine create

  subroutine create_long(this, domain, precision, lengths, status)
    type(anyfft_descriptor), intent(out) :: this
    integer, intent(in) :: domain, precision
    integer(c_int64_t), intent(in) :: lengths(:)
    integer, intent(out), optional :: status
    call report(c_create(this%handle, domain, precision, size(lengths, kind=c_size_t), &
                         reversed(lengths)), status)
  end subroutine create_long

  ! A token is the same in every language, so its axes are slowest first.
  subroutine anyfft_create_from_token(this, token, status)
    type(anyfft_descriptor), intent(out) :: this
    character(*), intent(in) :: token
    integer, intent(out), optional :: status
    call report(c_create_from_token(this%handle, to_c(token)), status)
  end subroutine anyfft_create_from_token

  subroutine anyfft_create_convolution(this, domain, precision, lengths, kernel_lengths, &
                                       operation, mode, status)
    type(anyfft_descriptor), intent(out) :: this
    integer, intent(in) :: domain, precision, lengths(:), kernel_lengths(:), operation, mode
    integer, intent(out), optional :: status
    integer(c_int64_t), allocatable :: taps(:)
    ! A list of another length goes as NULL, which is refused.
    if (size(kernel_lengths) == size(lengths)) taps = reversed(int(kernel_lengths, c_int64_t))
    call report(c_create_convolution(this%handle, domain, precision, size(lengths, kind=c_size_t), &
                                     reversed(int(lengths, c_int64_t)), taps, operation, mode), &
                status)
  end subroutine anyfft_create_convolution

  subroutine anyfft_destroy(this)
    type(anyfft_descriptor), intent(inout) :: this
    call c_destroy(this%handle)
    this%handle = c_null_ptr
  end subroutine anyfft_destroy

  subroutine set_one(this, parameter, value, status)
    type(anyfft_descriptor), intent(inout) :: this
    integer, intent(in) :: parameter, value
    integer, intent(out), optional :: status
    call set_list(this, parameter, [value], status)
  end subroutine set_one

  subroutine set_list(this, parameter, values, status)
    type(anyfft_descriptor), intent(inout) :: this
    integer, intent(in) :: parameter, values(:)
    integer, intent(out), optional :: status
    call set_long_list(this, parameter, int(values, c_int64_t), status)
  end subroutine set_list

  subroutine set_long_list(this, parameter, values, status)
    type(anyfft_descriptor), intent(inout) :: this
    integer, intent(in) :: parameter
    integer(c_int64_t), intent(in) :: values(:)
    integer, intent(out), optional :: status
    call report(c_set_list(this%handle, parameter, translated(parameter, values, -1), &
                           size(values, kind=c_size_t)), status)
  end subroutine set_long_list

  subroutine get_one(this, parameter, value, status)
    type(anyfft_descriptor), intent(in) :: this
    integer, intent(in) :: parameter
    integer(c_int64_t), intent(out) :: value
    integer, intent(out), optional :: status
    call report(c_get(this%handle, parameter, value), status)
  end subroutine get_one

  subroutine get_list(this, parameter, values, status)
    type(anyfft_descriptor), intent(in) :: this
    integer, intent(in) :: parameter
    integer(c_int64_t), allocatable, intent(out) :: values(:)
    integer, intent(out), optional :: status
    integer(c_size_t) :: count
    integer :: code
    count = 0
    code = c_get_list(this%handle, parameter, capacity=0_c_size_t, count=count)
    allocate (values(count))
    if (count > 0) code = c_get_list(this%handle, parameter, values, count)
    values = translated(parameter, values, +1)
    call report(code, status)
  end subroutine get_list

  ! A parameter's list in the other language, whose indices are higher by `shift`.
  pure function translated(parameter, values, shift) result(list)
    integer, intent(in) :: parameter, shift
    integer(c_int64_t), intent(in) :: values(:)
    integer(c_int64_t) :: list(size(values))
    list = values
    select case (parameter)
    case (ANYFFT_SIGNAL_OFFSETS, ANYFFT_SPECTRUM_OFFSETS)
      ! They go by plane, and not by axis.
    case (ANYFFT_SIGNAL_EXTENTS, ANYFFT_SPECTRUM_EXTENTS)
      if (mod(size(values), 2) /= 0) return
      list(1::2) = reversed(values(1::2))
      list(2::2) = reversed(values(2::2))
      ! An index of 0 must be refused, and not become ANYFFT_LOWEST_FREQUENCIES.
      where (list(1::2) + shift == ANYFFT_LOWEST_FREQUENCIES) list(1::2) = list(1::2) + shift*2
      where (list(1::2) >= 0) list(1::2) = list(1::2) + shift
    case default
      list = reversed(values)
    end select
  end function translated

  subroutine anyfft_reset(this, parameter, status)
    type(anyfft_descriptor), intent(inout) :: this
    integer, intent(in) :: parameter
    integer, intent(out), optional :: status
    call report(c_reset(this%handle, parameter), status)
  end subroutine anyfft_reset

  subroutine anyfft_set_scale(this, direction, factor, status)
    type(anyfft_descriptor), intent(inout) :: this
    integer, intent(in) :: direction
    real(c_double), intent(in) :: factor
    integer, intent(out), optional :: status
    call report(c_set_scale(this%handle, direction, factor), status)
  end subroutine anyfft_set_scale

  subroutine anyfft_set_window(this, direction, weights, status)
    type(anyfft_descriptor), intent(inout) :: this
    integer, intent(in) :: direction
    real(c_double), intent(in) :: weights(:)
    integer, intent(out), optional :: status
    call report(c_set_window(this%handle, direction, weights, size(weights, kind=c_size_t)), status)
  end subroutine anyfft_set_window

  subroutine anyfft_get_token(this, direction, text, status)
    type(anyfft_descriptor), intent(in) :: this
    integer, intent(in) :: direction
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: status
    integer(c_size_t) :: count
    integer :: code
    count = 0
    code = c_get_token(this%handle, direction, capacity=0_c_size_t, count=count)
    text = room(count)
    if (code == ANYFFT_OK) code = c_get_token(this%handle, direction, text=text, capacity=count)
    text = from_c(text)
    call report(code, status)
  end subroutine anyfft_get_token

  subroutine anyfft_commit(this, device, pointers, status)
    type(anyfft_descriptor), intent(inout) :: this
    character(*), intent(in), optional :: device
    integer, intent(in), optional :: pointers
    integer, intent(out), optional :: status
    character(:, c_char), allocatable :: name
    call optional_to_c(device, name)
    call report(c_commit(this%handle, name, or_host(pointers)), status)
  end subroutine anyfft_commit

  pure integer function or_host(pointers)
    integer, intent(in), optional :: pointers
    or_host = ANYFFT_HOST_POINTERS
    if (present(pointers)) or_host = pointers
  end function or_host

  subroutine anyfft_commit_to_stream(this, device, stream, status)
    type(anyfft_descriptor), intent(inout) :: this
    character(*), intent(in) :: device
    type(c_ptr), intent(in) :: stream
    integer, intent(out), optional :: status
    call report(c_commit_to_stream(this%handle, to_c(device), stream), status)
  end subroutine anyfft_commit_to_stream

  subroutine anyfft_get_device(this, text, status)
    type(anyfft_descriptor), intent(in) :: this
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: status
    integer(c_size_t) :: count
    integer :: code
    count = 0
    code = c_get_device(this%handle, capacity=0_c_size_t, count=count)
    text = room(count)
    if (code == ANYFFT_OK) code = c_get_device(this%handle, text=text, capacity=count)
    text = from_c(text)
    call report(code, status)
  end subroutine anyfft_get_device

  subroutine anyfft_explain(this, text, status)
    type(anyfft_descriptor), intent(in) :: this
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: status
    integer(c_size_t) :: count
    integer :: code
    count = 0
    code = c_explain(this%handle, capacity=0_c_size_t, count=count)
    text = room(count)
    if (code == ANYFFT_OK) code = c_explain(this%handle, text=text, capacity=count)
    text = from_c(text)
    call report(code, status)
  end subroutine anyfft_explain

  subroutine anyfft_query_workspace_size(this, bytes, device, pointers, status)
    type(anyfft_descriptor), intent(in) :: this
    integer(c_size_t), intent(out) :: bytes
    character(*), intent(in), optional :: device
    integer, intent(in), optional :: pointers
    integer, intent(out), optional :: status
    character(:, c_char), allocatable :: name
    call optional_to_c(device, name)
    call report(c_query_workspace_size(this%handle, name, or_host(pointers), bytes), status)
  end subroutine anyfft_query_workspace_size

  subroutine anyfft_set_workspace(this, workspace, bytes, status)
    type(anyfft_descriptor), intent(inout) :: this
    type(c_ptr), intent(in) :: workspace
    integer(c_size_t), intent(in) :: bytes
    integer, intent(out), optional :: status
    call report(c_set_workspace(this%handle, workspace, bytes), status)
  end subroutine anyfft_set_workspace

  subroutine anyfft_save_wisdom(path, status)
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    call report(c_save_wisdom(to_c(path)), status)
  end subroutine anyfft_save_wisdom

  subroutine anyfft_load_wisdom(path, status)
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    call report(c_load_wisdom(to_c(path)), status)
  end subroutine anyfft_load_wisdom

  integer function compute_arrays(this, direction, input, output, stream)
    class(anyfft_descriptor), intent(in) :: this
    integer, intent(in) :: direction
    type(c_array), intent(in) :: input, output
    type(c_ptr), intent(in), optional :: stream
    compute_arrays = c_compute_arrays(this%handle, direction, input, output, stream)
  end function compute_arrays

  integer function set_kernel_array(this, kernel)
    class(anyfft_descriptor), intent(in) :: this
    type(c_array), intent(in) :: kernel
    set_kernel_array = c_set_kernel_array(this%handle, kernel)
  end function set_kernel_array

end module anyfft_descriptors
