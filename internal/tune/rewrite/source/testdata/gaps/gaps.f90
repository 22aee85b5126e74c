! Values that a region must leave alone: untouched elements, sentinels and undefined ones.
program gaps
  implicit none
  real(8), parameter :: flag = -999.9d0, odd(4) = [0.1d0, -9.9999d30, 1d-50, 1d40]
  real(8) :: q(4, 2), halo(0:5), cleared(2), spare, t, missing, fill, sst(4), mean, marked(2), level
  integer :: i, n
  q(:, 1) = 1.1d0; q(:, 2) = odd; cleared = 1d-300
  missing = flag; fill = missing
  sst = [280.1d0, 0d0, 290.1d0, 300.1d0]
  sst(2) = fill
  mean = 0; n = 0; level = 0.3d0
  !oat$ MixedPrecision variables
  do i = 1, 4
    t = 2.1d0 * q(i, 1)
    q(i, 1) = t
    halo(i) = t * level
    if (n < 0) spare = spare + 1
    if (sst(i) /= missing) then
      mean = mean + sst(i); n = n + 1
    end if
  end do
  cleared = 0
  marked = [flag, 1.1d0]
  !oat$ end MixedPrecision variables
  if (n /= 3 .or. any(abs(cleared) > 0) .or. count(marked == flag) /= 1) error stop
  call check(q(:, 2))
  print *, q(:, 1), halo(1:4), mean / n
contains
  subroutine check(column)
    real(8), intent(in) :: column(4)
    if (any(transfer(column, [0_8]) /= transfer(odd, [0_8]))) error stop
  end subroutine
end program
