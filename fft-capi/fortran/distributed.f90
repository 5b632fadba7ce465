! Transforms and filters that are spread over the ranks of a communicator.
module anyfft_distributed
  use, intrinsic :: iso_c_binding, only: c_null_ptr, c_ptr, c_size_t
  use anyfft_boxes, only: anyfft_box, box_from_c
  ! allow(use-all)
  use anyfft_c
  use anyfft_constants, only: ANYFFT_OK
  use anyfft_descriptors, only: anyfft_descriptor
  implicit none (type, external)
  public

  type, extends(transform) :: anyfft_mpi_plan
  contains
    procedure :: compute => compute_parts
    procedure :: set_kernel => set_kernel_part
  end type anyfft_mpi_plan

  ! Only these two need MPI, and they have an object of their own so that other programs do not.
  ! With mpi_f08, a communicator is passed as comm%MPI_VAL.
  interface
    module subroutine anyfft_mpi_choose_device(comm, text, status)
      implicit none (type, external)
      integer, intent(in) :: comm
      character(:), allocatable, intent(out) :: text
      integer, intent(out), optional :: status
    end subroutine anyfft_mpi_choose_device

    module subroutine anyfft_mpi_create(this, comm, descriptor, input, output, device, pointers, &
                                        status)
      implicit none (type, external)
      type(anyfft_mpi_plan), intent(out) :: this
      integer, intent(in) :: comm
      type(anyfft_descriptor), intent(in) :: descriptor
      type(anyfft_box), intent(in) :: input
      type(anyfft_box), intent(in), optional :: output
      character(*), intent(in), optional :: device
      integer, intent(in), optional :: pointers
      integer, intent(out), optional :: status
    end subroutine anyfft_mpi_create
  end interface

contains

  subroutine anyfft_mpi_destroy(this)
    type(anyfft_mpi_plan), intent(inout) :: this
    call c_mpi_destroy(this%handle)
    this%handle = c_null_ptr
  end subroutine anyfft_mpi_destroy

  subroutine anyfft_mpi_get_box(this, operand, box, status)
    type(anyfft_mpi_plan), intent(in) :: this
    integer, intent(in) :: operand
    type(anyfft_box), intent(out) :: box
    integer, intent(out), optional :: status
    type(c_box) :: own
    call report(c_mpi_get_box(this%handle, operand, own), status)
    box = box_from_c(own)
  end subroutine anyfft_mpi_get_box

  subroutine anyfft_mpi_get_size(this, operand, elements, status)
    type(anyfft_mpi_plan), intent(in) :: this
    integer, intent(in) :: operand
    integer(c_size_t), intent(out) :: elements
    integer, intent(out), optional :: status
    call report(c_mpi_get_size(this%handle, operand, elements), status)
  end subroutine anyfft_mpi_get_size

  subroutine anyfft_mpi_get_workspace_size(this, bytes, status)
    type(anyfft_mpi_plan), intent(in) :: this
    integer(c_size_t), intent(out) :: bytes
    integer, intent(out), optional :: status
    call report(c_mpi_get_workspace_size(this%handle, bytes), status)
  end subroutine anyfft_mpi_get_workspace_size

  subroutine anyfft_mpi_explain(this, text, status)
    type(anyfft_mpi_plan), intent(in) :: this
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: status
    integer(c_size_t) :: count
    integer :: code
    count = 0
    code = c_mpi_explain(this%handle, capacity=0_c_size_t, count=count)
    text = room(count)
    if (code == ANYFFT_OK) code = c_mpi_explain(this%handle, text=text, capacity=count)
    text = from_c(text)
    call report(code, status)
  end subroutine anyfft_mpi_explain

  integer function compute_parts(this, direction, input, output, stream)
    class(anyfft_mpi_plan), intent(in) :: this
    integer, intent(in) :: direction
    type(c_array), intent(in) :: input, output
    type(c_ptr), intent(in), optional :: stream
    compute_parts = c_mpi_compute_arrays(this%handle, direction, input, output, stream)
  end function compute_parts

  integer function set_kernel_part(this, kernel)
    class(anyfft_mpi_plan), intent(in) :: this
    type(c_array), intent(in) :: kernel
    set_kernel_part = c_mpi_set_kernel_array(this%handle, kernel)
  end function set_kernel_part

end module anyfft_distributed
