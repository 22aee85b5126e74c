C     Fortran 77 as it is written. Names that end in _D must stay double.
      PROGRAM CLASSIC                                                   CLS00010
      INCLUDE 'POOL'                                                    CLS00020
      DOUBLE PRECISION DSQRT, AREA, BIG_D, RAW_D, HALF,                 CLS00030
C     A comment between two lines of a statement.
     &   THIRD, OLD(2) /1.5D0, 2.5D0/, LAST                             CLS00050
      DIMENSION X(N), WORK_D(N), PAIR_D(2), TWIN_D(2)                   CLS00060
      EQUIVALENCE (PAIR_D, TWIN_D)                                      CLS00070
      EXTERNAL SQUARE, CUBE                                             CLS00080
      DATA HALF, THIRD /0.5D0, 0.3333333333D0/, BIG_D /1D200/           CLS00090
      BLEND(A, B) = HALF * A + THIRD * B                                CLS00100
      SCALE = 1.1 D0                                                    CLS00110
      DO 10 I = 1, N                                                    CLS00120
      X(I) = DSQRT(SCALE * I)                                           CLS00130
   10 V(I) = BLEND(X(I), OLD(1))                                        CLS00140
      DO 20 E1 = 1.5                                                    CLS00150
      CALL SET COUNT (WORK_D)                                           CLS00160
      CALL BUMP                                                         CLS00170
      TOTAL = AREA(SQUARE, X) + AREA(CUBE, V)                           CLS00180
      IF (TOTAL - 1D0) 30, 30, 40                                       CLS00190
   30 STOP 1                                                            CLS00200
   40 LAST = DMAX1(TOTAL, OLD(2), DO20E1) * SCALE + SCALE * THIRD + X(2)CLS00210
      PAIR_D(1) = LAST                                                  CLS00220
      OPEN (9, STATUS = 'SCRATCH', FORM = 'UNFORMATTED')                CLS00230
      WRITE (9) LAST                                                    CLS00240
      REWIND 9                                                          CLS00250
      READ (9) RAW_D                                                    CLS00260
!OAT$ install unroll (I, J) region start
!OAT$ varied (I, J) from 2
!OAT$ & to 3
      DO 50 J = 1, N                                                    CLS00300
      DO 50 I = 1, N                                                    CLS00310
         G(I, J) = X(I) * V(J) + J                                      CLS00320
   50 CONTINUE                                                          CLS00330
      DO 60, I = 2, N                                                   CLS00340
   60 X(I) = X(I) + X(I-1)                                              CLS00350
!OAT$ install unroll (I, J) region end
COAT$ install LoopFusionSplit region start
      DO 70 J = 1, N                                                    CLS00380
      DO 70 I = 1, N                                                    CLS00390
         G(I, J) = G(I, J) * SCALE                                      CLS00400
COAT$ SplitPoint (J, I)
   70 X(I) = X(I) + G(I, J)                                             CLS00420
COAT$ install LoopFusionSplit region end
!OAT$ MixedPrecision variables, ChangeVariables(X), ChangeVariables(V, G)
      DO 80 I = 1, N                                                    CLS00450
   80 X(I) = X(I) * SCALE + V(I) * THIRD - G(I,1) * HALF + OLD(1) * V(I)CLS00460
!OAT$ end MixedPrecision variables
!OAT$ MixedPrecision subprogram, caller(1)
      LAST = LAST + RATIO(X(1), THIRD)                                  CLS00490
!OAT$ end MixedPrecision subprogram
      WRITE (6, 90) X, V, TWIN_D(1), RAW_D, BIG_D / 1D200, LAST         CLS00510
   90 FORMAT (4H !'; / (1PE25.16))                                      CLS00520
      END                                                               CLS00530

      SUBROUTINE BUMP
      IMPLICIT REAL*8 (A-H, O-Z)
      COMMON /POOL/ FIRST, REST(5), K
      FIRST = FIRST * 1.1D0
      REST(1) = REST(1) + FIRST
      END

      SUBROUTINE SETCOUNT(IWORK)
      INTEGER IWORK(*)
      IWORK(1) = 7
      END

      REAL*8 FUNCTION AREA(F, Y)
      INCLUDE 'POOL'
      DIMENSION Y(*)
	AREA = 0
	DO I = 1, N
	  AREA = AREA + F(Y(I)) *
	1   SCALE
	ENDDO
      END

      DOUBLEPRECISIONFUNCTIONSQUARE(T)
      DOUBLE PRECISION T
      SQUARE = T * T
      END

C     An entry of a library that this program never calls.
      SUBROUTINE UNUSED(F, Y, Z)
      DOUBLE PRECISION Y(*), Z(*)
      CALL F(Y)
      CALL F(Z)
      END

      FUNCTION CUBE(T)
      IMPLICIT DOUBLE PRECISION (A-Z)
      CUBE = T ** 3
      END

!OAT$ MixedPrecision subprogram, callee(1)
      FUNCTION RATIO(A, B)
      IMPLICIT DOUBLE PRECISION (A-Z)
      RATIO = A / B
      END
!OAT$ end MixedPrecision subprogram
