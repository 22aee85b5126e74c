! Loops to fuse, split and reorder.
program nests
  implicit none
  real(8) :: u(5, 0:4, 3), v(5, 0:4, 3), w(5, 0:4, 3), depth, t, a, b
  integer :: i, j, k, none
  u = reshape([(sin(1d0 * i), i = 1, size(u))], shape(u))
  v = 1; w = 2; none = -3
  ! The threads cannot share the loop over i, so it is never fused.
  !oat$ install LoopFusionSplit region start
  !$omp parallel do default(none) shared(u, v, w) private(i, depth, t)
  do k = 1, 3
    depth = 0.1d0 * k
    do j = 4, 0, -2
      do i = 2, 5
        !oat$ SplitPointCopyDef region start
        t = depth * u(i, j, k)
        !oat$ SplitPointCopyDef region end
        v(i, j, k) = v(i - 1, j, k) + t
        !oat$ SplitPoint (K, J, I)
        !oat$ SplitPointCopyInsert
        w(i, j, k) = w(i, j, k) * t + j
      end do
    end do
  end do
  !$omp end parallel do
  !oat$ install LoopFusionSplit region end

  !oat$ dynamic LoopFusion region start
  !oat$ name turns
  do j = 0, 4; do i = 1, 5
    !oat$ RotationOrder sub region start
    a = u(i, j, 1) / 3
    b = u(i, j, 2) / 7
    !oat$ RotationOrder sub region end
    !oat$ RotationOrder sub region start
    v(i, j, 1) = v(i, j, 1) + a
    w(i, j, 1) = w(i, j, 1) + &
                 b
    !oat$ RotationOrder sub region end
  enddo; enddo
  !oat$ dynamic LoopFusion region end
  print *, i, j

  ! Two empty loops must not multiply to some iterations, and the third is triangular.
  !oat$ install LoopFusion region start
  !oat$ name empty
  do k = 1, none
    do j = 0, none
      do i = 1, j
        v(i, j, k) = 0
      end do
    end do
  end do
  !oat$ install LoopFusion region end
  print *, v, w, k
end program
