! Fortran 2008 as it is written. Names that end in _d must stay double.
#define WP 8
#define REAL_T double precision
#define HALVE(x) x = x / 2 + hidden_d
module shapes
  use, intrinsic :: iso_fortran_env
  implicit none
  type :: body
    real(real64) :: mass = 1.1d0
    real(real64), allocatable :: rho(:)
  contains
    procedure :: heat
    procedure, nopass :: mix
    generic :: warm => heat
  endtype
  type, extends(body) :: star
    real(WP) :: light
    procedure(curve), pointer, nopass :: profile => null()
  end type
  type :: record
    real(WP) :: stored_d
  end type
  abstract interface
    function curve(x)
      import :: real64
      real(real64), intent(in) :: x
      real(real64) :: curve
    end function
  endinterface
  interface norm
    module procedure norm_of_vector, norm_of_scalar
  end interface
  interface twin
    procedure twin4, twin8
  end interface
  interface operator(.dot.)
    module procedure dot
  end interface
  interface
    module subroutine damp(v)
      real(WP), intent(in out) :: v(:)
    end subroutine
  end interface
contains
  subroutine heat(self, by)
    class(body), intent(inout) :: self
    REAL_T, intent(inout) :: by
    by = by * 1.1d0
    select type (self)
    type is (star)
      self%light = max(by, self%mass)
    class default
      self%mass = by
    endselect
  endsubroutine
  elemental real(WP) function mix(a, b)
    real(WP), intent(in) :: a, b
    mix = a + 0.3d0 * b
  endfunction
  real(WP) function norm_of_vector(v)
    real(WP) :: v(:)
    norm_of_vector = norm2(v)
  end
  real(WP) function norm_of_scalar(x)
    real(WP) :: x
    norm_of_scalar = abs(x)
  end
  real function twin4(x)
    real :: x
    twin4 = -x
  end
  function twin8(x_d) result(y_d)
    real(WP), value :: x_d
    real(WP) :: y_d
    y_d = x_d
  end
  function dot(a_d, b_d) result(c_d)
    real(WP), intent(in) :: a_d(:), b_d(:)
    real(WP) :: c_d
    c_d = sum(a_d * b_d)
  end
  function bell(x) result(y)
    real(WP), intent(in) :: x
    real(WP) :: y
    y = exp(-x * x)
  end
  real(WP) function ramp(x)
    real(WP), intent(in) :: x
    ramp = max(x, 0.1d0)
  end
  subroutine sample(f, at)
    procedure(curve) :: f
    real(WP) :: at
    at = at + f(at / 7)
  end
endmodule

submodule (shapes) details
contains
  module procedure damp
    v = v * 0.9d0
  end procedure
end submodule

subroutine twice(a)
  real(8) :: a(3)
  a = 2.1d0 * a
end subroutine

program modern
  use shapes
  implicit none
  interface
    subroutine twice(a)
      real(8) :: a(3)
    end subroutine
  end interface
  enum, bind(c)
    enumerator :: red = 1
  end enum
  type(star) :: sun
  type(record) :: entry
  real(WP) :: rate = 0.7d0, halved_d, hidden_d, gain, drawn(3)
  real(WP), allocatable :: a(:), b(:), c(:)
  real(WP), target :: store(3)
  real(WP), pointer :: view(:) => null()
  procedure(curve), pointer :: chosen
  character(40) :: text = '&physics rate = 0.3 /'
  integer :: i, j, n
  integer, allocatable :: seed(:)
  namelist /physics/ rate

  read (text, nml=physics)
  call random_seed(size=n)
  allocate(seed(n), source=7)
  call random_seed(put=seed)
  call random_number(drawn)
  allocate(a(0:2), source=1.1d0)
  allocate(b, mold=a)
  b(:) = rate * a + drawn
  call move_alloc(b, c)
  if (lbound(c, 1) /= 0) error stop
  sun = star(mass=rate, rho=[0.1d0, 0.2d0, 0.3d0], light=0)
  gain = 1.3d0
  call sun%warm(gain)
  call damp(sun%rho)
  associate (r => sun%rho, twofold => 2 * gain)
    r = max(sun%mix(r, twofold), a)
  endassociate
  store = c
  view => store(2:)
  call twice(store)
  chosen => bell
  call sample(chosen, gain)
  sun%profile => ramp
  if (associated(sun%profile)) gain = gain + sun%profile(rate)
  call sample(sun%profile, gain)
#if defined(BLOCKED) && WP > 4
  do j = 1, 3, 2
  do i = j, min(j + 1, 3)
#else
  do i = 1, 3
#endif
    store(i) = store(i) + i
#ifdef BLOCKED
  enddo
#endif
  enddo
  if (gain > 0) then
    hidden_d = 1; halved_d = 3
    HALVE(halved_d)
  elseif (gain < 0) then
  endif
  !oat$ MixedPrecision variables, ChangeVariables(sun%rho), ChangeVariables(rate, sun%light)
  do concurrent (i = 1:3)
    sun%rho(i) = sun%rho(i) * rate + sun%light
  end do
  !oat$ end MixedPrecision variables
  entry%stored_d = gain
  print *, transfer(entry, 1d0), sun%rho, view, norm(c), norm(gain), twin(gain), a .dot. c, halved_d
end program
