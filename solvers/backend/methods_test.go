package backend_test

import (
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas"
	gonumblas "gonum.org/v1/gonum/blas/gonum"

	"github.com/idem/idem/internal/blas/signatures"
	"github.com/idem/idem/solvers/backend"
)

// number returns a small whole number. Sums of products of these are exact in any BLAS.
func number(r *rand.Rand, of reflect.Type) reflect.Value {
	x := reflect.New(of).Elem()
	if re, im := float64(1+r.IntN(4)), float64(r.IntN(5)-2); x.CanComplex() {
		x.SetComplex(complex(re, im))
	} else {
		x.SetFloat(re)
	}
	return x
}

// forwardsOnly names the routines in which gonum 0.18, on amd64, is wrong for a negative increment.
func forwardsOnly(routine signatures.Routine) bool {
	return routine.Name == "sger" || routine.Name == "dger"
}

// argumentsFor returns good arguments, which are equal for equal seeds.
func argumentsFor(routine signatures.Routine, method reflect.Type, seed uint64) (arguments []reflect.Value) {
	const length = 64
	r := rand.New(rand.NewPCG(seed, 0))
	integers := map[string]int{"m": 3, "n": 4, "k": 2, "kl": 1, "ku": 2, "lda": 5, "ldb": 6, "ldc": 7, "incx": 2, "incy": -3}
	if forwardsOnly(routine) {
		integers["incy"] = 3
	}
	flags := map[signatures.Kind]string{signatures.Transpose: "NTC", signatures.Uplo: "UL", signatures.Diag: "NU", signatures.Side: "LR"}
	for i, p := range routine.Parameters {
		x := reflect.New(method.In(i)).Elem()
		switch p.Kind {
		case signatures.Integer:
			x.SetInt(int64(integers[p.Name]))
		case signatures.Scalar, signatures.RealScalar:
			x = number(r, x.Type())
		case signatures.Array:
			for range length {
				x = reflect.Append(x, number(r, x.Type().Elem()))
			}
		case signatures.Rotation:
			x.FieldByName("Flag").SetInt(int64(blas.Rescaling))
			for _, h := range x.FieldByName("H").Seq2() {
				h.Set(number(r, h.Type()))
			}
		default:
			x.SetUint(uint64(flags[p.Kind][r.IntN(len(flags[p.Kind]))]))
		}
		arguments = append(arguments, x)
	}
	return arguments
}

// outcome returns all the numbers that a call leaves, or what it panics with.
func outcome(method reflect.Value, arguments []reflect.Value) (numbers []complex128, complaint string) {
	defer func() {
		if cause := recover(); cause != nil {
			complaint = fmt.Sprint(cause)
		}
	}()
	var add func(x reflect.Value)
	add = func(x reflect.Value) {
		switch {
		case x.Kind() == reflect.Slice:
			for _, entry := range x.Seq2() {
				add(entry)
			}
		case x.CanComplex():
			numbers = append(numbers, x.Complex())
		case x.CanFloat():
			numbers = append(numbers, complex(x.Float(), 0))
		case x.CanInt():
			numbers = append(numbers, complex(float64(x.Int()), 0))
		}
	}
	for _, x := range append(method.Call(arguments), arguments...) {
		add(x)
	}
	return numbers, ""
}

func zeroed(x reflect.Value) reflect.Value { return reflect.Zero(x.Type()) }

func minusOne(reflect.Value) reflect.Value { return reflect.ValueOf(-1) }

// This also covers float32 and complex64, for which gonum has no suites.
func TestEveryMethodAgreesWithGonumOnResultsAndPanics(t *testing.T) {
	b, err := backend.New()
	if err != nil {
		t.Fatal(err)
	}
	for routine := range signatures.All() {
		name := strings.ToUpper(routine.Name[:1]) + routine.Name[1:]
		ours, theirs := reflect.ValueOf(b.BLAS).MethodByName(name), reflect.ValueOf(gonumblas.Implementation{}).MethodByName(name)
		if !theirs.IsValid() {
			continue
		}
		compare := func(seed uint64, spoiled int, spoil func(reflect.Value) reflect.Value) {
			run := func(method reflect.Value) ([]complex128, string) {
				arguments := argumentsFor(routine, method.Type(), seed)
				arguments[spoiled] = spoil(arguments[spoiled])
				return outcome(method, arguments)
			}
			got, gotComplaint := run(ours)
			want, wantComplaint := run(theirs)
			if gotComplaint != wantComplaint {
				t.Errorf("%s, seed %d, argument %d: panics with %q, want %q", name, seed, spoiled+1, gotComplaint, wantComplaint)
				return
			}
			for i := range want {
				if !(cmplx.Abs(got[i]-want[i]) <= 1e-4*(1+cmplx.Abs(want[i]))) {
					t.Errorf("%s, seed %d, argument %d: number %d is %v, want %v", name, seed, spoiled+1, i, got[i], want[i])
					return
				}
			}
		}
		var good uint64 // Some seeds draw a transpose that a complex rank update refuses.
		for seed := range uint64(8) {
			compare(seed, 0, func(x reflect.Value) reflect.Value { return x })
			if _, complaint := outcome(theirs, argumentsFor(routine, theirs.Type(), seed)); complaint == "" {
				good = seed
			}
		}
		for i, p := range routine.Parameters {
			compare(good, i, zeroed)
			if p.Kind == signatures.Integer && (!forwardsOnly(routine) || !strings.HasPrefix(p.Name, "inc")) {
				compare(good, i, minusOne)
			}
		}
	}
}
