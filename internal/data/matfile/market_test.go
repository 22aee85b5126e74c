package matfile

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// market spells a file with "|" for each line break.
func market(text string) string {
	return "%%MatrixMarket matrix " + strings.ReplaceAll(text, "|", "\n") + "\n"
}

var goodMarketFiles = []struct {
	name, text string
	want       dense
}{
	{"array by columns", "array real general|2 3|1|2|3|4|5|6", matrix(2, 3, 1, 3, 5, 2, 4, 6)},
	{"symmetric array", "array double symmetric|3 3|1|2|3|4|5|6", matrix(3, 3, 1, 2, 3, 2, 4, 5, 3, 5, 6)},
	{"hermitian array", "array real hermitian|2 2|1|2|3", matrix(2, 2, 1, 2, 2, 3)},
	{"skew array", "array real skew-symmetric|2 2|5", matrix(2, 2, 0, -5, 5, 0)},
	{"skew zero and NaN", "array real skew-symmetric|3 3|0|nan|7", matrix(3, 3, 0, 0, canonicalNaN, 0, 0, -7, canonicalNaN, 7, 0)},
	{"no rows", "array real general|0 100000000", matrix(0, 1e8)},
	{"no entries", "coordinate real general|1 2 0", matrix(1, 2, 0, 0)},
	{"coordinates", "coordinate real general|2 3 2|2 1 .5|1 3 -4.", matrix(2, 3, 0, 0, -4, 0.5, 0, 0)},
	{"indices as floats", "coordinate real general|1 2 1|1.0 +2. 3", matrix(1, 2, 0, 3)},
	{"indices with exponents", "coordinate integer general|1.0e+00 1.0E1 1e0|0.1D+01 1.000e+01 -3.0e+00", matrix(1, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, -3)},
	{"several values on a line", "array real general|2 3|1 2 3 4 % note|5|6", matrix(2, 3, 1, 3, 5, 2, 4, 6)},
	{"several entries on a line", "coordinate complex general|1 2 2|1 1 1 2 1 2 3 4", complexMatrix(2, 1+2i, 3+4i)},
	{"pattern", "coordinate pattern symmetric|2 2 2|2 1|2 2", matrix(2, 2, 0, 1, 1, 1)},
	{"upper triangle", "coordinate integer symmetric|2 2 1|1 2 7", matrix(2, 2, 0, 7, 7, 0)},
	{"skew coordinates", "coordinate real skew-symmetric|2 2 2|1 1 0|2 1 3", matrix(2, 2, 0, -3, 3, 0)},
	{"lone -0", "coordinate real general|1 2 3|1 1 -0|1 2 -0|1 2 -0", matrix(1, 2, negativeZero, 0)},
	{"repeats mirrored", "coordinate real skew-symmetric|2 2 2|2 1 3|2 1 4", matrix(2, 2, 0, -7, 7, 0)},
	{"repeated diagonal", "coordinate real symmetric|1 1 2|1 1 3|1 1 4", matrix(1, 1, 7)},
	{"overflow on the way", "coordinate real general|1 1 3|1 1 1e308|1 1 1e308|1 1 -1e308", matrix(1, 1, 1e308)},
	{"repeated infinities", "coordinate real general|1 2 4|1 1 1|1 1 inf|1 2 inf|1 2 -inf", matrix(1, 2, math.Inf(1), canonicalNaN)},
	{"Fortran", "array real general|1 5|1.5D+01|2d-1|+.3D1|0.25-100|0.5+101", matrix(1, 5, 15, 0.2, 3, 0.25e-100, 0.5e101)},
	{"not finite", "array real general|1 4|NaN|-nan(ind)|-Infinity|INF", matrix(1, 4, canonicalNaN, canonicalNaN, math.Inf(-1), math.Inf(1))},
	{"underflow", "array real general|1 2|-1e-400|4.9e-324", matrix(1, 2, negativeZero, 5e-324)},
	{"complex array", "array complex general|2 2|1 2|3 4|5 6|7 8D0", complexMatrix(2, 1+2i, 5+6i, 3+4i, 7+8i)},
	{"complex symmetric", "array complex symmetric|2 2|1 2|3 4|5 6", complexMatrix(2, 1+2i, 3+4i, 3+4i, 5+6i)},
	{"complex hermitian", "array Complex Hermitian|2 2|1 -0|3 4|5 0", complexMatrix(2, 1, 3-4i, 3+4i, 5)},
	{"complex skew", "array complex skew-symmetric|2 2|3 4", complexMatrix(2, 0, -3-4i, 3+4i, 0)},
	{"complex coordinates", "coordinate complex general|2 3 2|2 1 1 2|1 3 3 4", complexMatrix(3, 0, 0, 3+4i, 1+2i, 0, 0)},
	{"hermitian repeats", "coordinate complex hermitian|2 2 3|1 2 1 2|2 2 7 -0|1 2 3 4", complexMatrix(2, 0, 4+6i, 4-6i, 7)},
	{"large integers", "array integer general|1 3|-09007199254740994|18446744073709551616|3.00", matrix(1, 3, -(1<<53 + 2), 1<<64, 3)},
}

