! anyfft for Fortran. Each procedure is the function of that name in anyfft.h or anyfft_mpi.h, with
! axes given fastest first and indices counted from 1. Licence: MIT or Apache-2.0.
module anyfft
  ! Without this, gfortran 12 calls c_ptr ambiguous in some programs that use mpi_f08 too.
  use, intrinsic :: iso_c_binding, only: c_ptr
  ! allow(use-all)
  use anyfft_constants
  use anyfft_c, only: anyfft_last_error, anyfft_version
  use anyfft_descriptors, only: anyfft_descriptor, anyfft_create, anyfft_create_from_token, &
    anyfft_create_convolution, anyfft_destroy, anyfft_set, anyfft_get, anyfft_reset, &
    anyfft_set_scale, anyfft_set_window, anyfft_get_token, anyfft_commit, anyfft_commit_to_stream, &
    anyfft_get_device, anyfft_explain, anyfft_query_workspace_size, anyfft_set_workspace, &
    anyfft_save_wisdom, anyfft_load_wisdom
  use anyfft_devices, only: anyfft_buffer, anyfft_count_devices, anyfft_name_device, &
    anyfft_describe_device, anyfft_get_device_property, anyfft_create_buffer, anyfft_get_address, &
    anyfft_destroy_buffer
  use anyfft_boxes, only: anyfft_box, anyfft_cut_box, anyfft_shape
  use anyfft_distributed, only: anyfft_mpi_plan, anyfft_mpi_choose_device, anyfft_mpi_create, &
    anyfft_mpi_destroy, anyfft_mpi_get_box, anyfft_mpi_get_size, anyfft_mpi_get_workspace_size, &
    anyfft_mpi_explain
  use anyfft_single_arrays, only: anyfft_compute, anyfft_set_kernel, anyfft_write_buffer, &
    anyfft_read_buffer
  use anyfft_double_arrays, only: anyfft_compute, anyfft_set_kernel, anyfft_write_buffer, &
    anyfft_read_buffer
  implicit none (type, external)
  public
end module anyfft
