package digests

import (
	"encoding/binary"
	"reflect"
	"slices"
	"strings"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/idem/idem/internal/arith"
	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/blas/cblas"
	"github.com/idem/idem/internal/blas/lapack"
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/kernel"
)

func draw[T view.Number](r results, count int, seed uint64) []T {
	parts, values := r.generate("normal", 2, count, seed), make([]T, count)
	for k := range values {
		values[k] = scalar.From[T](parts.At(0, k), parts.At(1, k))
	}
	return values
}

// makeDefinite raises the diagonals of some n×n matrices of normal entries.
func makeDefinite[T view.Number](matrices []T, n int) {
	for row := range len(matrices) / n {
		matrices[row*n+row%n] += scalar.From[T](float64(n+8), 0)
	}
}

func functions[T view.Number, R kernel.Real]() map[string]reflect.Value {
	of := reflect.ValueOf
	return map[string]reflect.Value{
		"Dot": of(cblas.Dot[T]), "Dotc": of(cblas.Dotc[T]), "Dsdot": of(cblas.Dsdot), "Sdsdot": of(cblas.Sdsdot),
		"Nrm2": of(cblas.Nrm2[T, R]), "Asum": of(cblas.Asum[T, R]), "Iamax": of(cblas.Iamax[T]), "Swap": of(cblas.Swap[T]), "Copy": of(cblas.Copy[T]),
		"Axpy": of(cblas.Axpy[T]), "Scal": of(cblas.Scal[T]), "RealScal": of(cblas.RealScal[T, R]), "Rot": of(cblas.Rot[T, R]), "Rotm": of(cblas.Rotm[R]),
		"Gemv": of(cblas.Gemv[T]), "Gbmv": of(cblas.Gbmv[T]), "Hemv": of(cblas.Hemv[T]), "Hbmv": of(cblas.Hbmv[T]), "Hpmv": of(cblas.Hpmv[T]),
		"Trmv": of(cblas.Trmv[T]), "Tbmv": of(cblas.Tbmv[T]), "Tpmv": of(cblas.Tpmv[T]),
		"Trsv": of(cblas.Trsv[T]), "Tbsv": of(cblas.Tbsv[T]), "Tpsv": of(cblas.Tpsv[T]), "Ger": of(cblas.Ger[T]), "Gerc": of(cblas.Gerc[T]),
		"Her": of(cblas.Her[T, R]), "Hpr": of(cblas.Hpr[T, R]), "Her2": of(cblas.Her2[T]), "Hpr2": of(cblas.Hpr2[T]),
		"Gemm": of(cblas.Gemm[T]), "Symm": of(cblas.Symm[T]), "Hemm": of(cblas.Hemm[T]), "Syrk": of(cblas.Syrk[T]), "Herk": of(cblas.Herk[T, R]),
		"Syr2k": of(cblas.Syr2k[T]), "Her2k": of(cblas.Her2k[T, R]), "Trmm": of(cblas.Trmm[T]), "Trsm": of(cblas.Trsm[T]),
		"Axpby": of(cblas.Axpby[T]), "Gemmtr": of(cblas.Gemmtr[T]),
		"Getrf": of(lapack.Getrf[T]), "Getrs": of(lapack.Getrs[T]), "Gesv": of(lapack.Gesv[T]),
		"Potrf": of(lapack.Potrf[T]), "Potrs": of(lapack.Potrs[T]), "Posv": of(lapack.Posv[T]),
	}
}

func (cases table) addRoutines() {
	addRoutines[float32, float32](cases, signatures.Float32)
	addRoutines[float64, float64](cases, signatures.Float64)
	addRoutines[complex64, float32](cases, signatures.Complex64)
	addRoutines[complex128, float64](cases, signatures.Complex128)
}

