! The procedures that take a communicator, and so need libanyfft_mpi.
submodule (anyfft_distributed) anyfft_communicators
  use anyfft_boxes, only: box_to_c
  use anyfft_descriptors, only: or_host
  implicit none (type, external)

contains

  module procedure anyfft_mpi_choose_device
    character(256, c_char) :: name
    name = ""
    call report(c_mpi_choose_device(comm, name, len(name, c_size_t)), status)
    text = from_c(name)
  end procedure anyfft_mpi_choose_device

  module procedure anyfft_mpi_create
    character(:, c_char), allocatable :: name
    type(c_box), allocatable :: wanted
    call optional_to_c(device, name)
    if (present(output)) wanted = box_to_c(output)
    call report(c_mpi_create(this%handle, comm, descriptor%handle, box_to_c(input), wanted, name, &
                             or_host(pointers)), status)
  end procedure anyfft_mpi_create

end submodule anyfft_communicators
