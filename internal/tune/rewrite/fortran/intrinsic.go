package fortran

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A generic is an intrinsic function whose real arguments and result have one kind.
type generic struct {
	kind    rewrite.OpKind
	fold    func(float64) float64
	selects bool // its result is one of its arguments' values
}

var generics = func() map[string]generic {
	table := map[string]generic{"abs": {fold: math.Abs, selects: true}, "sqrt": {kind: rewrite.Root, fold: math.Sqrt}}
	for names, g := range map[string]generic{
		"sum dim aint anint epsilon": {},
		"min max sign merge maxval minval transpose reshape cshift eoshift spread pack unpack huge tiny": {selects: true},
		"product dot_product matmul": {kind: rewrite.Multiply},
		"mod modulo":                 {kind: rewrite.Divide},
		"norm2 hypot":                {kind: rewrite.Root},
		"atan2 log_gamma erfc_scaled bessel_j0 bessel_j1 bessel_y0 bessel_y1 sind cosd tand": {kind: rewrite.Elementary},
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = g
		}
	}
	for name, fold := range map[string]func(float64) float64{
		"exp": math.Exp, "log": math.Log, "log10": math.Log10, "sin": math.Sin, "cos": math.Cos, "tan": math.Tan,
		"asin": math.Asin, "acos": math.Acos, "atan": math.Atan, "sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
		"asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh, "erf": math.Erf, "erfc": math.Erfc, "gamma": math.Gamma,
	} {
		table[name] = generic{kind: rewrite.Elementary, fold: fold}
	}
	return table
}()

// genericNames has the generic name of each function that takes double precision only.
var genericNames = func() map[string]string {
	table := map[string]string{"dint": "aint", "dnint": "anint"}
	for name := range setOf("dabs dsqrt dexp dlog dlog10 dsin dcos dtan dasin dacos datan datan2 dsinh dcosh dtanh dmax1 dmin1 dsign dmod ddim derf derfc dgamma") {
		table[name] = strings.TrimSuffix(name[1:], "1")
	}
	return table
}()

// An otherIntrinsic gives a result whose type does not follow its arguments.
type otherIntrinsic struct {
	result  value
	anyKind bool // else its arguments are cast back
}

var otherIntrinsics = func() map[string]otherIntrinsic {
	table := map[string]otherIntrinsic{}
	for _, row := range []struct {
		names string
		otherIntrinsic
	}{
		{"int nint floor ceiling size lbound ubound shape maxloc minloc count rank", otherIntrinsic{anInteger, true}},
		{"allocated present any all isnan is_contiguous ieee_is_nan ieee_is_finite associated", otherIntrinsic{aLogical, true}},
		{`kind selected_real_kind selected_int_kind precision range digits radix exponent minexponent maxexponent storage_size findloc
			idint idnint ifix iabs isign idim max0 min0 max1 min1 len len_trim lnblnk index scan verify ichar iachar iand ior ieor not ishft
			ishftc shiftl shiftr ibits ibset ibclr popcnt leadz trailz bit_size command_argument_count iargc this_image num_images`, otherIntrinsic{result: anInteger}},
		{"btest lge lgt lle llt logical is_iostat_end is_iostat_eor same_type_as extends_type_of", otherIntrinsic{result: aLogical}},
		{"trim adjustl adjustr char achar repeat new_line", otherIntrinsic{result: aCharacter}},
		{"sngl amax1 amin1 amod alog alog10 cabs", otherIntrinsic{result: aSingle}},
		{"dreal dimag cdabs zabs dprod", otherIntrinsic{result: aDouble}},
		{"cmplx dcmplx conjg dconjg csqrt cdsqrt zsqrt cexp cdexp zexp", otherIntrinsic{result: aComplex}},
		{"aimag imag fraction scale spacing rrspacing nearest set_exponent transfer null real dble float dfloat", otherIntrinsic{}},
	} {
		for name := range strings.FieldsSeq(row.names) {
			table[name] = row.otherIntrinsic
		}
	}
	return table
}()

