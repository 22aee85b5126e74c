package preload

import (
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func tallyEntry(name string, kind uint32, count uint64) []byte {
	entry := make([]byte, entrySize)
	binary.NativeEndian.PutUint64(entry, count)
	binary.NativeEndian.PutUint32(entry[8:], kind)
	copy(entry[nameOffset:], name)
	return entry
}

func TestReportAddsUpProcesses(t *testing.T) {
	directory := t.TempDir()
	for file, entries := range map[string][][]byte{
		"calls.a": {tallyEntry("dgemm_", served, 2), tallyEntry("ddot_", served, 3), tallyEntry("dscal_", served, 0)},
		"calls.b": {tallyEntry("dgemm_", served, 5), tallyEntry("dgesv_", wide, 1), tallyEntry("unknown", kinds, 1), []byte("cut short")},
	} {
		table := make([]byte, entrySize)
		for _, entry := range entries {
			table = append(table, entry...)
		}
		if err := os.WriteFile(filepath.Join(directory, file), table, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	report := readReport(directory, "absent")
	if got, want := report.Served(), "10 calls: dgemm_ 7, ddot_ 3"; got != want {
		t.Errorf("served %q, want %q", got, want)
	}
	if warnings := report.Warnings(); len(warnings) != 1 || !strings.HasSuffix(warnings[0], "served 1 call: dgesv_") {
		t.Errorf("warnings %q, want one of 64-bit integers", warnings)
	}
}

func TestImportedNames(t *testing.T) {
	for name, want := range map[string]object{
		"dgemm_":                {imports: "dgemm_"},
		"cblas_zgemm":           {imports: "cblas_zgemm"},
		"dgemm_64_":             {importsRenamed: "dgemm_64_"},
		"scipy_cblas_dgemm64_":  {importsRenamed: "scipy_cblas_dgemm64_"},
		"dgemm":                 {importsSpelled: "dgemm"},
		"DGESV":                 {importsSpelled: "DGESV"},
		"LAPACKE_dsyev":         {importsLAPACKE: "LAPACKE_dsyev"},
		"pdgemm_":               {},
		"idem_dgemm":            {},
		"gsl_blas_dgemm":        {},
		"pthread_mutex_destroy": {},
	} {
		var got object
		got.note(elf.Symbol{Name: name, Section: elf.SHN_UNDEF}, &got.exports)
		if got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
