! Listing devices, and memory on one.
module anyfft_devices
  use, intrinsic :: iso_c_binding, only: c_int64_t, c_null_ptr, c_ptr, c_size_t
  ! allow(use-all)
  use anyfft_c
  use anyfft_constants, only: ANYFFT_OK
  implicit none (type, external)
  public

  type :: anyfft_buffer
    type(c_ptr) :: handle = c_null_ptr
  end type anyfft_buffer

contains

  subroutine anyfft_count_devices(count, status)
    integer, intent(out) :: count
    integer, intent(out), optional :: status
    integer(c_size_t) :: found
    found = 0
    call report(c_count_devices(found), status)
    count = int(found)
  end subroutine anyfft_count_devices

  subroutine anyfft_name_device(index, text, status)
    integer, intent(in) :: index
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: status
    integer(c_size_t) :: count
    integer :: code
    count = 0
    code = c_name_device(int(index - 1, c_size_t), capacity=0_c_size_t, count=count)
    text = room(count)
    if (code == ANYFFT_OK) code = c_name_device(int(index - 1, c_size_t), text=text, capacity=count)
    text = from_c(text)
    call report(code, status)
  end subroutine anyfft_name_device

  subroutine anyfft_describe_device(device, text, status)
    character(*), intent(in) :: device
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: status
    integer(c_size_t) :: count
    integer :: code
    count = 0
    code = c_describe_device(to_c(device), capacity=0_c_size_t, count=count)
    text = room(count)
    if (code == ANYFFT_OK) code = c_describe_device(to_c(device), text=text, capacity=count)
    text = from_c(text)
    call report(code, status)
  end subroutine anyfft_describe_device

  subroutine anyfft_get_device_property(device, property, value, status)
    character(*), intent(in) :: device
    integer, intent(in) :: property
    integer(c_int64_t), intent(out) :: value
    integer, intent(out), optional :: status
    call report(c_get_device_property(to_c(device), property, value), status)
  end subroutine anyfft_get_device_property

  subroutine anyfft_create_buffer(this, device, bytes, status)
    type(anyfft_buffer), intent(out) :: this
    character(*), intent(in) :: device
    integer(c_size_t), intent(in) :: bytes
    integer, intent(out), optional :: status
    call report(c_create_buffer(this%handle, to_c(device), bytes), status)
  end subroutine anyfft_create_buffer

  ! c_f_pointer makes an array of it, which can be passed to anyfft but not read on the host.
  subroutine anyfft_get_address(this, address, status)
    type(anyfft_buffer), intent(in) :: this
    type(c_ptr), intent(out) :: address
    integer, intent(out), optional :: status
    call report(c_get_address(this%handle, address), status)
  end subroutine anyfft_get_address

  subroutine anyfft_destroy_buffer(this)
    type(anyfft_buffer), intent(inout) :: this
    call c_destroy_buffer(this%handle)
    this%handle = c_null_ptr
  end subroutine anyfft_destroy_buffer

end module anyfft_devices