func addRoutines[T view.Number, R kernel.Real](cases table, t signatures.Type) {
	byName := functions[T, R]()
	var pool []T // from which all arrays are cut
	for routine := range signatures.All() {
		if routine.Type != t {
			continue
		}
		cases["blas/"+routine.Name] = func(r results) {
			if pool == nil {
				pool = draw[T](r, order*order+100, 1)
			}
			for variant := range 2 {
				call[T, R](r, routine, byName[routine.Function], pool, arith.Exact, variant)
				if routine.Level >= 3 {
					call[T, R](r, routine, byName[routine.Function], pool, arith.Ordered, variant)
				}
			}
		}
	}
	cases["rotations/"+t.String()] = func(r results) {
		for z := range slices.Chunk(draw[T](r, 100, 1), 2) {
			if t.IsComplex() {
				c, s, length := cblas.ComplexRotg[T, R](z[0], z[1])
				note(r, c, cblas.Cabs1[T, R](z[0]))
				note(r, s, length)
			}
		}
		for x := range slices.Chunk(draw[R](r, 200, 2), 4) {
			c, s, length, code := cblas.Rotg(x[0], x[1])
			flag, h, d1, d2, x1 := cblas.Rotmg(x[0]*x[0], x[1]*x[1], x[2], x[3])
			note(r, append(h[:], c, s, length, code, R(flag), d1, d2, x1)...)
		}
	}
}

// call notes all that a routine writes or returns. The two variants differ in every flag, in layout and in increments.
func call[T view.Number, R kernel.Real](r results, routine signatures.Routine, function reflect.Value, pool []T, arithmetic arith.Arithmetic, variant int) {
	sizes := map[string]int{"m": 13, "n": order - 4, "k": 9, "kl": 3, "ku": 11, "nrhs": 3, "incx": 1 + variant, "incy": 1 + 2*variant, "lda": order, "ldb": order, "ldc": order}
	arguments := []reflect.Value{reflect.ValueOf(new(r.options(arithmetic)))}
	pass := func(value reflect.Value) {
		arguments = append(arguments, value.Convert(function.Type().In(len(arguments))))
	}
	if routine.Level > 1 {
		pass(reflect.ValueOf([]cblas.Layout{cblas.RowMajor, cblas.ColMajor}[variant]))
	}
	letters := map[signatures.Kind]string{signatures.Transpose: "NC", signatures.Uplo: "UL", signatures.Diag: "NU", signatures.Side: "RL"}
	if routine.Function == "Syrk" || routine.Function == "Syr2k" {
		letters[signatures.Transpose] = "NT"
	}
	var written [][]T
	pivots := make([]int, order)
	for place, p := range routine.Parameters {
		switch p.Kind {
		case signatures.Integer:
			pass(reflect.ValueOf(sizes[p.Name]))
		case signatures.Scalar:
			pass(reflect.ValueOf(draw[T](r, 1, uint64(place))[0]))
		case signatures.RealScalar:
			pass(reflect.ValueOf(draw[R](r, 1, uint64(place))[0]))
		case signatures.Array:
			array := slices.Clone(pool[place*7:][:order*order])
			if p.Name == "a" && strings.HasPrefix(routine.Function, "Po") {
				makeDefinite(array, order)
			}
			if pass(reflect.ValueOf(array)); p.Written {
				written = append(written, array)
			}
		case signatures.Pivots:
			for k := range pivots {
				pivots[k] = k
			}
			pass(reflect.ValueOf(pivots))
		case signatures.Rotation:
			pass(reflect.ValueOf(gonum.Rescaling))
			pass(reflect.ValueOf([4]R(draw[R](r, 4, 1))))
		default:
			pass(reflect.ValueOf(letters[p.Kind][variant]))
		}
	}
	returned := function.Call(arguments)
	err, _ := returned[len(returned)-1].Interface().(error)
	r.must(err)
	if value := returned[0]; value.CanInt() {
		r.noteIndices(int(value.Int()))
	} else if len(returned) > 1 {
		r.must(binary.Write(r.hash, binary.LittleEndian, value.Interface()))
	}
	note(r, slices.Concat(written...)...)
	r.noteIndices(pivots...)
}