func TestMarketReads(t *testing.T) {
	for _, c := range goodMarketFiles {
		t.Run(c.name, func(t *testing.T) {
			wantMatrix(t, save(t, "a.mtx", market(c.text)), c.want)
			wantMatrix(t, save(t, "A.MTX.GZ", compress(t, market(c.text))), c.want)
		})
	}
}

func TestMarketAsUsersSaveIt(t *testing.T) {
	clean := market("coordinate real general|% note|2 2 2|1 2 1.5e0|2 1 -3")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":              "\uFEFF" + clean,
		"UTF-16":           utf16,
		"Latin-1 comment":  strings.Replace(clean, "note", "caf\xe9", 1),
		"upper case":       strings.ToUpper(clean),
		"blank lines":      "\n" + strings.ReplaceAll(clean, "\n", "\n \n\n"),
		"indented":         "  " + strings.ReplaceAll(clean, "\n", "\n  "),
		"tabs":             strings.ReplaceAll(clean, " ", "\t"),
		"no final newline": strings.TrimSpace(clean),
		"one percent sign": clean[1:],
		"late comments":    strings.Replace(clean, "e0\n", "e0 % here\n%there\n", 1) + "% end\n",
	} {
		t.Run(name, func(t *testing.T) { wantMatrix(t, save(t, "a.mtx", text), matrix(2, 2, 0, 1.5, -3, 0)) })
	}
}

var badMarketFiles = []struct{ text, want string }{
	{"array real", ":1: expected [%%MatrixMarket matrix FORMAT FIELD SYMMETRY]"},
	{"sparse real general", `:1: unknown format "sparse"`},
	{"array complex general|2 1|1 2|3", `:4: entry 2 of 2: expected [REAL IMAGINARY], found "3"`},
	{"coordinate complex general|1 1 1|1 1 2 3i", `:3: "3i" is not a number`},
	{"array complex hermitian|2 2|1 0|2 3|4 5", ":5: a hermitian matrix has a real diagonal, but entry (2, 2)"},
	{"coordinate complex hermitian|2 2 1|1 1 1 nan", ":3: a hermitian matrix has a real diagonal"},
	{"coordinate complex hermitian|2 2 2|2 1 4 1|1 2 4 -1", ":4: both (2, 1) and (1, 2) are listed"},
	{"coordinate complex skew-symmetric|2 2 1|2 2 0 4", ":3: a skew-symmetric matrix has a zero diagonal"},
	{"array float general", `:1: unknown field "float"`},
	{"array real upper", `:1: unknown symmetry "upper"`},
	{"array pattern general", ":1: a pattern matrix needs"},
	{"coordinate pattern skew-symmetric", ":1: a pattern matrix cannot"},
	{"array real general|% only", ":2: the file ends before its size line"},
	{"array real general|2 2 4", ":2: expected [ROWS COLUMNS]"},
	{"array real general|-2 2", `:2: the size "-2" is not a whole number`},
	{"array real general|1 99999999999999999999", ":2: the size 99999999999999999999 is too large"},
	{"coordinate real general|2147483647 2147483647 0", ":2: a 2147483647×2147483647 matrix is too large"},
	{"array real symmetric|2 3", ":2: a matrix with a symmetry must be square"},
	{"coordinate real general|2 2 3|1 1 1|2 2 1", ":4: the header declares 3 entries, but the file has 2"},
	{"coordinate real general|2 2 1|1 1 1|2 2 1|1 2 1", ":4: the header declares 1 entry, but the file has more"},
	{"array real symmetric|2 2|1|2|2|3", ":6: the header declares 3 entries, but the file has more"},
	{"array real general|2 1|1 2|3 4", ":4: the header declares 2 entries, but the file has more"},
	{"coordinate real general|2 2 2|1 1 1 0|2 2 1 0", ":3: entry 2 of 2: expected [ROW COLUMN VALUE]"},
	{"coordinate real general|2 2 1|1.5e+00 1 1", `:3: row "1.5e+00" is not a whole number`},
	{"coordinate real general|2000 2 1|1.23e+03 1 1", `:3: row "1.23e+03" may have lost its last digits`},
	{"coordinate real general|2 2 2|1 1 1|2 2", ":4: entry 2 of 2: expected [ROW COLUMN VALUE]"},
	{"coordinate real general|2 3 1||0 1 1", ":4: row 0 is outside 1 to 2"},
	{"coordinate real general|3 2 1|1 3 1", ":3: column 3 is outside 1 to 2"},
	{"coordinate real general|2 2 1|1.5 1 1", `:3: row "1.5" is not a whole number`},
	{"coordinate real skew-symmetric|2 2 1|2 2 4", ":3: a skew-symmetric matrix has a zero diagonal"},
	{"coordinate real symmetric|2 2 2|2 1 4|1 2 4", ":4: both (2, 1) and (1, 2) are listed"},
	{"coordinate real general|1 1 2|1 1 1e308|1 1 1e308", ":4: the sum of the values for entry (1, 1) overflows"},
	{"array real general|1 1|1,5", `:3: "1,5" has a comma`},
	{"array real general|1 1|1D999", `:3: "1D999" overflows float64`},
	{"array real general|1 1|1.5-2", `:3: "1.5-2" is not a number`},
	{"array real general|1 1|50%", `:3: "50%" is not a number`},
	{"array integer general|1 1|2.5", `:3: "2.5" is not written as an integer`},
	{"array integer general|1 1|9007199254740993", ":3: float64 cannot hold the integer 9007199254740993"},
}