func isIntrinsic(name string) bool {
	_, isGeneric := generics[name]
	_, isOther := otherIntrinsics[name]
	return isGeneric || isOther || genericNames[name] != ""
}

func (w *walker) intrinsic(e *expr, values []value) value {
	name := e.head.text
	if _, isGeneric := generics[name]; isGeneric && len(values) > 0 {
		return w.generic(name, e.args, values)
	}
	if wider := genericNames[name]; wider != "" && len(values) > 0 {
		if w.redefines(wider) {
			w.restoreAll(e.args, values)
			return withRank(w.doublePrecision, name, e.args, values)
		}
		v := w.generic(wider, e.args, values)
		if v.lowered {
			w.edits.Replace(e.head.Span, wider)
		}
		return v
	}
	switch {
	case (name == "real" || name == "dble" || name == "float" || name == "dfloat") && len(values) > 0:
		return w.conversion(e, values)
	case name == "associated" && len(values) == 2:
		w.escapeProcedure(values[1].procedure, "its association is tested")
		w.tie(values[0], values[1], "its association is tested")
	case name == "findloc" && len(values) > 1:
		w.noteTest(values[0], values[1])
	case name == "transfer" || name == "storage_size":
		for _, v := range values {
			w.expose(v, "the bytes of its object are used")
		}
	}
	f := otherIntrinsics[name]
	if !f.anyKind {
		w.restoreAll(e.args, values)
	}
	switch f.result.class {
	case real4:
		f.result = w.plainReal
	case real8:
		f.result = w.doublePrecision
	}
	v := withRank(f.result, name, e.args, values)
	v.constant = len(values) > 0 && !slices.ContainsFunc(values, func(arg value) bool { return !arg.constant })
	if number := inquiry(name, e.args, values); number != 0 {
		v.constant, v.known, v.follows, v.number = true, true, true, number
	}
	return v
}

var (
	reductions  = setOf("sum product maxval minval norm2 count any all")
	giveScalars = setOf(`dot_product huge tiny epsilon size rank allocated present associated is_contiguous kind selected_real_kind
		precision range digits radix minexponent maxexponent storage_size len`)
	giveArrays = setOf("reshape pack transfer lbound ubound shape maxloc minloc findloc null")
)

// withRank gives a value the rank of an intrinsic's result.
func withRank(v value, name string, args []*expr, values []value) value {
	v.rank, v.vague = 0, false
	for _, arg := range values {
		v.rank, v.vague = max(v.rank, arg.rank), v.vague || arg.vague || arg.base == ""
	}
	switch {
	case giveScalars[name], reductions[name] && len(args) == 1:
		v.rank, v.vague = 0, false
	case reductions[name]:
		v.rank = max(0, v.rank-1)
		if !slices.ContainsFunc(values, func(arg value) bool { return arg.base == "integer" && arg.rank == 0 }) {
			v.rank = 0
		}
	case giveArrays[name]:
		v.rank, v.vague = 1, true
	case name == "matmul" && len(values) == 2:
		v.rank = max(1, values[0].rank+values[1].rank-2)
	case name == "spread":
		v.rank++
	}
	return v
}

func (w *walker) generic(name string, args []*expr, values []value) value {
	f := generics[name]
	v := withRank(w.combine(f.kind, args, values, true), name, args, values)
	for _, arg := range values {
		if f.selects {
			v.carries = joined(v.carries, arg.sources())
		}
	}
	switch {
	case (name == "min" || name == "max") && !slices.ContainsFunc(values, func(arg value) bool { return !arg.known }):
		v.known, v.number = true, values[0].number
		for _, arg := range values {
			if (arg.number > v.number) == (name == "max") {
				v.number = arg.number
			}
		}
	case name == "huge" || name == "tiny":
		v.follows = false
	case name == "epsilon":
		v.known, v.number = v.constant, map[class]float64{real4: 0x1p-23, real8: 0x1p-52}[v.class]
	case f.fold != nil && len(values) == 1 && values[0].known:
		v.known, v.number = true, f.fold(values[0].number)
	}
	return v
}

