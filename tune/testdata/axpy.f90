subroutine axpy(n, a, x, y)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: a, x(n)
  real(8), intent(inout) :: y(n)
  integer :: i
  !oat$ install unroll (i) region start
  !oat$ name axpy
  !oat$ varied (i) from 1 to 3
  do i = 1, n
    y(i) = y(i) + a * x(i)
  end do
  !oat$ install unroll (i) region end
end subroutine
