package signatures

func in(name string, kind Kind) Parameter { return Parameter{Name: name, Kind: kind} }

func out(p Parameter) Parameter { return Parameter{p.Name, p.Kind, true} }

var (
	trans, transA, transB = in("trans", Transpose), in("transa", Transpose), in("transb", Transpose)
	uplo, diag, side      = in("uplo", Uplo), in("diag", Diag), in("side", Side)
	m, n, k               = in("m", Integer), in("n", Integer), in("k", Integer)
	kL, kU, nrhs          = in("kl", Integer), in("ku", Integer), in("nrhs", Integer)
	lda, ldb, ldc         = in("lda", Integer), in("ldb", Integer), in("ldc", Integer)
	incX, incY            = in("incx", Integer), in("incy", Integer)
	alpha, beta           = in("alpha", Scalar), in("beta", Scalar)
	realAlpha, realBeta   = in("alpha", RealScalar), in("beta", RealScalar)
	cosine, sine          = in("c", RealScalar), in("s", RealScalar)
	a, b, c               = in("a", Array), in("b", Array), in("c", Array)
	ap, x, y              = in("ap", Array), in("x", Array), in("y", Array)
	ipiv, rotation        = in("ipiv", Pivots), in("param", Rotation)
)

type names = [4]string

// lettered returns the names of a routine that all four types have.
func lettered(stem string) names { return names{"s" + stem, "d" + stem, "c" + stem, "z" + stem} }

