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
	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/internal/blas/typed"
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

// functionOf returns a routine from its type's table.
func functionOf(routine signatures.Routine) reflect.Value {
	if routine.TypeArguments == 0 {
		return map[string]reflect.Value{"Dsdot": reflect.ValueOf(cblas.Dsdot), "Sdsdot": reflect.ValueOf(cblas.Sdsdot)}[routine.Function]
	}
	tables := [...]any{typed.Float32, typed.Float64, typed.Complex64, typed.Complex128}
	return reflect.ValueOf(tables[routine.Type]).FieldByName(routine.Function)
}

// sizes are those of a call, whose matrices all have side×side entries of storage.
type sizes struct{ side, m, n, k, nrhs int }

var (
	usualSizes = sizes{order, 13, order - 4, 9, 3}
	otherSizes = []sizes{{15, 3, 4, 2, 1}, {order, order - 2, 5, 40, 17}, {23, 18, 21, 3, 20}}
	hardSizes  = sizes{20, 11, 18, 5, 2}
	// largeSizes are for the largeFunctions, whose work is then cut into pieces for threads.
	largeSizes     = sizes{270, 260, 270, 3, 0}
	largeFunctions = []string{"Gemv", "Hemv", "Ger", "Syrk"}
)

func (cases table) addRoutines() {
	addRoutines[float32, float32](cases, signatures.Float32)
	addRoutines[float64, float64](cases, signatures.Float64)
	addRoutines[complex64, float32](cases, signatures.Complex64)
	addRoutines[complex128, float64](cases, signatures.Complex128)
}

func addRoutines[T view.Number, R kernel.Real](cases table, t signatures.Type) {
	pools := map[string][]T{} // from which all arrays are cut, for each kind of entries
	poolOf := func(r results, kind string, side int) []T {
		if pools[kind] == nil {
			pools[kind] = operand[T](r, kind, 1, side*side+100, 1).Data
		}
		return pools[kind]
	}
	for routine := range signatures.All() {
		if routine.Type != t {
			continue
		}
		callAt := func(r results, s sizes, pool []T) {
			for variant := range 2 {
				call[T, R](r, routine, s, pool, arith.Exact, variant)
				if routine.Level >= 3 {
					call[T, R](r, routine, s, pool, arith.Ordered, variant)
				}
			}
		}
		cases["blas/"+routine.Name] = func(r results) { callAt(r, usualSizes, poolOf(r, "normal", order)) }
		cases["sizes/"+routine.Name] = func(r results) {
			for _, s := range otherSizes {
				callAt(r, s, poolOf(r, "normal", order))
			}
		}
		cases["hard/"+routine.Name] = func(r results) {
			for _, kind := range []string{"cancelling", "subnormal", "huge"} {
				callAt(r, hardSizes, poolOf(r, kind, hardSizes.side))
			}
		}
		if slices.Contains(largeFunctions, routine.Function) && !t.IsComplex() {
			cases["large/"+routine.Name] = func(r results) { callAt(r, largeSizes, slices.Repeat(poolOf(r, "normal", order), 15)) }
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
func call[T view.Number, R kernel.Real](r results, routine signatures.Routine, s sizes, pool []T, arithmetic arith.Arithmetic, variant int) {
	function := functionOf(routine)
	integers := map[string]int{"m": s.m, "n": s.n, "k": s.k, "kl": 3, "ku": 11, "nrhs": s.nrhs, "incx": 1 + variant, "incy": 1 + 2*variant, "lda": s.side, "ldb": s.side, "ldc": s.side}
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
	pivots := make([]int, s.side)
	for place, p := range routine.Parameters {
		switch p.Kind {
		case signatures.Integer:
			pass(reflect.ValueOf(integers[p.Name]))
		case signatures.Scalar:
			pass(reflect.ValueOf(draw[T](r, 1, uint64(place))[0]))
		case signatures.RealScalar:
			pass(reflect.ValueOf(draw[R](r, 1, uint64(place))[0]))
		case signatures.Array:
			array := slices.Clone(pool[place*7:][:s.side*s.side])
			if p.Name == "a" && strings.HasPrefix(routine.Function, "Po") {
				makeDefinite(array, s.side)
			}
			pass(reflect.ValueOf(array))
			if p.Written {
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
