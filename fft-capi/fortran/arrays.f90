! The procedures that take arrays, once for each precision. Their generic names merge.
! allow(implicit-typing, missing-accessibility-statement)
module anyfft_single_arrays
  use, intrinsic :: iso_c_binding, only: wp => c_float
  use anyfft_constants, only: ARRAY_PRECISION => ANYFFT_SINGLE
  include "arrays.inc"
end module anyfft_single_arrays

! allow(implicit-typing, missing-accessibility-statement)
module anyfft_double_arrays
  use, intrinsic :: iso_c_binding, only: wp => c_double
  use anyfft_constants, only: ARRAY_PRECISION => ANYFFT_DOUBLE
  include "arrays.inc"
end module anyfft_double_arrays
