package preload

import (
	"bytes"
	"debug/elf"
	"fmt"
	"regexp"
	"strings"
)

// scalapackName captures the underscore of a common routine, which MKL also has without it and in capitals.
var scalapackName = regexp.MustCompile(`^(?i:p[sdcz](?:gemm|trsm|syrk|herk|gesv|getrf|posv|potrf|geqrf|gesvd|(?:sy|he)ev[drx]?))(_?)$`)

// scalapack is what an object has of ScaLAPACK that a preload cannot replace. Each string is an example, or empty.
type scalapack struct {
	static, spelled string
	stripped        bool
}

// inspectScaLAPACK takes an object's two tables of symbols.
func inspectScaLAPACK(file *elf.File, program bool, dynamic, all []elf.Symbol) (found scalapack) {
	shared := false // The object calls a shared ScaLAPACK, or is one.
	for _, s := range dynamic {
		parts := scalapackParts(s.Name)
		shared = shared || strings.Contains(s.Name, "blacs_gridinfo") || parts != nil
		switch {
		case parts == nil:
		case s.Section != elf.SHN_UNDEF && program:
			found.static = s.Name
		case s.Section == elf.SHN_UNDEF && (parts[1] == "" || s.Name[0] == 'P'):
			found.spelled = s.Name
		}
	}
	for _, s := range all {
		if (program || !shared) && s.Section != elf.SHN_UNDEF && elf.ST_TYPE(s.Info) == elf.STT_FUNC && scalapackParts(s.Name) != nil {
			found.static = s.Name
		}
	}
	if constants := file.Section(".rodata"); program && !shared && len(all) == 0 && constants != nil {
		data, _ := constants.Data()
		found.stripped = bytes.Contains(data, []byte(strings.ToUpper("blacs_gridinit/"))) // The BLACS have this in a message, and idem has not.
	}
	return found
}

func scalapackParts(name string) []string {
	if len(name) > len("pdsyevd_") || !strings.EqualFold(name[:min(len(name), 1)], "p") { // The pattern is slow.
		return nil
	}
	return scalapackName.FindStringSubmatch(name)
}

// fault is the end of a sentence about the object, or empty.
func (s scalapack) fault() string {
	switch {
	case s.static != "":
		return fmt.Sprintf("has a static ScaLAPACK of its own (%s), which idem cannot reach", s.static)
	case s.stripped:
		return "seems to have a static ScaLAPACK of its own, which idem cannot reach"
	case s.spelled != "":
		return "calls a ScaLAPACK " + renamed(s.spelled)
	}
	return ""
}
