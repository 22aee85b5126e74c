#include <math.h>
#include <stdio.h>
#define N 7
#define AT(j) b[i][j]
static double a[N][N], b[N][N];
static double relax(double *row, double by);

static void sweep(int n) {
  int i, j, strip = 1;
  double sum = 0;
#pragma OAT call OAT_BPset("n")
#pragma OAT MixedPrecision variables, ChangeVariables(a), \
    ChangeVariables(b, sum)
#pragma OAT name limiter
#pragma OAT install unroll (i, j) region start
#pragma OAT name sweep
#pragma OAT varied (i, j) from 1 to 3
  for (i = 0; i < n; i++)
    for (j = 1; j <= n - 1; j += 2) {
      double mean = 0.5 * (a[i][j] + AT(j - 1));
      sum += sqrt(mean) * b[i][j];
    }
#pragma OAT install unroll (i, j) region end
#pragma OAT end MixedPrecision variables
  printf("%d %.17g\n", i, sum);

#pragma OAT install unroll (k) region start
#pragma OAT name team
#pragma OAT varied (k) from 2 to 3
#pragma omp parallel for
  for (int k = 0; k < n; k++) a[k][0] += k;
#pragma OAT install unroll (k) region end

#pragma OAT MixedPrecision blocks
#pragma OAT name fall
#pragma OAT MixedPrecision block <1>
  a[1][1] = exp(b[1][2] / 3);
#pragma OAT end MixedPrecision block <1>
#pragma OAT MixedPrecision block <2>
  sum /= 7.0;
#pragma OAT end MixedPrecision block <2>
#pragma OAT end MixedPrecision blocks

#pragma OAT MixedPrecision subprogram, caller(1)
#pragma OAT name relax
  sum += relax(a[2], 0.3);
#pragma OAT end MixedPrecision subprogram

#pragma OAT install variable (strip) region start
#pragma OAT name strips
#pragma OAT varied (strip) from 2 to 4 stride 2
  for (int k = 0; k < n; k += strip)
    for (int m = k; m < n && m < k + strip; m++) b[m][0] *= 2;
#pragma OAT install variable (strip) region end

#pragma OAT install select region start
#pragma OAT name doubling
#pragma OAT select sub region start
  sum *= 2;
#pragma OAT select sub region end
#pragma OAT select sub region start
  sum += sum;
#pragma OAT select sub region end
#pragma OAT install select region end
  printf("%.17g\n", sum);
}

#pragma OAT MixedPrecision subprogram, callee(1)
static double relax(double *row, double by) { return row[1] = row[0] * by + 0.1; }
#pragma OAT end MixedPrecision subprogram

static void update(int n) {
  int j;
#pragma OAT install LoopFusionSplit region start
#pragma OAT name nest
#pragma omp parallel for private(j)
  for (int i = 1; i < n; i++) {
    for (j = 2; j <= n - 1; j++) {
#pragma OAT SplitPointCopyDef region start
      double weight = 1.0 / (i + j);
#pragma OAT SplitPointCopyDef region end
      a[i][j] += weight;
#pragma OAT SplitPoint (i, j)
#pragma OAT SplitPointCopyInsert
#pragma OAT RotationOrder sub region start
      double up = weight * i;
      b[i][j] *= up;
#pragma OAT RotationOrder sub region end
#pragma OAT RotationOrder sub region start
      double down = weight * j;
      a[i][j] -= down;
#pragma OAT RotationOrder sub region end
    }
  }
#pragma OAT install LoopFusionSplit region end
}

int main(void) {
  for (int k = 0; k < N * N; k++) a[k / N][k % N] = 1.1 + k, b[k / N][k % N] = 0.7 * k;
  sweep(N);
  update(N);
  for (int k = 0; k < N * N; k++) printf("%.17g %.17g\n", a[k / N][k % N], b[k / N][k % N]);
}