func TestMarketRefuses(t *testing.T) {
	for _, c := range badMarketFiles {
		t.Run(c.text, func(t *testing.T) { wantRefusal(t, "a.mtx", market(c.text), c.want) })
	}
	wantRefusal(t, "a.mtx", "\n \n", "the file is blank")
	wantRefusal(t, "a.mtx", strings.Repeat(" \r\n", bufferSize)+"\r2 2\n", fmt.Sprintf(":%d: not a Matrix Market file", bufferSize+2))
	wantRefusal(t, "a.mtx", "2 2\n", ":1: not a Matrix Market file")
	wantRefusal(t, "a.mtx", "%%MatrixMarket vector array real general\n", `:1: the object "vector"`)
	wantRefusal(t, "a.mtx", market("array real general|1 1|"+strings.Repeat("1", maxLineBytes)), ":3: the line is longer than 64 MiB")
}

func TestRepeatsRoundOnceInAnyOrder(t *testing.T) {
	const size = 19
	want := zeros(Shape{Rows: size, Cols: size})
	var lines []string
	for position := range want.values {
		scale := math.Ldexp(1, position)
		want.values[position] = scale * (1 + 0x1p-52)
		for _, term := range []float64{1, 0x1p-53, 0x1p-200} {
			lines = append(lines, fmt.Sprint(position/size+1, position%size+1, scale*term))
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	text := fmt.Sprintf("coordinate real general|%d %[1]d %d|%s", size, len(lines), strings.Join(lines, "|"))
	wantMatrix(t, save(t, "a.mtx", market(text)), want)
}

func TestDamagedGzipIsRefused(t *testing.T) {
	text := market("array real general|2 1|1.25|2.5")
	packed := compress(t, text)
	for length := 1; length < len(packed); length++ {
		wantRefusal(t, "a.mtx.gz", packed[:length], "the gzip data is cut short")
	}
	wrongSum := []byte(packed)
	wrongSum[len(packed)-8]++
	wantRefusal(t, "a.mtx.gz", string(wrongSum), "invalid checksum")
	wantRefusal(t, "a.mtx.gz", text, "not gzip data")
}

func TestOpenRefusesAFileTooShortForItsHeader(t *testing.T) {
	for name, content := range map[string]string{
		"a.mtx": market("array real general|10000 10000|1|2"),
		"a.npy": npy(1, dictionary("|u1", false, "10000, 10000"), "\x01\x02"),
	} {
		path := save(t, name, content)
		_, err := OpenAny(path)
		wantError(t, err, path, "declares 100000000 entries, but the file has 2")
	}
}

// nowhere is a Sink that keeps nothing.
type nowhere struct{}

func (nowhere) SetRow(int, int, []float64)    {}
func (nowhere) SetColumn(int, int, []float64) {}
func (nowhere) At(int, int) float64           { return 0 }

func TestReadingAllocatesNeitherByClaimNorByLine(t *testing.T) {
	for _, c := range []struct {
		text  string
		valid bool
	}{
		{"coordinate real general|10000 10000 1|9999 9999 1", true},
		{"array real general|100000000 1|1", false},
		{"array real general|10000 2" + strings.Repeat("|-1.2345678901234567e-100|1.0D+00", 10000), true},
		{"coordinate real general|2 2 100000" + strings.Repeat("|1 2 0.1", 100000), true},
		{"array integer general|10000 1" + strings.Repeat("|12345", 10000), true},
	} {
		path := save(t, "a.mtx.gz", compress(t, market(c.text)))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r, err := OpenAny(path)
		must(t, err)
		err = r.ReadInto(nowhere{})
		runtime.ReadMemStats(&after)
		must(t, r.Close())
		bytes, count := after.TotalAlloc-before.TotalAlloc, after.Mallocs-before.Mallocs
		if (err == nil) != c.valid || bytes > 1<<20 || count > 1000 {
			t.Errorf("%.40s: %d bytes in %d allocations, error %v", c.text, bytes, count, err)
		}
	}
}

func FuzzMarket(f *testing.F) {
	for _, c := range goodMarketFiles {
		f.Add([]byte(market(c.text)))
	}
	for _, c := range badMarketFiles {
		f.Add([]byte(market(c.text)))
	}
	fuzzReader(f, formatMarket, writeMarketMatrix)
}

func TestInfinitiesAreWrittenAsSciPyReadsThem(t *testing.T) {
	var text strings.Builder
	m := matrix(2, 1, math.Inf(1), math.Inf(-1))
	must(t, writeMarketMatrix(&text, m.shape, m))
	if want := market("array real general|2 1|Inf|-Inf"); text.String() != want {
		t.Errorf("got %q, want %q", text.String(), want)
	}
}
