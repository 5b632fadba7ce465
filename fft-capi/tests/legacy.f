c     The Fortran 77 interface. It passes on FFTW too. Each check finds
c     one plane wave in an array of unequal sides, which only comes out
c     right if the lengths are reversed as they should be.
      program legacy
      implicit none
      include 'fftw3.f'
      integer l, m, k
      parameter (l = 6, m = 4, k = 3)
      integer*8 p
      integer n(3), half(3), is(3), os(3), kinds(3), ok, how, place
      double complex x(l,m,k), y(l,m,k), h(l/2+1,m,k)
      double precision r(l,m,k), s(l,m,k), t(l,m,k), u(l,m,k)
      double precision re(l/2+1,m,k), im(l/2+1,m,k), add, mul, fma
      external put, get
      data n /l, m, k/, half /4, m, k/
      data kinds /FFTW_R2HC, FFTW_DHT, FFTW_REDFT10/

      call dfftw_init_threads(ok)
      call dfftw_plan_with_nthreads(2)
      call dfftw_planner_nthreads(how)
      call check(ok .ne. 0 .and. how .eq. 2, 1)

c     The guru interface keeps its order, so its last axis is halved.
      do 10 how = 1, 4
         call wave(x, r, t)
         is = (/l*m, l, 1/)
         os = (/(l/2+1)*m, l/2+1, 1/)
         if (how .eq. 1) call dfftw_plan_dft_3d(p, l, m, k, x, y,
     &        FFTW_FORWARD, FFTW_ESTIMATE)
         if (how .eq. 2) call dfftw_plan_dft(p, 3, n, x, y,
     &        FFTW_FORWARD, FFTW_ESTIMATE)
         if (how .eq. 3) call dfftw_plan_many_dft(p, 3, n, 1, x, n, 1,
     &        0, y, n, 1, 0, FFTW_FORWARD, FFTW_ESTIMATE)
         if (how .eq. 4) call dfftw_plan_guru_dft(p, 3, n(3:1:-1), is,
     &        is, 0, n, is, is, x, y, FFTW_FORWARD, FFTW_ESTIMATE)
         y = 0
         call dfftw_execute_dft(p, x, y)
         call dfftw_destroy_plan(p)
         call check(abs(y(3,2,2) - l*m*k) .lt. 1d-12, 10 + how)

         if (how .eq. 1) call dfftw_plan_dft_r2c_3d(p, l, m, k, r, h,
     &        FFTW_ESTIMATE)
         if (how .eq. 2) call dfftw_plan_dft_r2c(p, 3, n, r, h,
     &        FFTW_ESTIMATE)
         if (how .eq. 3) call dfftw_plan_many_dft_r2c(p, 3, n, 1, r, n,
     &        1, 0, h, half, 1, 0, FFTW_ESTIMATE)
         if (how .eq. 4) call dfftw_plan_guru_dft_r2c(p, 3, n(3:1:-1),
     &        is, os, 0, n, is, os, r, h, FFTW_ESTIMATE)
         h = 0
         call dfftw_execute_dft_r2c(p, r, h)
         call dfftw_destroy_plan(p)
         call check(abs(h(3,2,2) - l*m*k/2) .lt. 1d-12, 20 + how)

         if (how .eq. 1) call dfftw_plan_dft_c2r_3d(p, l, m, k, h, s,
     &        FFTW_ESTIMATE)
         if (how .eq. 2) call dfftw_plan_dft_c2r(p, 3, n, h, s,
     &        FFTW_ESTIMATE)
         if (how .eq. 3) call dfftw_plan_many_dft_c2r(p, 3, n, 1, h,
     &        half, 1, 0, s, n, 1, 0, FFTW_ESTIMATE)
         if (how .eq. 4) call dfftw_plan_guru_dft_c2r(p, 3, n(3:1:-1),
     &        os, is, 0, n, os, is, h, s, FFTW_ESTIMATE)
         s = 0
         call dfftw_execute_dft_c2r(p, h, s)
         call dfftw_destroy_plan(p)
         call check(maxval(abs(s - r*l*m*k)) .lt. 1d-12, 30 + how)