var table = []Signature{
	{"Dot", 1, 1, names{"sdot", "ddot", "cdotu", "zdotu"}, []Parameter{n, x, incX, y, incY}, Scalar},
	{"Dotc", 1, 1, names{"", "", "cdotc", "zdotc"}, []Parameter{n, x, incX, y, incY}, Scalar},
	{"Dsdot", 0, 1, names{"dsdot"}, []Parameter{n, x, incX, y, incY}, Double},
	{"Sdsdot", 0, 1, names{"sdsdot"}, []Parameter{n, alpha, x, incX, y, incY}, Scalar},
	{"Nrm2", 2, 1, names{"snrm2", "dnrm2", "scnrm2", "dznrm2"}, []Parameter{n, x, incX}, RealScalar},
	{"Asum", 2, 1, names{"sasum", "dasum", "scasum", "dzasum"}, []Parameter{n, x, incX}, RealScalar},
	{"Iamax", 1, 1, names{"isamax", "idamax", "icamax", "izamax"}, []Parameter{n, x, incX}, Index},
	{"Swap", 1, 1, lettered("swap"), []Parameter{n, out(x), incX, out(y), incY}, None},
	{"Copy", 1, 1, lettered("copy"), []Parameter{n, x, incX, out(y), incY}, None},
	{"Axpy", 1, 1, lettered("axpy"), []Parameter{n, alpha, x, incX, out(y), incY}, None},
	{"Scal", 1, 1, lettered("scal"), []Parameter{n, alpha, out(x), incX}, None},
	{"RealScal", 2, 1, names{"", "", "csscal", "zdscal"}, []Parameter{n, realAlpha, out(x), incX}, None},
	{"Rot", 2, 1, names{"srot", "drot", "csrot", "zdrot"}, []Parameter{n, out(x), incX, out(y), incY, cosine, sine}, None},
	{"Rotm", 1, 1, names{"srotm", "drotm"}, []Parameter{n, out(x), incX, out(y), incY, rotation}, None},

	{"Gemv", 1, 2, lettered("gemv"), []Parameter{trans, m, n, alpha, a, lda, x, incX, beta, out(y), incY}, None},
	{"Gbmv", 1, 2, lettered("gbmv"), []Parameter{trans, m, n, kL, kU, alpha, a, lda, x, incX, beta, out(y), incY}, None},
	{"Hemv", 1, 2, names{"ssymv", "dsymv", "chemv", "zhemv"}, []Parameter{uplo, n, alpha, a, lda, x, incX, beta, out(y), incY}, None},
	{"Hbmv", 1, 2, names{"ssbmv", "dsbmv", "chbmv", "zhbmv"}, []Parameter{uplo, n, k, alpha, a, lda, x, incX, beta, out(y), incY}, None},
	{"Hpmv", 1, 2, names{"sspmv", "dspmv", "chpmv", "zhpmv"}, []Parameter{uplo, n, alpha, ap, x, incX, beta, out(y), incY}, None},
	{"Trmv", 1, 2, lettered("trmv"), []Parameter{uplo, trans, diag, n, a, lda, out(x), incX}, None},
	{"Tbmv", 1, 2, lettered("tbmv"), []Parameter{uplo, trans, diag, n, k, a, lda, out(x), incX}, None},
	{"Tpmv", 1, 2, lettered("tpmv"), []Parameter{uplo, trans, diag, n, ap, out(x), incX}, None},
	{"Trsv", 1, 2, lettered("trsv"), []Parameter{uplo, trans, diag, n, a, lda, out(x), incX}, None},
	{"Tbsv", 1, 2, lettered("tbsv"), []Parameter{uplo, trans, diag, n, k, a, lda, out(x), incX}, None},
	{"Tpsv", 1, 2, lettered("tpsv"), []Parameter{uplo, trans, diag, n, ap, out(x), incX}, None},
	{"Ger", 1, 2, names{"sger", "dger", "cgeru", "zgeru"}, []Parameter{m, n, alpha, x, incX, y, incY, out(a), lda}, None},
	{"Gerc", 1, 2, names{"", "", "cgerc", "zgerc"}, []Parameter{m, n, alpha, x, incX, y, incY, out(a), lda}, None},
	{"Her", 2, 2, names{"ssyr", "dsyr", "cher", "zher"}, []Parameter{uplo, n, realAlpha, x, incX, out(a), lda}, None},
	{"Hpr", 2, 2, names{"sspr", "dspr", "chpr", "zhpr"}, []Parameter{uplo, n, realAlpha, x, incX, out(ap)}, None},
	{"Her2", 1, 2, names{"ssyr2", "dsyr2", "cher2", "zher2"}, []Parameter{uplo, n, alpha, x, incX, y, incY, out(a), lda}, None},
	{"Hpr2", 1, 2, names{"sspr2", "dspr2", "chpr2", "zhpr2"}, []Parameter{uplo, n, alpha, x, incX, y, incY, out(ap)}, None},

	{"Gemm", 1, 3, lettered("gemm"), []Parameter{transA, transB, m, n, k, alpha, a, lda, b, ldb, beta, out(c), ldc}, None},
	{"Symm", 1, 3, lettered("symm"), []Parameter{side, uplo, m, n, alpha, a, lda, b, ldb, beta, out(c), ldc}, None},
	{"Hemm", 1, 3, names{"", "", "chemm", "zhemm"}, []Parameter{side, uplo, m, n, alpha, a, lda, b, ldb, beta, out(c), ldc}, None},
	{"Syrk", 1, 3, lettered("syrk"), []Parameter{uplo, trans, n, k, alpha, a, lda, beta, out(c), ldc}, None},
	{"Herk", 2, 3, names{"", "", "cherk", "zherk"}, []Parameter{uplo, trans, n, k, realAlpha, a, lda, realBeta, out(c), ldc}, None},
	{"Syr2k", 1, 3, lettered("syr2k"), []Parameter{uplo, trans, n, k, alpha, a, lda, b, ldb, beta, out(c), ldc}, None},
	{"Her2k", 2, 3, names{"", "", "cher2k", "zher2k"}, []Parameter{uplo, trans, n, k, alpha, a, lda, b, ldb, realBeta, out(c), ldc}, None},
	{"Trmm", 1, 3, lettered("trmm"), []Parameter{side, uplo, transA, diag, m, n, alpha, a, lda, out(b), ldb}, None},
	{"Trsm", 1, 3, lettered("trsm"), []Parameter{side, uplo, transA, diag, m, n, alpha, a, lda, out(b), ldb}, None},

	{"Getrf", 1, LAPACK, lettered("getrf"), []Parameter{m, n, out(a), lda, out(ipiv)}, Info},
	{"Getrs", 1, LAPACK, lettered("getrs"), []Parameter{trans, n, nrhs, a, lda, ipiv, out(b), ldb}, None},
	{"Gesv", 1, LAPACK, lettered("gesv"), []Parameter{n, nrhs, out(a), lda, out(ipiv), out(b), ldb}, Info},
}
