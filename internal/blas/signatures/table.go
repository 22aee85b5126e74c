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
	{"Dot", 1, 1, names{"sdot", "ddot", "cdotu", "zdotu"}, []Parameter{n, x, incX, y, incY}, Scalar, Gonum},
	{"Dotc", 1, 1, names{"", "", "cdotc", "zdotc"}, []Parameter{n, x, incX, y, incY}, Scalar, Gonum},
	{"Dsdot", 0, 1, names{"dsdot"}, []Parameter{n, x, incX, y, incY}, Double, Gonum},
	{"Sdsdot", 0, 1, names{"sdsdot"}, []Parameter{n, alpha, x, incX, y, incY}, Scalar, Gonum},
	{"Nrm2", 2, 1, names{"snrm2", "dnrm2", "scnrm2", "dznrm2"}, []Parameter{n, x, incX}, RealScalar, Gonum},
	{"Asum", 2, 1, names{"sasum", "dasum", "scasum", "dzasum"}, []Parameter{n, x, incX}, RealScalar, Gonum},
	{"Iamax", 1, 1, names{"isamax", "idamax", "icamax", "izamax"}, []Parameter{n, x, incX}, Index, Gonum},
	{"Swap", 1, 1, lettered("swap"), []Parameter{n, out(x), incX, out(y), incY}, None, Gonum},
	{"Copy", 1, 1, lettered("copy"), []Parameter{n, x, incX, out(y), incY}, None, Gonum},
	{"Axpy", 1, 1, lettered("axpy"), []Parameter{n, alpha, x, incX, out(y), incY}, None, Gonum},
	{"Scal", 1, 1, lettered("scal"), []Parameter{n, alpha, out(x), incX}, None, Gonum},
	{"RealScal", 2, 1, names{"", "", "csscal", "zdscal"}, []Parameter{n, realAlpha, out(x), incX}, None, Gonum},
	{"Rot", 2, 1, names{"srot", "drot", "csrot", "zdrot"}, []Parameter{n, out(x), incX, out(y), incY, cosine, sine}, None, Gonum},
	{"Rotm", 1, 1, names{"srotm", "drotm"}, []Parameter{n, out(x), incX, out(y), incY, rotation}, None, Gonum},
	{"Axpby", 1, 1, lettered("axpby"), []Parameter{n, alpha, x, incX, beta, out(y), incY}, None, DropInOnly},

	{"Gemv", 1, 2, lettered("gemv"), []Parameter{trans, m, n, alpha, a, lda, x, incX, beta, out(y), incY}, None, Gonum},
	{"Gbmv", 1, 2, lettered("gbmv"), []Parameter{trans, m, n, kL, kU, alpha, a, lda, x, incX, beta, out(y), incY}, None, Gonum},
	{"Hemv", 1, 2, names{"ssymv", "dsymv", "chemv", "zhemv"}, []Parameter{uplo, n, alpha, a, lda, x, incX, beta, out(y), incY}, None, Gonum},
	{"Hbmv", 1, 2, names{"ssbmv", "dsbmv", "chbmv", "zhbmv"}, []Parameter{uplo, n, k, alpha, a, lda, x, incX, beta, out(y), incY}, None, Gonum},
	{"Hpmv", 1, 2, names{"sspmv", "dspmv", "chpmv", "zhpmv"}, []Parameter{uplo, n, alpha, ap, x, incX, beta, out(y), incY}, None, Gonum},
	{"Trmv", 1, 2, lettered("trmv"), []Parameter{uplo, trans, diag, n, a, lda, out(x), incX}, None, Gonum},
	{"Tbmv", 1, 2, lettered("tbmv"), []Parameter{uplo, trans, diag, n, k, a, lda, out(x), incX}, None, Gonum},
	{"Tpmv", 1, 2, lettered("tpmv"), []Parameter{uplo, trans, diag, n, ap, out(x), incX}, None, Gonum},
	{"Trsv", 1, 2, lettered("trsv"), []Parameter{uplo, trans, diag, n, a, lda, out(x), incX}, None, Gonum},
	{"Tbsv", 1, 2, lettered("tbsv"), []Parameter{uplo, trans, diag, n, k, a, lda, out(x), incX}, None, Gonum},
	{"Tpsv", 1, 2, lettered("tpsv"), []Parameter{uplo, trans, diag, n, ap, out(x), incX}, None, Gonum},
	{"Ger", 1, 2, names{"sger", "dger", "cgeru", "zgeru"}, []Parameter{m, n, alpha, x, incX, y, incY, out(a), lda}, None, Gonum},
	{"Gerc", 1, 2, names{"", "", "cgerc", "zgerc"}, []Parameter{m, n, alpha, x, incX, y, incY, out(a), lda}, None, Gonum},
	{"Her", 2, 2, names{"ssyr", "dsyr", "cher", "zher"}, []Parameter{uplo, n, realAlpha, x, incX, out(a), lda}, None, Gonum},
	{"Hpr", 2, 2, names{"sspr", "dspr", "chpr", "zhpr"}, []Parameter{uplo, n, realAlpha, x, incX, out(ap)}, None, Gonum},
	{"Her2", 1, 2, names{"ssyr2", "dsyr2", "cher2", "zher2"}, []Parameter{uplo, n, alpha, x, incX, y, incY, out(a), lda}, None, Gonum},
	{"Hpr2", 1, 2, names{"sspr2", "dspr2", "chpr2", "zhpr2"}, []Parameter{uplo, n, alpha, x, incX, y, incY, out(ap)}, None, Gonum},

	{"Gemm", 1, 3, lettered("gemm"), []Parameter{transA, transB, m, n, k, alpha, a, lda, b, ldb, beta, out(c), ldc}, None, Gonum | Batched | Single},
	{"Symm", 1, 3, lettered("symm"), []Parameter{side, uplo, m, n, alpha, a, lda, b, ldb, beta, out(c), ldc}, None, Gonum | Batched},
	{"Hemm", 1, 3, names{"", "", "chemm", "zhemm"}, []Parameter{side, uplo, m, n, alpha, a, lda, b, ldb, beta, out(c), ldc}, None, Gonum | Batched},
	{"Syrk", 1, 3, lettered("syrk"), []Parameter{uplo, trans, n, k, alpha, a, lda, beta, out(c), ldc}, None, Gonum | Batched},
	{"Herk", 2, 3, names{"", "", "cherk", "zherk"}, []Parameter{uplo, trans, n, k, realAlpha, a, lda, realBeta, out(c), ldc}, None, Gonum | Batched},
	{"Syr2k", 1, 3, lettered("syr2k"), []Parameter{uplo, trans, n, k, alpha, a, lda, b, ldb, beta, out(c), ldc}, None, Gonum | Batched},
	{"Her2k", 2, 3, names{"", "", "cher2k", "zher2k"}, []Parameter{uplo, trans, n, k, alpha, a, lda, b, ldb, realBeta, out(c), ldc}, None, Gonum | Batched},
	{"Trmm", 1, 3, lettered("trmm"), []Parameter{side, uplo, transA, diag, m, n, alpha, a, lda, out(b), ldb}, None, Gonum | Batched},
	{"Trsm", 1, 3, lettered("trsm"), []Parameter{side, uplo, transA, diag, m, n, alpha, a, lda, out(b), ldb}, None, Gonum | Batched},
	{"Gemmtr", 1, 3, lettered("gemmtr"), []Parameter{uplo, transA, transB, n, k, alpha, a, lda, b, ldb, beta, out(c), ldc}, None, DropInOnly},

	{"Getrf", 1, LAPACK, lettered("getrf"), []Parameter{m, n, out(a), lda, out(ipiv)}, Info, Batched | Single},
	{"Getrs", 1, LAPACK, lettered("getrs"), []Parameter{trans, n, nrhs, a, lda, ipiv, out(b), ldb}, None, Batched | Single},
	{"Gesv", 1, LAPACK, lettered("gesv"), []Parameter{n, nrhs, out(a), lda, out(ipiv), out(b), ldb}, Info, Batched | Single},
	{"Potrf", 1, LAPACK, lettered("potrf"), []Parameter{uplo, n, out(a), lda}, Info, Batched | Single},
	{"Potrs", 1, LAPACK, lettered("potrs"), []Parameter{uplo, n, nrhs, a, lda, out(b), ldb}, None, Batched | Single},
	{"Posv", 1, LAPACK, lettered("posv"), []Parameter{uplo, n, nrhs, out(a), lda, out(b), ldb}, Info, Batched | Single},
}
