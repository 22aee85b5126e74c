package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const moduleHead = "! " + notice + `

! idem for Fortran 2018. The names and arguments are those of idem.h and idem_mpi.h, which
! describe them. A pointer that may be null there is an optional argument here, and a handle
! is a type(c_ptr). Each derived type starts out ready for use. idem_grid_create takes the
! integer handle of a communicator, which is comm%mpi_val under mpi_f08. For the latest
! failure, call idem_copy_message(text, len(text)).
! The module holds no code: a program that uses it links only -lidem.
module idem
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_double_complex, c_float, c_float_complex, &
      c_int, c_int8_t, c_int64_t, c_ptr, c_size_t
  implicit none
`

const moduleTail = "  end interface\nend module\n"

// The headers keep to the little of C that these patterns match.
var (
	cComment   = regexp.MustCompile(`(?s)/\*.*?\*/`)
	cEnum      = regexp.MustCompile(`enum \{([^}]*)\}`)
	cStruct    = regexp.MustCompile(`typedef struct (\w+) \{([^}]*)\}`)
	cPrototype = regexp.MustCompile(`(?m)^(int|void) (idem_\w+)\(([^)]*)\);`)
	cVariable  = regexp.MustCompile(`^\s*(const )?(\w+) (\**)(\w+)(?:\[(\d+)\])?\s*$`)
)

// What C's types do not say of a pointer, its name does.
var (
	singleValues = []string{"logdet", "sign", "alpha", "beta", "result", "length", "info", "nprow", "npcol", "myrow", "mycol"}
	mayBeNull    = []string{"sign", "options", "report", "info", "nprow", "npcol", "myrow", "mycol"}
)

var fortranTypes = map[string]string{
	"int": "integer(c_int)", "int64_t": "integer(c_int64_t)", "size_t": "integer(c_size_t)",
	"float": "real(c_float)", "double": "real(c_double)", "char": "character(kind=c_char)",
}

// variable is a parameter, or a field of a struct.
type variable struct {
	isConst                   bool
	base, stars, name, extent string
}

func parseVariables(list, separator string) (variables []variable, err error) {
	for text := range strings.SplitSeq(strings.TrimRight(list, ";\n\t "), separator) {
		m := cVariable.FindStringSubmatch(text)
		if m == nil {
			return nil, fmt.Errorf("cannot read the declaration %q", text)
		}
		variables = append(variables, variable{m[1] != "", m[2], m[3], m[4], m[5]})
	}
	return variables, nil
}

// fortranModule translates the constants, structs and functions of the headers.
func fortranModule(headers string) (string, error) {
	headers = cComment.ReplaceAllString(headers, "")
	text := moduleHead + "\n"
	for _, m := range cEnum.FindAllStringSubmatch(headers, -1) {
		text += wrapped("  integer(c_int), parameter :: "+strings.Join(strings.Fields(m[1]), " "), " &\n      ") + "\n"
	}
	var structs []string
	for _, m := range cStruct.FindAllStringSubmatch(headers, -1) {
		fields, err := parseVariables(m[2], ";")
		if err != nil {
			return "", err
		}
		structs = append(structs, m[1])
		text += derivedType(m[1], fields)
	}
	text += "\n  interface"
	for _, m := range cPrototype.FindAllStringSubmatch(headers, -1) {
		parameters, err := parseVariables(m[3], ",")
		if err != nil {
			return "", err
		}
		var dummies []dummy
		for _, p := range parameters {
			dummies = append(dummies, p.dummy(m[2], structs))
		}
		text += interfaceBody(m[2], m[1] == "int", dummies)
	}
	return text + moduleTail, nil
}

func derivedType(name string, fields []variable) string {
	text := "\n  type, bind(c) :: " + name + "\n"
	for _, f := range fields {
		entity := f.name + " = 0"
		switch {
		case f.name == "size":
			entity = fmt.Sprintf("size = %d", sizeOf(fields))
		case f.extent != "":
			entity = fmt.Sprintf("%s(%s) = 0", f.name, f.extent)
		}
		text += fmt.Sprintf("    %s :: %s\n", fortranTypes[f.base], entity)
	}
	return text + "  end type\n"
}

// sizeOf returns that of a struct that starts with a size_t.
func sizeOf(fields []variable) (bytes int) {
	alignTo := func(n int) int { return (bytes + n - 1) / n * n }
	for _, f := range fields {
		each := map[string]int{"char": 1, "int": 4, "float": 4, "int64_t": 8, "size_t": 8, "double": 8}[f.base]
		count, _ := strconv.Atoi(f.extent)
		bytes = alignTo(each) + each*max(count, 1)
	}
	return alignTo(8)
}

// dummy is an argument of a Fortran interface.
type dummy struct{ attributes, name, shape string }

func (v variable) dummy(function string, structs []string) dummy {
	t, single := fortranTypes[v.base], slices.Contains(singleValues, v.name)
	switch {
	case v.stars == "" && v.extent == "":
		return dummy{t + ", value", v.name, ""}
	case slices.Contains(structs, v.base):
		t, single = "type("+v.base+")", true
	case v.name == "bytes":
		t = "integer(c_int8_t)"
	case v.base == "void" && strings.HasPrefix(strings.Replace(function, "idem_p", "idem_", 1), "idem_c"):
		t = "complex(c_float_complex)"
	case v.base == "void":
		t = "complex(c_double_complex)"
	case t == "" && v.stars == "**":
		return dummy{"type(c_ptr), intent(out)", v.name, ""}
	case t == "":
		return dummy{"type(c_ptr), value", v.name, ""}
	}
	d := dummy{t + ", intent(inout)", v.name, ""}
	if v.isConst {
		d.attributes = t + ", intent(in)"
	} else if slices.Contains(singleValues, v.name) {
		d.attributes = t + ", intent(out)"
	}
	if slices.Contains(mayBeNull, v.name) || (v.name == "ipiv" && strings.HasSuffix(function, "logdet")) {
		d.attributes += ", optional"
	}
	if v.extent != "" {
		d.shape = "(" + v.extent + ")"
	} else if !single {
		d.shape = "(*)"
	}
	return d
}

// interfaceBody declares a C function. One whose name ends in _f is there for Fortran, which drops the ending.
func interfaceBody(symbol string, returnsStatus bool, dummies []dummy) string {
	var names, kinds []string
	entities := map[string][]string{}
	for _, d := range dummies {
		names = append(names, d.name)
		if entities[d.attributes] == nil {
			kinds = append(kinds, d.attributes)
		}
		entities[d.attributes] = append(entities[d.attributes], d.name+d.shape)
	}
	prefix, unit := "", "subroutine"
	if returnsStatus {
		prefix, unit = "integer(c_int) ", "function"
	}
	name, renamed := strings.CutSuffix(symbol, "_f")
	binding := "bind(c)"
	if renamed {
		binding = "bind(c, name='" + symbol + "')"
	}
	text := "\n" + wrapped(fmt.Sprintf("    %s%s %s(%s) %s", prefix, unit, name, join(names), binding), " &\n        ") + "\n      import\n"
	for _, attributes := range kinds {
		text += fmt.Sprintf("      %s :: %s\n", attributes, join(entities[attributes]))
	}
	return text + "    end " + unit + "\n"
}
