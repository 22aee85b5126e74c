program main
  use kinds
  use column, only: advance
  implicit none
  real(RP) :: q(0:10, 7), total
  integer :: i, j
  q = reshape([((1 + 0.3_RP * sin(real(i + 3 * j, RP)), i = 0, 10), j = 1, 7)], shape(q))
  call advance(11, q, 0.1_RP, total)
  print '(es25.17)', q, total
end program main
