! The Fortran module, on the device that ANYFFT_BACKEND names. With an argument, it makes a mistake
! and asks for no status.
program serial_module
  ! allow(use-all)
  use anyfft
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  implicit none (type, external)

  real(real64), parameter :: pi = acos(-1.0_real64)
  type(anyfft_descriptor) :: fft
  integer :: status

  if (command_argument_count() > 0) call anyfft_commit(fft)
  call axes_are_in_fortrans_order()
  call wrong_arrays_are_refused()
  call in_place_in_single_precision()
  call lists_are_in_fortrans_order()
  call a_convolution()
  call devices_and_boxes()

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) then
      print *, "not so: ", what, "; the last error is: ", anyfft_last_error()
      error stop
    end if
  end subroutine check

  subroutine check_refusal(cause)
    character(*), intent(in) :: cause
    call check(status == ANYFFT_INVALID .and. index(anyfft_last_error(), cause) > 0, cause)
  end subroutine check_refusal

  subroutine axes_are_in_fortrans_order()
    real(real64) :: signal(8, 6, 2), back(8, 6, 2)
    complex(real64) :: spectrum(5, 6, 2)
    character(:), allocatable :: text
    integer :: i, j
    do concurrent (i=1:8, j=1:6)
      signal(i, j, :) = [1, 3]*cos(2*pi*(3*(i - 1)/8.0_real64 + (j - 1)/6.0_real64))
    end do
    call anyfft_create(fft, ANYFFT_REAL, ANYFFT_DOUBLE, [8, 6])
    call anyfft_set(fft, ANYFFT_BATCH, 2)
    call anyfft_set(fft, ANYFFT_NORM, ANYFFT_NORM_BACKWARD)
    call anyfft_commit(fft)
    call anyfft_compute(fft, ANYFFT_FORWARD, signal, spectrum)
    call anyfft_compute(fft, ANYFFT_BACKWARD, spectrum, back)
    spectrum(4, 2, :) = spectrum(4, 2, :) - [24, 72]
    call check(all(abs(spectrum) < 1e-12_real64), "a wave has one bin")
    call check(all(abs(back - signal) < 1e-14_real64), "it comes back")
    call anyfft_explain(fft, text)
    call check(index(text, "real_forward_len_6_8_double") > 0, "it explains itself")
  end subroutine axes_are_in_fortrans_order

  subroutine wrong_arrays_are_refused()
    real(real64) :: signal(8, 6, 2), turned(6, 8, 2), wide(16, 6, 2), flat(100)
    complex(real64) :: spectrum(5, 6, 2)
    real(real32) :: narrow(8, 6, 2)
    complex(real32) :: narrow_spectrum(5, 6, 2)
    signal = 1; turned = 1; wide = 1; flat = 1; narrow = 1; spectrum = 7
    call anyfft_compute(fft, ANYFFT_FORWARD, narrow, narrow_spectrum, status=status)
    call check_refusal("must be real in double precision")
    call anyfft_compute(fft, ANYFFT_BACKWARD, signal, spectrum, status=status)
    call check_refusal("must be complex in double precision")
    call anyfft_compute(fft, ANYFFT_FORWARD, signal, spectrum(:, :, 1), status=status)
    call check_refusal("must have at least 60")
    call anyfft_compute(fft, ANYFFT_FORWARD, turned, spectrum, status=status)
    call check_refusal("must be [8, 6, 2]")
    call anyfft_compute(fft, ANYFFT_FORWARD, reshape(signal, [6, 16]), spectrum, status=status)
    call check_refusal("must be [8, 6, 2]")
    call anyfft_compute(fft, ANYFFT_FORWARD, wide(::2, :, :), spectrum, status=status)
    call check_refusal("contiguous")
    call anyfft_compute(fft, ANYFFT_FORWARD, spectrum, status=status)
    call check_refusal("out of place")
    call check(all(abs(spectrum - 7) < 1e-12_real64), "a refusal writes nothing")
    call anyfft_compute(fft, ANYFFT_FORWARD, reshape(signal, [8, 12]), spectrum)
    call anyfft_compute(fft, ANYFFT_FORWARD, flat, spectrum)
    call check(abs(spectrum(1, 1, 2) - 48) < 1e-12_real64, "a flat array will do")
    call anyfft_destroy(fft)
    call anyfft_compute(fft, ANYFFT_FORWARD, signal, spectrum, status=status)
    call check_refusal("descriptor")
  end subroutine wrong_arrays_are_refused

  subroutine in_place_in_single_precision()
    real(real32) :: padded(6), unpadded(4, 3)
    padded = [0, 1, 2, 3, 0, 0]
    call anyfft_create(fft, ANYFFT_REAL, ANYFFT_SINGLE, [4_int64])
    call anyfft_set(fft, ANYFFT_PLACEMENT, ANYFFT_IN_PLACE)
    call anyfft_commit(fft)
    call anyfft_compute(fft, ANYFFT_FORWARD, padded(:4), status=status)
    call check_refusal("must have at least 6")
    call anyfft_compute(fft, ANYFFT_FORWARD, padded)
    call check(all(abs(padded - [6, 0, -2, 2, -2, 0]) < 1e-5_real32), "it works in place")
    call anyfft_set(fft, ANYFFT_BATCH, 2)
    call anyfft_commit(fft)
    call anyfft_compute(fft, ANYFFT_FORWARD, unpadded, status=status)
    call check_refusal("must be [6, 2]")
    call anyfft_destroy(fft)
  end subroutine in_place_in_single_precision

  subroutine lists_are_in_fortrans_order()
    integer, parameter :: extents(4) = [2, 3, ANYFFT_LOWEST_FREQUENCIES, 4]
    integer(int64), allocatable :: values(:)
    character(:), allocatable :: token
    call anyfft_create(fft, ANYFFT_REAL_TO_REAL, ANYFFT_DOUBLE, [8, 6])
    call anyfft_set(fft, ANYFFT_R2R_KINDS, [ANYFFT_DCT2, ANYFFT_DST1])
    call anyfft_get(fft, ANYFFT_SIGNAL_STRIDES, values)
    call check(all(values == [1, 8]), "the first axis is fastest")
    call anyfft_get_token(fft, ANYFFT_FORWARD, token)
    call check(index(token, "kinds_dst1_dct2") > 0, "kinds go by axis")
    call anyfft_destroy(fft)

    call anyfft_create(fft, ANYFFT_COMPLEX, ANYFFT_DOUBLE, [8, 6])
    call anyfft_get(fft, ANYFFT_SPECTRUM_EXTENTS, values)
    call check(all(values == [1, 8, 1, 6]), "indices start at 1")
    call anyfft_set(fft, ANYFFT_SPECTRUM_EXTENTS, extents)
    call anyfft_get(fft, ANYFFT_SPECTRUM_EXTENTS, values)
    call check(all(values == extents), "extents read back")
    call anyfft_get(fft, ANYFFT_SPECTRUM_SHAPE, values)
    call check(all(values == [3, 4]), "extents go by axis")
    call anyfft_set(fft, ANYFFT_SPECTRUM_EXTENTS, [0, 4, 1, 6], status)
    call check_refusal("extents")
    call anyfft_destroy(fft)
  end subroutine lists_are_in_fortrans_order

  subroutine a_convolution()
    real(real64) :: image(3, 2), kernel(2, 1), blurred(4, 2)
    image = reshape([1, 2, 3, 4, 5, 6], shape(image))
    kernel(:, 1) = [1, 10]
    call anyfft_create_convolution(fft, ANYFFT_REAL_FILTER, ANYFFT_DOUBLE, shape(image), [2], &
                                   ANYFFT_CONVOLVE, ANYFFT_FULL, status)
    call check_refusal("kernel")
    call anyfft_create_convolution(fft, ANYFFT_REAL_FILTER, ANYFFT_DOUBLE, shape(image), &
                                   shape(kernel), ANYFFT_CONVOLVE, ANYFFT_FULL)
    call anyfft_commit(fft)
    call anyfft_set_kernel(fft, kernel(:1, :), status)
    call check_refusal("must have at least 2")
    call anyfft_set_kernel(fft, kernel)
    call anyfft_compute(fft, ANYFFT_FORWARD, image, blurred)
    call check(all(abs(blurred(:, 2) - [4, 45, 56, 60]) < 1e-12_real64), "it convolves")
    call anyfft_destroy(fft)
  end subroutine a_convolution

  subroutine devices_and_boxes()
    character(:), allocatable :: name
    type(anyfft_box) :: box
    integer :: count
    call anyfft_count_devices(count)
    call anyfft_name_device(count, name)
    call check(index(name, ":") > 0 .and. index(anyfft_version(), ".") > 0, "a device has a name")
    call anyfft_name_device(count + 1, name, status)
    call check_refusal("must be below")
    call anyfft_cut_box(box, [8, 6, 4], [1, 3, 2], 4)
    call check(all(box%first == [1, 3, 3]) .and. all(box%last == [8, 4, 4]), "a box has bounds")
    box%order = [2, 1, 3]
    call check(all(anyfft_shape(box) == [2, 8, 2]), "a box has a shape")
    call anyfft_cut_box(box, [8, 6, 4], [2], 0, status)
    call check_refusal("grid")
  end subroutine devices_and_boxes

end program serial_module
