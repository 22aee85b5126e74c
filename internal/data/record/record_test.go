package record

import (
	"encoding/json"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// Each release must read this file as it is.
const version1 = "testdata/version1.json"

func fixture(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile(version1)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func read(t *testing.T, text string) *Record {
	t.Helper()
	r, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func written(t *testing.T, r *Record) string {
	t.Helper()
	var text strings.Builder
	if err := r.Write(&text); err != nil || !json.Valid([]byte(text.String())) {
		t.Fatalf("%v: %s", err, &text)
	}
	return text.String()
}

func TestVersion1KeepsEveryField(t *testing.T) {
	r, err := Load(version1)
	if err != nil {
		t.Fatal(err)
	}
	if got := written(t, r); got != fixture(t) {
		t.Errorf("wrote it back as\n%s", got)
	}
}

func TestNumbersRoundTrip(t *testing.T) {
	for _, x := range []float64{math.Inf(1), math.Inf(-1), math.NaN(), math.Copysign(0, -1), 5e-324, 0.1} {
		r := read(t, fixture(t))
		r.Settings.Alpha = new(Number(x))
		back := read(t, written(t, r))
		if got := float64(*back.Settings.Alpha); math.Float64bits(got) != math.Float64bits(x) || len(Compare(r, back).Settings) > 0 {
			t.Errorf("%v came back as %v", x, got)
		}
	}
}

func TestRecordsAsUsersSaveThem(t *testing.T) {
	clean := fixture(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"UTF-16":        utf16,
		"BOM and CRLF":  "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"a later field": strings.Replace(clean, "{", `{"energy": {"joules": 3},`, 1),
	} {
		if !reflect.DeepEqual(read(t, text), read(t, clean)) {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestBadRecords(t *testing.T) {
	clean := fixture(t)
	edited := func(from, to string) string { return strings.Replace(clean, from, to, 1) }
	for text, want := range map[string]string{
		"":                                     "line 1: unexpected end",
		"[]":                                   "unexpected array",
		"{}":                                   "save one with --json",
		clean + clean:                          "after top-level value",
		strings.Repeat(" ", maxBytes+1):        "longer than 1 MiB",
		edited(`"version": 1`, `"version": 2`): "version 2 needs a newer idem",
		edited(`"ranks": 4`, `"ranks": "4"`):   "unexpected string",
		edited(`"inputs"`, `"puts"`):           "lacks its command, its inputs",
		edited(`"outputs"`, `"puts"`):          "lacks its outputs",
		edited(`"digest": "`, `"digest": "0`):  "not that of its first output",
		edited(`"role": "B"`, `"role": "A"`):   `lists "A" twice`,
		edited(`     "digest": "`, `"digest": "0`): "64 lower-case hex digits",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Read(strings.NewReader(text))
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Fatalf("not one line: %q", err)
			}
		} else if c := Compare(r, r); !reflect.DeepEqual(c, Comparison{}) {
			t.Fatalf("a record differs from itself: %+v", c)
		}
	})
}