// conversion handles real(x, kind), dble(x) and the like.
func (w *walker) conversion(e *expr, values []value) value {
	from, to := values[0], w.plainReal
	switch {
	case e.head.text[0] == 'd':
		to = w.doublePrecision
	case len(e.args) == 2 && e.args[0].keyword != "kind":
		to = w.realOfKind(w.scope, e.args[1])
	case len(e.args) > 1 || from.class == unknown && e.head.text == "real": // the real part of a complex number keeps its kind
		to.class = unknown
	}
	to.rank, to.vague, to.constant, to.known, to.number = from.rank, from.vague || from.base == "", from.constant, from.known, from.number
	to.follows = from.follows || from.class == discrete
	if to.class == real8 {
		to.carries = from.carries
	}
	w.store(to, from)
	return to
}

// properties are those of single and of double precision.
var properties = map[string][2]float64{
	"kind": {4, 8}, "precision": {6, 15}, "range": {37, 307}, "digits": {24, 53},
	"radix": {2, 2}, "minexponent": {-125, -1021}, "maxexponent": {128, 1024},
}

// inquiry evaluates the functions that define kinds, as compilers for IEEE arithmetic do. It gives 0 for others.
func inquiry(name string, args []*expr, values []value) (number float64) {
	if byClass, found := properties[name]; found && len(values) == 1 {
		return map[class]float64{real4: byClass[0], real8: byClass[1]}[values[0].class]
	}
	if name != "selected_real_kind" {
		return 0
	}
	for k, v := range values {
		single, double := 6.0, 15.0 // digits
		if args[k].keyword == "r" || args[k].keyword == "" && k == 1 {
			single, double = 37, 307 // powers of ten
		}
		switch {
		case !v.known || v.number > double:
			number = 16
		case v.number > single:
			number = max(number, 8)
		default:
			number = max(number, 4)
		}
	}
	return number
}

// intrinsicSubroutines use no variable but their arguments.
var intrinsicSubroutines = setOf(`cpu_time system_clock date_and_time random_seed random_number move_alloc mvbits
	get_command get_command_argument get_environment_variable execute_command_line getarg getenv flush exit abort system sleep etime dtime fdate`)

func (w *walker) intrinsicSubroutine(e *expr, values []value) {
	switch name := e.head.text; {
	case name == "move_alloc" && len(values) >= 2:
		w.tie(values[0], values[1], "its allocation is moved")
		for k, v := range values {
			w.write(e.args[k], v)
			w.pin(v.variable, "its allocation is moved")
		}
	case name == "random_number" && len(values) == 1 && !values[0].vague && !w.st.guarded && !w.st.conditional && w.st.label == "":
		w.write(e.args[0], values[0])
		if values[0].lowered {
			w.drawInDouble(e.args[0], values[0].rank)
		}
	default:
		for k, arg := range e.args {
			w.fixedArgument(arg, values[k], "it is passed to "+name)
		}
	}
}

// drawInDouble gives a lowered variable the original's random numbers, rounded and still below 1.
func (w *walker) drawInDouble(harvest *expr, rank int) {
	drawn, target := w.unusedName("drawn"), w.edits.Text(harvest.Span)
	lines := []string{"block", "  real(8) :: " + drawn}
	if rank > 0 {
		var extents []string
		for d := 1; d <= rank; d++ {
			extents = append(extents, fmt.Sprintf("size(%s,%d)", target, d))
		}
		lines[1] = "  real(8), allocatable :: " + drawn + deferredShape(rank)
		lines = append(lines, fmt.Sprintf("  allocate(%s(%s))", drawn, strings.Join(extents, ", ")))
	}
	lines = append(lines, "  call random_number("+drawn+")", fmt.Sprintf("  %s = min(%s, 1 - 0.5_8**24)", target, drawn), "end block")
	w.edits.Replace(w.st.Span, strings.Join(lines, w.st.file.nextLine(w.st.Start)))
}

func deferredShape(rank int) string {
	if rank == 0 {
		return ""
	}
	return "(" + strings.Repeat(":,", rank-1) + ":)"
}
