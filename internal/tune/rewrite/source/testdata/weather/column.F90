! The forms that weather codes are written in, with every kind of region.
module column
  use kinds, only: RP, SP, DP, g => gravity
  implicit none
  private
  public :: advance
  real(RP), save :: drag = 0.25_RP
contains
  subroutine advance(n, q, dt, total)
    integer, intent(in) :: n
    real(RP), intent(inout) :: q(0:, :)
    real(RP), intent(in) :: dt
    real(RP), intent(out) :: total
    real(RP), parameter :: floor = 1.0e-3_RP
    real(RP) :: flux(0:n-1), work(n, size(q, 2)), & ! automatic arrays
                ! a comment between continued lines
              & slope, limited, speed
#ifdef DAMPED
    real(RP) :: damping
#endif
    integer :: i, j, strip

    !OAT$ MixedPrecision Variables, ¥
    ChangeVariables(work(:, :), slope, limited), \
    !oat$ ChangeVariables(q(:,:)), &
    !oat$ & ChangePrecision(DP, SP)
    !oat$ name limiter
    !$omp parallel do default(none) shared(q, work, n, dt) &
    !$omp   private(i, slope, limited)
    do j = 1, size(q, 2)
      do i = 1, n
        slope = q(min(i, n - 1), j) - q(i - 1, j)
        limited = sign(1.0_RP, slope) * min(abs(slope), dt, & ! mixed kinds would not compile
                                            max(floor, 0.5d0 * q(i - 1, j)))
        work(i, j) = q(i - 1, j) + limited
      end do
    end do
    !$omp end parallel do
    !oat$ end MixedPrecision variables

    !oat$ MixedPrecision blocks, ChangePrecision(DP, SP)
    !oat$ name fall
    do j = 1, size(q, 2)
      !oat$ MixedPrecision block <1>
      speed = sqrt(g * work(1, j)) * drag
      flux(:) = speed * work(:, j)
      !oat$ end MixedPrecision block <1>
      !oat$ MixedPrecision block <2>
#ifdef DAMPED
      damping = exp(-dt)
      flux = flux * damping
#else
      flux = max(flux, floor)
#endif
      q(:, j) = work(:, j) - dt * flux
      !oat$ end MixedPrecision block <2>
    end do
    !oat$ end MixedPrecision blocks

    !oat$ install unroll (i, j) region start
    !oat$ name sweep
    !oat$ varied (i, j) from 1 to 3
    do j = 1, size(q, 2)
      do i = n - 1, 1, -2
        q(i, j) = q(i, j) + 0.125_RP * q(i - 1, j) * j
      end do
    end do
    !oat$ install unroll (i, j) region end

    !oat$ MixedPrecision subprogram, caller(1), ChangePrecision(DP, SP)
    !oat$ name relax
    call relax(q, 2 * dt)
    !oat$ end MixedPrecision subprogram

    strip = 1
    !oat$ install variable (strip) region start
    !oat$ name strips
    !oat$ varied (strip) from 2 to 4 stride 2
    !oat$ install select region start
    !oat$ name summing
    !oat$ select sub region start
    total = 0
    do j = 1, size(q, 2), strip
      total = max(total, maxval(q(:, j:min(j + strip - 1, size(q, 2)))))
    end do
    !oat$ select sub region end
    !oat$ select sub region start
    total = maxval(q)
    !oat$ select sub region end
    !oat$ install select region end
    !oat$ install variable (strip) region end
  end subroutine advance

  !oat$ MixedPrecision subprogram, callee(1), ChangePrecision(DP, SP)
  pure subroutine relax(field, rate)
    real(RP), intent(inout) :: field(:, :)
    real(RP), intent(in) :: rate
    real(RP) :: mean
    mean = sum(field) / size(field)
    field = field + min(rate, 1.0_RP) * (mean - field)
  end subroutine relax
  !oat$ end MixedPrecision subprogram
end module column
