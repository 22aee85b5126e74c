package backend_test

import (
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/blas/testblas"
	"gonum.org/v1/gonum/lapack/testlapack"

	"github.com/idem/idem/solvers"
	"github.com/idem/idem/solvers/backend"
)

type suites = map[string]func(*testing.T)

// runSuites runs gonum's suites in both arithmetics. They check against gonum's own BLAS, which stays installed.
func runSuites(t *testing.T, of func(backend.Backend) suites) {
	for name, arithmetic := range arithmetics {
		b, err := backend.New(arithmetic, solvers.Threads(1))
		if err != nil {
			t.Fatal(err)
		}
		for routine, suite := range of(b) {
			t.Run(name+"/"+routine, suite)
		}
	}
}

func TestGonumBLASSuites(t *testing.T) { runSuites(t, blasSuites) }

func TestGonumLAPACKSuites(t *testing.T) {
	runSuites(t, func(b backend.Backend) suites {
		return suites{
			"Dgecon": func(t *testing.T) { testlapack.DgeconTest(t, b.LAPACK) },
			"Dgesv":  func(t *testing.T) { testlapack.DgesvTest(t, b.LAPACK.(testlapack.Dgesver)) },
			"Dgetf2": func(t *testing.T) { testlapack.Dgetf2Test(t, b.LAPACK.(testlapack.Dgetf2er)) },
			"Dgetrf": func(t *testing.T) { testlapack.DgetrfTest(t, b.LAPACK) },
			"Dgetri": func(t *testing.T) { testlapack.DgetriTest(t, b.LAPACK) },
			"Dgetrs": func(t *testing.T) { testlapack.DgetrsTest(t, b.LAPACK) },
			"Dpotf2": func(t *testing.T) { testlapack.Dpotf2Test(t, b.LAPACK.(testlapack.Dpotf2er)) },
			"Dpotrf": func(t *testing.T) { testlapack.DpotrfTest(t, b.LAPACK) },
			"Dpotrs": func(t *testing.T) { testlapack.DpotrsTest(t, b.LAPACK) },
		}
	})
}

// gonumRotm applies idem's rotations by gonum's Drotm. The suite of Drotmg wants two products
// to cancel once each is rounded, where idem's Drotm gives their true difference.
type gonumRotm struct{ backend.BLAS }

func (gonumRotm) Drotm(n int, x []float64, incX int, y []float64, incY int, p blas.DrotmParams) {
	gonum.Implementation{}.Drotm(n, x, incX, y, incY, p)
}

