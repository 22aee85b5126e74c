! Tests the Fortran modules on two ranks, with results that are known.
program from_fortran
  use, intrinsic :: iso_c_binding, only: c_loc, c_sizeof
  use mpi_f08
  use idem_batch
  implicit none

  integer, parameter :: col = IDEM_COL_MAJOR, plain = IDEM_NO_TRANS
  real(c_double), parameter :: cancelling(4) = [2d0**53, 1d0, -2d0**53, 1d0], ones(4) = 1, crossed(4) = [0, 2, 1, 0]

  call mpi_init()
  call test_solves()
  call test_cholesky()
  call test_products()
  call test_reductions()
  call test_batch()
  call test_grid()
  call mpi_finalize()

contains

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop 'wrong: ' // what
  end subroutine

  subroutine ok(status)
    integer, intent(in) :: status
    character(200) :: message
    call idem_copy_message(message, len(message))
    call check(status == IDEM_OK, trim(message))
  end subroutine

  subroutine test_solves()
    type(idem_report) :: report
    type(idem_options) :: options
    type(c_ptr) :: factors
    real(c_double) :: x(2), a(4)
    complex(c_float_complex) :: z(4), y(2)
    integer :: ipiv(2), info
    character(80) :: message
    call check(c_sizeof(report) == report%size .and. c_sizeof(options) == options%size, 'sizes')
    call ok(idem_dsolve(col, 2, 1, crossed, 2, [3d0, 4d0], 2, x, 2, report, options))
    call check(all(x == [2, 3]) .and. report%converged == 1 .and. report%pivot_growth == 1, 'dsolve')
    call ok(idem_dfactor(IDEM_ROW_MAJOR, 2, crossed, 2, factors))
    call ok(idem_dsolve_factored(factors, col, 1, [6d0, 4d0], 2, x, 2))
    call ok(idem_factors_free(factors))
    call check(all(x == [4, 3]), 'dsolve_factored')

    z = cmplx(0, crossed, c_float)
    y = [3, 4]
    call ok(idem_cgetrf(col, 2, 2, z, 2, ipiv))
    call ok(idem_cgetrs(col, plain, 2, 1, z, 2, ipiv, y, 2))
    call check(all(y == [(0, -2), (0, -3)]) .and. all(ipiv == 2), 'cgetrs')
    a = 1
    call check(idem_dgesv(col, 2, 1, a, 2, ipiv, x, 2, info) == IDEM_SINGULAR, 'dgesv')
    call idem_copy_message(message, len(message))
    call check(info == 2 .and. index(message, 'column 2') > 0, message)
  end subroutine

  subroutine test_cholesky()
    real(c_double) :: a(4), x(2), logdet
    a = [4, 2, 2, 10]
    call ok(idem_dsolve(col, 2, 1, a, 2, [10d0, 32d0], 2, x, 2, options=idem_options(positive_definite=1)))
    call ok(idem_dpotrf(col, IDEM_LOWER, 2, a, 2))
    call ok(idem_dlogdet(2, a, 2, logdet=logdet))
    call check(all(x == [1, 3]) .and. all(a == [2, 1, 2, 3]) .and. logdet == 3.58351893845611d0, 'Cholesky')
  end subroutine

  subroutine test_products()
    real(c_double) :: c(1)
    real(c_float) :: s(1)
    complex(c_double_complex) :: z(1)
    call ok(idem_dgemm(col, plain, plain, 1, 1, 4, 1d0, cancelling, 1, ones, 4, 0d0, c, 1, idem_options(arithmetic=IDEM_ORDERED)))
    call ok(idem_dgemm(col, plain, plain, 1, 1, 4, 1d0, cancelling, 1, ones, 4, 10d0, c, 1))
    s = 1
    call ok(idem_sgemm(col, plain, plain, 1, 1, 1, 2.0, [3.0], 1, [5.0], 1, 7.0, s, 1))
    call ok(idem_zgemm(col, plain, plain, 1, 1, 1, (0d0, 1d0), [(1d0, 2d0)], 1, [(3d0, 4d0)], 1, (0d0, 0d0), z, 1))
    call check(c(1) == 12 .and. s(1) == 37 .and. z(1) == (-10, -5), 'gemm')
  end subroutine

  subroutine test_reductions()
    type(idem_accumulator), allocatable :: sums(:)
    integer(c_int8_t) :: bytes(IDEM_ACCUMULATOR_BYTES)
    real(c_double) :: total, norm, dot
    integer :: length
    call ok(idem_dsum(4_c_int64_t, cancelling, 1, total))
    call ok(idem_dnrm2(4_c_int64_t, ones, 1, norm))
    call ok(idem_ddot(4_c_int64_t, cancelling, 1, ones, 1, dot))
    call check(all([total, norm, dot] == 2), 'reductions')
    allocate (sums(2))
    call ok(idem_accumulator_add_sum(sums(1), 4_c_int64_t, cancelling, 1))
    call ok(idem_accumulator_add_product(sums(1), 2d0, 3d0))
    call ok(idem_accumulator_encode(sums(1), bytes, size(bytes), length))
    call ok(idem_accumulator_decode(sums(2), bytes, length))
    call ok(idem_accumulator_merge(sums(1), sums(2)))
    call ok(idem_accumulator_sqrt(sums(1), total))
    call check(total == 4, 'accumulator')
  end subroutine

  subroutine test_batch()
    real(c_double), target :: a(4, 2), b(2, 2)
    integer(c_int), target :: ipiv(2, 2)
    integer :: info(2), i
    a = reshape([crossed, ones], shape(a))
    b = reshape([3, 4, 5, 6], shape(b))
    call check(IDEM_SINGULAR == idem_dgesv_batch(col, [2], [1], [(c_loc(a(1, i)), i = 1, 2)], [2], &
        [(c_loc(ipiv(1, i)), i = 1, 2)], [(c_loc(b(1, i)), i = 1, 2)], [2], 2, IDEM_BATCH_FIXED, info), 'batch status')
    call check(all(info == [0, 2]) .and. all([b] == [2, 3, 5, 6]) .and. all([ipiv] == [2, 2, 1, 2]), 'batch')
  end subroutine

  ! Each rank holds one row of a 2×2 system.
  subroutine test_grid()
    integer, parameter :: desca(9) = [1, 0, 2, 2, 1, 1, 0, 0, 1], descb(9) = [1, 0, 2, 1, 1, 1, 0, 0, 1]
    type(c_ptr) :: grid
    real(c_double) :: a(2), b(1), x(1), total
    integer :: row, ipiv(2)
    call ok(idem_grid_create(mpi_comm_world%mpi_val, IDEM_ROW_MAJOR, 2, 1, grid))
    call ok(idem_grid_info(grid, myrow=row))
    a = crossed(1 + row::2)
    x = 3 + row
    call ok(idem_pdsolve(grid, 2, 1, a, 1, 1, desca, x, 1, 1, descb))
    call ok(idem_pdgemm(grid, plain, plain, 2, 1, 2, 2d0, a, 1, 1, desca, x, 1, 1, descb, 0d0, b, 1, 1, descb))
    call ok(idem_pdgetrf(grid, 2, 2, a, 1, 1, desca, ipiv))
    call ok(idem_pdgetrs(grid, plain, 2, 1, a, 1, 1, desca, ipiv, b, 1, 1, descb))
    call ok(idem_allreduce_dsum(grid, 2_c_int64_t, cancelling(1 + 2 * row:), 1, total))
    call check(x(1) == 2 + row .and. b(1) == 2 * x(1) .and. total == 2, 'grid')
    call ok(idem_grid_free(grid))
  end subroutine
end program