c        But its kinds are reversed all the same.
         if (how .eq. 1) call dfftw_plan_r2r_3d(p, l, m, k, r, s,
     &        kinds(1), kinds(2), kinds(3), FFTW_ESTIMATE)
         if (how .eq. 2) call dfftw_plan_r2r(p, 3, n, r, s, kinds,
     &        FFTW_ESTIMATE)
         if (how .eq. 3) call dfftw_plan_many_r2r(p, 3, n, 1, r, n, 1,
     &        0, s, n, 1, 0, kinds, FFTW_ESTIMATE)
         if (how .eq. 4) call dfftw_plan_guru_r2r(p, 3, n(3:1:-1), is,
     &        is, 0, n, is, is, r, s, kinds, FFTW_ESTIMATE)
         r = 0
         r(2,1,1) = 1
         s = 0
         call dfftw_execute_r2r(p, r, s)
         call dfftw_destroy_plan(p)
         call check(abs(s(6,2,2) + 1.5d0) .lt. 1d-12, 40 + how)
 10   continue

      call wave(x, r, t)
      call dfftw_plan_guru_split_dft(p, 3, n(3:1:-1), is, is, 0, n, is,
     &     is, r, t, s, u, FFTW_ESTIMATE)
      call dfftw_execute_split_dft(p, r, t, s, u)
      call dfftw_destroy_plan(p)
      call check(abs(s(3,2,2) - l*m*k) .lt. 1d-12, 51)
      call dfftw_plan_guru_split_dft_r2c(p, 3, n(3:1:-1), is, os, 0, n,
     &     is, os, t, re, im, FFTW_ESTIMATE)
      call dfftw_execute_split_dft_r2c(p, t, re, im)
      call dfftw_destroy_plan(p)
      call check(abs(im(3,2,2) + l*m*k/2) .lt. 1d-12, 52)
      call dfftw_plan_guru_split_dft_c2r(p, 3, n(3:1:-1), os, is, 0, n,
     &     os, is, re, im, s, FFTW_ESTIMATE)
      call dfftw_execute_split_dft_c2r(p, re, im, s)
      call dfftw_destroy_plan(p)
      call check(maxval(abs(s - t*l*m*k)) .lt. 1d-12, 53)

      call dfftw_set_timelimit(3600d0)
      call dfftw_plan_dft_2d(p, l, m, x, y, FFTW_FORWARD, FFTW_MEASURE)
      call wave(x, r, t)
      call dfftw_execute(p)
      call check(abs(y(3,2,1) - l*m) .lt. 1d-12, 61)
      call dfftw_flops(p, add, mul, fma)
      mul = -1
      fma = -1
      call dfftw_estimate_cost(mul, p)
      call dfftw_cost(fma, p)
      call check(add .gt. 0 .and. mul .gt. 0 .and. fma .ge. 0, 62)
      call dfftw_destroy_plan(p)

      place = 0
      call dfftw_export_wisdom(put, place)
      call put(char(0), place)
      do 20 how = 0, 1
         call dfftw_forget_wisdom()
         place = 0
         if (how .eq. 1) call dfftw_import_wisdom(ok, get, place)
         call dfftw_plan_dft_2d(p, l, m, x, y, FFTW_FORWARD,
     &        FFTW_MEASURE + FFTW_WISDOM_ONLY)
         call check(ok .ne. 0 .and. (p .ne. 0 .eqv. how .eq. 1), 70)
         call dfftw_destroy_plan(p)
 20   continue
      call dfftw_cleanup_threads()
      call dfftw_cleanup()
      end

c     Frequencies 2, 1 and 1, whole and in parts.
      subroutine wave(x, re, im)
      implicit none
      double complex x(0:5,0:3,0:2)
      double precision re(0:5,0:3,0:2), im(0:5,0:3,0:2), angle
      integer a, b, c
      do c = 0, 2
         do b = 0, 3
            do a = 0, 5
               angle = 8*atan(1d0)*(a/3d0 + b/4d0 + c/3d0)
               x(a,b,c) = dcmplx(cos(angle), sin(angle))
            end do
         end do
      end do
      re = dble(x)
      im = dimag(x)
      end

      subroutine check(holds, number)
      implicit none
      logical holds
      integer number
      if (holds) return
      print *, 'legacy.f fails check', number
      stop 1
      end

      subroutine put(c, place)
      implicit none
      character c, text(20000)
      integer place
      common /kept/ text
      place = place + 1
      text(place) = c
      end

      subroutine get(c, place)
      implicit none
      character text(20000)
      integer c, place
      common /kept/ text
      place = place + 1
      c = ichar(text(place))
      if (c .eq. 0) c = -1
      end