// blasSuites lists all of package testblas, which has none for float32 or complex64.
func blasSuites(end backend.Backend) suites {
	b := end.BLAS
	return suites{
		"Dgbmv":  func(t *testing.T) { testblas.DgbmvTest(t, b) },
		"Dgemm":  func(t *testing.T) { testblas.TestDgemm(t, b) },
		"Dgemv":  func(t *testing.T) { testblas.DgemvTest(t, b) },
		"Dger":   func(t *testing.T) { testblas.DgerTest(t, b) },
		"Dsbmv":  func(t *testing.T) { testblas.DsbmvTest(t, b) },
		"Dspmv":  func(t *testing.T) { testblas.DspmvTest(t, b) },
		"Dspr":   func(t *testing.T) { testblas.DsprTest(t, b) },
		"Dspr2":  func(t *testing.T) { testblas.Dspr2Test(t, b) },
		"Dsymm":  func(t *testing.T) { testblas.DsymmTest(t, b) },
		"Dsymv":  func(t *testing.T) { testblas.DsymvTest(t, b) },
		"Dsyr":   func(t *testing.T) { testblas.DsyrTest(t, b) },
		"Dsyr2":  func(t *testing.T) { testblas.Dsyr2Test(t, b) },
		"Dsyr2k": func(t *testing.T) { testblas.Dsyr2kTest(t, b) },
		"Dsyrk":  func(t *testing.T) { testblas.DsyrkTest(t, b) },
		"Dtbmv":  func(t *testing.T) { testblas.DtbmvTest(t, b) },
		"Dtbsv":  func(t *testing.T) { testblas.DtbsvTest(t, b) },
		"Dtpmv":  func(t *testing.T) { testblas.DtpmvTest(t, b) },
		"Dtpsv":  func(t *testing.T) { testblas.DtpsvTest(t, b) },
		"Dtrmm":  func(t *testing.T) { testblas.DtrmmTest(t, b) },
		"Dtrmv":  func(t *testing.T) { testblas.DtrmvTest(t, b) },
		"Dtrsm":  func(t *testing.T) { testblas.DtrsmTest(t, b) },
		"Dtrsv":  func(t *testing.T) { testblas.DtrsvTest(t, b) },
		"Dtxmv":  func(t *testing.T) { testblas.DtxmvTest(t, b) },
		"Dzasum": func(t *testing.T) { testblas.DzasumTest(t, b) },
		"Dznrm2": func(t *testing.T) { testblas.Dznrm2Test(t, b) },
		"Izamax": func(t *testing.T) { testblas.IzamaxTest(t, b) },
		"Ddot":   func(t *testing.T) { testblas.DdotTest(t, b) },
		"Dnrm2":  func(t *testing.T) { testblas.Dnrm2Test(t, b) },
		"Dasum":  func(t *testing.T) { testblas.DasumTest(t, b) },
		"Idamax": func(t *testing.T) { testblas.IdamaxTest(t, b) },
		"Dswap":  func(t *testing.T) { testblas.DswapTest(t, b) },
		"Dcopy":  func(t *testing.T) { testblas.DcopyTest(t, b) },
		"Daxpy":  func(t *testing.T) { testblas.DaxpyTest(t, b) },
		"Drotg":  func(t *testing.T) { testblas.DrotgTest(t, b, false) },
		"Drotmg": func(t *testing.T) { testblas.DrotmgTest(t, gonumRotm{b}) },
		"Drot":   func(t *testing.T) { testblas.DrotTest(t, b) },
		"Drotm":  func(t *testing.T) { testblas.DrotmTest(t, b) },
		"Dscal":  func(t *testing.T) { testblas.DscalTest(t, b) },
		"Zaxpy":  func(t *testing.T) { testblas.ZaxpyTest(t, b) },
		"Zcopy":  func(t *testing.T) { testblas.ZcopyTest(t, b) },
		"Zdotc":  func(t *testing.T) { testblas.ZdotcTest(t, b) },
		"Zdotu":  func(t *testing.T) { testblas.ZdotuTest(t, b) },
		"Zdscal": func(t *testing.T) { testblas.ZdscalTest(t, b) },
		"Zgbmv":  func(t *testing.T) { testblas.ZgbmvTest(t, b) },
		"Zgemm":  func(t *testing.T) { testblas.ZgemmTest(t, b) },
		"Zgemv":  func(t *testing.T) { testblas.ZgemvTest(t, b) },
		"Zgerc":  func(t *testing.T) { testblas.ZgercTest(t, b) },
		"Zgeru":  func(t *testing.T) { testblas.ZgeruTest(t, b) },
		"Zhbmv":  func(t *testing.T) { testblas.ZhbmvTest(t, b) },
		"Zhemm":  func(t *testing.T) { testblas.ZhemmTest(t, b) },
		"Zhemv":  func(t *testing.T) { testblas.ZhemvTest(t, b) },
		"Zher":   func(t *testing.T) { testblas.ZherTest(t, b) },
		"Zher2":  func(t *testing.T) { testblas.Zher2Test(t, b) },
		"Zher2k": func(t *testing.T) { testblas.Zher2kTest(t, b) },
		"Zherk":  func(t *testing.T) { testblas.ZherkTest(t, b) },
		"Zhpmv":  func(t *testing.T) { testblas.ZhpmvTest(t, b) },
		"Zhpr":   func(t *testing.T) { testblas.ZhprTest(t, b) },
		"Zhpr2":  func(t *testing.T) { testblas.Zhpr2Test(t, b) },
		"Zscal":  func(t *testing.T) { testblas.ZscalTest(t, b) },
		"Zswap":  func(t *testing.T) { testblas.ZswapTest(t, b) },
		"Zsymm":  func(t *testing.T) { testblas.ZsymmTest(t, b) },
		"Zsyr2k": func(t *testing.T) { testblas.Zsyr2kTest(t, b) },
		"Zsyrk":  func(t *testing.T) { testblas.ZsyrkTest(t, b) },
		"Ztbmv":  func(t *testing.T) { testblas.ZtbmvTest(t, b) },
		"Ztbsv":  func(t *testing.T) { testblas.ZtbsvTest(t, b) },
		"Ztpmv":  func(t *testing.T) { testblas.ZtpmvTest(t, b) },
		"Ztpsv":  func(t *testing.T) { testblas.ZtpsvTest(t, b) },
		"Ztrmm":  func(t *testing.T) { testblas.ZtrmmTest(t, b) },
		"Ztrmv":  func(t *testing.T) { testblas.ZtrmvTest(t, b) },
		"Ztrsm":  func(t *testing.T) { testblas.ZtrsmTest(t, b) },
		"Ztrsv":  func(t *testing.T) { testblas.ZtrsvTest(t, b) },
	}
}
