module kinds
  implicit none
  integer, parameter :: SP = selected_real_kind(6), DP = selected_real_kind(15)
  integer, parameter :: RP = DP
  real(RP), parameter :: gravity = 9.80665_RP
end module kinds
