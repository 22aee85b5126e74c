! Calls of the BLAS and LAPACK. Names that end in _d must stay double.
program krylov
  implicit none (type, external)
  integer, parameter :: n = 4
  real(8) :: a(n, n), x(n), y(n), other(n), step, length, shift, kept_d(n), vast_d(n), largest
  real(8), external :: ddot, dnrm2
  integer, external :: idamax
  external :: dgemv, daxpy, dscal, dgesv, dlarnv
  integer :: i, pivots(n), info, seed(4) = [1, 2, 3, 5]

  a = 0.1d0
  shift = 2.3d0
  do i = 1, n
    a(i, i) = shift + i
    x(i) = 1d0 / (i + 2)
    other(i) = 0.7d0 * i
  end do
  call dgemv('N', n, n, 1d0, a, n, x, 1, 0d0, y, 1)
  step = ddot(n, x, 1, y, 1) / ddot(n, y, 1, y, 1)
  call daxpy(n - 1, -step, y(2), 1, x(2:), 1)
  length = dnrm2(n, other, 1)
  call dscal(n, shift / length, other, 1)
  largest = other(idamax(n, other, 1))
  call dgesv(n, 1, a, n, pivots, x, n, info)
  call dlarnv(1, seed, n, kept_d)
  vast_d = 1
  call dscal(n, 1d100, vast_d, 1)
  print '(es25.16)', x, y, other, largest, kept_d, log(vast_d)
end program
