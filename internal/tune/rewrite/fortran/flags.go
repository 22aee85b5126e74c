package fortran

import (
	"path/filepath"
	"slices"
	"strings"
)

// Options say how the program is compiled.
type Options struct {
	// Include lists the folders with more files to include.
	Include []string
	// Macros are the definitions for the preprocessor, as NAME or NAME=VALUE. With none, every branch is read.
	Macros []string
	// Flags are the compiler's. Those that widen the default real matter.
	Flags []string
}

// NewOptions returns the options that a compiler's flags give, when it runs in a folder.
func NewOptions(flags []string, folder string) Options {
	o := Options{Flags: flags}
	for k, flag := range flags {
		if (flag == "-D" || flag == "-I") && k+1 < len(flags) {
			flag += flags[k+1]
		}
		if macro, found := strings.CutPrefix(flag, "-D"); found {
			o.Macros = append(o.Macros, macro)
		}
		if path, found := strings.CutPrefix(flag, "-I"); found {
			if !filepath.IsAbs(path) {
				path = filepath.Join(folder, path)
			}
			o.Include = append(o.Include, path)
		}
	}
	return o
}

// wideningFlags make the default real double: those of GNU and LLVM, Intel and NVIDIA, and IBM.
var wideningFlags = []string{"-fdefault-real-8", "-r8", "-real-size 64", "-autodouble", "-Mr8", "-qrealsize=8"}

// defaultTypes returns what "real" and "double precision" stand for, as do the constants 1.0 and 1d0.
func (o Options) defaultTypes() (plain, double value) {
	line := " " + strings.Join(o.Flags, " ") + " "
	has := func(flag string) bool { return strings.Contains(line, " "+flag+" ") }
	switch {
	case has("-fdefault-real-8") && !has("-fdefault-double-8"), has("-qrealsize=8"):
		return aDouble, aQuadruple
	case slices.ContainsFunc(wideningFlags, has):
		return aDouble, aDouble
	}
	return aSingle, aDouble
}
