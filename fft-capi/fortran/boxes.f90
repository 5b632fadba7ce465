! The part of an array that one rank holds.
module anyfft_boxes
  use, intrinsic :: iso_c_binding, only: c_int64_t, c_size_t
  use anyfft_c, only: c_box, c_cut_box, report, reversed
  use anyfft_constants, only: ANYFFT_MAX_BOX_RANK
  implicit none (type, external)
  public

  type :: anyfft_box
    integer, allocatable :: first(:), last(:)
    integer, allocatable :: order(:) ! the axes in memory, fastest first; by default 1, 2, ...
    integer :: first_member = 1, members = 0 ! of the batch; by default all
  end type anyfft_box

contains

  ! The boxes are counted from 0, as MPI's ranks are, and along the first axis first.
  subroutine anyfft_cut_box(box, lengths, grid, index, status)
    type(anyfft_box), intent(out) :: box
    integer, intent(in) :: lengths(:), grid(:), index
    integer, intent(out), optional :: status
    integer(c_int64_t), allocatable :: parts(:)
    type(c_box) :: cut
    ! A list of another length goes as NULL, which is refused.
    if (size(grid) == size(lengths)) parts = reversed(int(grid, c_int64_t))
    call report(c_cut_box(cut, size(lengths, kind=c_size_t), reversed(int(lengths, c_int64_t)), &
                          parts, index), status)
    box = box_from_c(cut)
  end subroutine anyfft_cut_box

  ! That of an array that holds one member of the box.
  pure function anyfft_shape(box) result(lengths)
    type(anyfft_box), intent(in) :: box
    integer :: lengths(size(box%first))
    lengths = max(box%last - box%first + 1, 0)
    if (allocated(box%order)) lengths = lengths(box%order)
  end function anyfft_shape

  ! A box whose lists do not go together gets a rank that every rank of MPI will hear refused.
  pure type(c_box) function box_to_c(box) result(own)
    type(anyfft_box), intent(in) :: box
    integer :: rank
    own%rank = -1
    if (.not. (allocated(box%first) .and. allocated(box%last))) return
    rank = size(box%first)
    if (rank < 1 .or. rank > ANYFFT_MAX_BOX_RANK .or. size(box%last) /= rank) return
    if (allocated(box%order)) then
      if (size(box%order) /= rank) return
      own%order(rank:1:-1) = rank - box%order
    end if
    own%rank = rank
    own%start(rank:1:-1) = box%first - 1
    own%count(rank:1:-1) = max(box%last - box%first + 1, 0)
    own%first_member = box%first_member - 1
    own%members = box%members
  end function box_to_c

  pure type(anyfft_box) function box_from_c(own) result(box)
    type(c_box), intent(in) :: own
    associate (start => own%start(own%rank:1:-1), count => own%count(own%rank:1:-1))
      box = anyfft_box(int(start + 1), int(start + count), &
                       int(own%rank - own%order(own%rank:1:-1)), &
                       int(own%first_member + 1), int(own%members))
    end associate
  end function box_from_c

end module anyfft_boxes
