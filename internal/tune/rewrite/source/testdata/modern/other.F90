! Another program in the same folder.
#define rate 1
module shapes
  real :: unrelated
end module
subroutine twice(a)
  real(8) :: a(3)
  a = a + a
end subroutine
