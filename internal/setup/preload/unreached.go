package preload

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A BLAS or a LAPACK, even the part of one that a static link keeps, most likely has one of these.
const commonRoutines = `[sdcz](?:gemm|gemv|axpy|scal|trsm|syrk|gesv|getrf|potrf|geqrf|gesvd|gesdd|geev)|[sd](?:dot|nrm2|syevd?)|[cz]heevd?`

// routineName captures what another build has put before and after a routine's usual name.
var routineName = regexp.MustCompile(`^(\w+?_)??(?:(?:` + commonRoutines + `)_|cblas_(?:` + commonRoutines + `))(_?64_?)?$`)

// otherSpelling is a name that MKL also defines, for C and for other Fortran compilers, and idem does not.
var otherSpelling = regexp.MustCompile(`^(?:` + commonRoutines + `|(?:` + strings.ToUpper(commonRoutines) + `)_?)$`)

// errorName is how a BLAS names a routine to xerbla. It outlives the stripping of symbols.
var errorName = regexp.MustCompile(`[SDCZ](GEMM|GEMV|TRSM|SYRK) `)

// object is what an executable or a shared library has of the BLAS. Each string is an example, or empty.
type object struct {
	path             string
	program, dynamic bool
	// The usual names.
	exports, hides, imports string
	// Those with a prefix or a suffix.
	definesRenamed, importsRenamed string
	importsSpelled, importsLAPACKE string
	strippedBLAS                   bool
	scalapack                      scalapack
}

// unreachedIn returns a sentence for each of the loaded objects that has or calls a BLAS which a preload cannot replace.
func unreachedIn(paths []string) (warnings []string) {
	objects := inspectAll(paths)
	hasRenamed := slices.ContainsFunc(objects, object.isRenamedBLAS)
	hasMKL := slices.ContainsFunc(objects, func(o object) bool { return strings.HasPrefix(filepath.Base(o.path), "libmkl_") })
	for _, o := range objects {
		if fault := o.scalapack.fault(); fault != "" {
			warnings = append(warnings, o.path+" "+fault)
		}
		var fault string
		switch {
		case o.program && !o.dynamic:
			fault = "is linked statically, so idem cannot reach any BLAS in it"
		case o.program && o.exports != "", o.exports == "" && o.hides != "":
			fault = fmt.Sprintf("has a static BLAS of its own (%s), which idem cannot reach", o.exports+o.hides)
		case o.strippedBLAS:
			fault = "seems to have a static BLAS of its own, which idem cannot reach"
		case o.isRenamedBLAS():
			fault = "is a BLAS " + renamed(o.definesRenamed)
		case o.importsRenamed != "" && !hasRenamed:
			fault = "calls a BLAS " + renamed(o.importsRenamed)
		case o.importsSpelled != "":
			fault = "calls a BLAS " + renamed(o.importsSpelled)
		case o.importsLAPACKE != "" && hasMKL:
			fault = fmt.Sprintf("calls MKL's %s, which idem cannot reach", o.importsLAPACKE)
		default:
			continue
		}
		warnings = append(warnings, o.path+" "+fault)
	}
	return warnings
}

func (o object) isRenamedBLAS() bool {
	return o.definesRenamed != "" && o.exports == "" && o.imports == ""
}

func renamed(example string) string {
	if strings.Contains(example, "64") {
		return fmt.Sprintf("with renamed symbols and 64-bit integers (%s), which idem cannot reach", example)
	}
	return fmt.Sprintf("with renamed symbols (%s), which idem cannot reach", example)
}

func inspectAll(paths []string) (objects []object) {
	slices.Sort(paths)
	var seen []string
	for _, path := range slices.Compact(paths) {
		path, err := filepath.EvalSymlinks(path)
		if err != nil || slices.Contains(seen, path) || strings.HasPrefix(filepath.Base(path), "libidem") {
			continue
		}
		seen = append(seen, path)
		if o, ok := inspect(path); ok {
			objects = append(objects, o)
		}
	}
	return objects
}

func inspect(path string) (o object, ok bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return o, false
	}
	file, err := elf.Open(path)
	if err != nil { // such as a script
		return o, false
	}
	defer file.Close()
	flags, _ := file.DynValue(elf.DT_FLAGS_1)
	o.path = path
	o.program = file.Type == elf.ET_EXEC || (len(flags) > 0 && elf.DynFlag1(flags[0])&elf.DF_1_PIE != 0)
	o.dynamic = slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })

	dynamic, _ := file.DynamicSymbols() // Either table may be absent.
	for _, s := range dynamic {
		o.note(s, &o.exports)
	}
	all, _ := file.Symbols()
	for _, s := range all {
		if o.exports == "" && s.Section != elf.SHN_UNDEF {
			o.note(s, &o.hides)
		}
	}
	if constants := file.Section(".rodata"); o.program && len(all) == 0 && o.imports == "" && constants != nil {
		data, _ := constants.Data()
		o.strippedBLAS = errorName.Match(data)
	}
	o.scalapack = inspectScaLAPACK(file, o.program, dynamic, all)
	return o, true
}

// note puts a definition under a usual name into defines.
func (o *object) note(s elf.Symbol, defines *string) {
	defined := s.Section != elf.SHN_UNDEF
	if !defined && strings.HasPrefix(s.Name, "LAPACKE_") {
		o.importsLAPACKE = s.Name
	}
	if !defined && otherSpelling.MatchString(s.Name) {
		o.importsSpelled = s.Name
	}
	mayMatch := strings.HasSuffix(s.Name, "_") || strings.Contains(s.Name, "cblas_") // The pattern is slow.
	if !mayMatch || (defined && elf.ST_TYPE(s.Info) != elf.STT_FUNC) {
		return
	}
	parts := routineName.FindStringSubmatch(s.Name)
	switch {
	case parts == nil:
	case parts[1]+parts[2] == "" && defined:
		*defines = s.Name
	case parts[1]+parts[2] == "":
		o.imports = s.Name
	case defined:
		o.definesRenamed = s.Name
	default:
		o.importsRenamed = s.Name
	}
}
