package matfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
)

var (
	realTable    = matrix(2, 3, 4, 1.5, -2e-5, 1, 1, 0.25)
	complexTable = complexMatrix(2, 4+1i, 1.5-2e-5i, 3i, -1)
	columnTable  = dense{Shape{Rows: 3, Cols: 1, Vector: true}, []float64{1, 2.5, 3}}
)

var goodTables = []struct {
	name, text string
	want       dense
}{
	{"savetxt", "# a b c\n4.0e+00 1.5e+00 -2.0e-05\n1.0e+00 1.0e+00 2.5e-01\n", realTable},
	{"CSV", "\uFEFF4,1.5,-2e-5\r\n\r\n1, 1, 0.25,\r\n,,\r\n", realTable},
	{"quotes", "\"4\",\"1.5\",\"-2e-5\"\n1,1,\"0.25\"\n", realTable},
	{"title and header", "Run 7\nMatrix A, 2 x 3\nx 1,y,z\n4,1.5,-2e-5\n1,1,0.25 # last\n", realTable},
	{"semicolons", "a;b;c\n4;1,5;-2E-05\n1;1;0,25\n", realTable},
	{"tabs and commas", "4\t1,5\t-2E-05\n1\t1\t0,25\n", realTable},
	{"quoted commas", "4,\"1,5\",-2E-05\n1,1,\"0,25\"\n", realTable},
	{"pandas", ",0,1,2\n0,4.0,1.5,-2e-05\n1,1.0,1.0,0.25\n", realTable},
	{"R", "\"\",\"V1\",\"V2\",\"V3\"\n\"a\",4,1.5,-2e-05\n\"b\",1,1,0.25\n", realTable},
	{"pandas with years", ",2001,2002,2003\nOslo,4.0,1.5,-2e-05\nRome,1.0,1.0,0.25\n", realTable},
	{"pandas with tabs", "\t0\t1\t2\n0\t4.0\t1.5\t-2e-05\n1\t1.0\t1.0\t0.25\n", realTable},
	{"pandas with spaces", "     0    1      2\n7  4.0  1.5 -2e-05\n9  1.0  1.0   0.25\n", realTable},
	{"pandas with quotes", `"","0","1","2"` + "\n" + `"0","4","1.5","-2e-5"` + "\n" + `"1","1","1","0.25"` + "\n", realTable},
	{"pandas column with tabs", "\t0\n0\t1.0\n1\t2.5\n2\t3.0\n", columnTable},
	{"names with tabs", "\tx 1\ty\tz\n5\t4\t1.5\t-2e-05\nb\t1\t1\t0.25\n", realTable},
	{"indented title", "\tMatrix A\n4\t1.5\t-2e-05\n1\t1\t0.25\n", realTable},
	{"write.table", "\"V1\" \"V2\" \"V3\"\n\"1\" 4 1.5 -2e-05\n\"2\" 1 1 0.25\n", realTable},
	{"write.table of a vector", "\"x\"\n\"1\" 1\n\"2\" 2.5\n\"3\" 3\n", columnTable},
	{"write.table with no header", "\"a b\",4,1.5,-2e-05\n\"c\",1,1,0.25\n", realTable},
	{"R's numbered columns", "\"1\",\"2\",\"3\"\n4,1.5,-2e-05\n1,1,0.25\n", realTable},
	{"R's numbered rows and columns", "\"\",\"1\",\"2\",\"3\"\n\"1\",4,1.5,-2e-05\n\"2\",1,1,0.25\n", realTable},
	{"a first comma in quotes", "\"0,5\",2\n3,4\n", matrix(2, 2, 0.5, 2, 3, 4)},
	{"Fortran", "  0.4D+01  1.5 -2.0E-005\n  2*1.00  0.25 \n", realTable},
	{"Octave", "# Created by Octave\n# name: A\n# type: matrix\n# rows: 2\n 4 1.5 -2e-05\n 1 1 0.25\n\n\n", realTable},
	{"complex savetxt", " (4e+00+1e+00j)  (1.5e+00+-2e-05j)\n (0e+00+3e+00j)  (-1e+00+0e+00j)\n", complexTable},
	{"complex Fortran", " (4.0,1.0) ( 1.5 , -2D-5 )\n (0,3) (-1,0)\n", complexTable},
	{"complex with commas", " (4,0;1,0) (1,5;-2E-5)\n (0;3) (-1;0)\n", complexTable},
	{"complex csvwrite", "4+1i,1.5-2e-05i\n3i,-1\n", complexTable},
	{"column", "b\n1\n2.5\n3\n", columnTable},
	{"not finite", "NA -inf nan\n", matrix(1, 3, canonicalNaN, math.Inf(-1), canonicalNaN)},
	{"whole CSV", "4,1\n1,3\n", matrix(2, 2, 4, 1, 1, 3)},
}

func TestTablesRead(t *testing.T) {
	for _, c := range goodTables {
		t.Run(c.name, func(t *testing.T) {
			wantMatrix(t, save(t, "fort.10", c.text), c.want)
			wantMatrix(t, save(t, "a.csv.gz", compress(t, c.text)), c.want)
		})
	}
	long := zeros(Shape{Rows: 1, Cols: 3 * maxRun})
	long.values[2*maxRun] = 7
	wantMatrix(t, save(t, "a.txt", fmt.Sprintf("%d*0 7 %d*0\n", 2*maxRun, maxRun-1)), long)
}

var badTables = []struct{ text, want string }{
	{"# only\nwords\n", ": the file has no row of numbers"},
	{"1 2 3\n4 5\n", ":2: the rows differ in length: 2 here, and 3 on line 1"},
	{"3 3\n1 2 3\n", "if that one holds sizes"},
	{"1\n2,5\n", "write a decimal point"},
	{"1,05\n2,50\n", `:1: "1,05" looks like one number`},
	{"1,234;5\n", `:1: "1,234" may have a decimal comma or a separator of thousands`},
	{"1.234;5\n2,5;1\n", `:2: "2,5" has a comma, and "1.234" on line 1 a point`},
	{"1.234,5;1\n", "no separator of thousands"},
	{"0,1\n0.5,2\n", ":1: the row 0, 1, … may name the columns"},
	{"  1,3750000000000000\n -2,5000000000000000\n", "looks like one number"},
	{"0\n1,5\n2,5\n", "write a decimal point"},
	{"V1\tV2\n1\t0.5\t2\n2\t3\t4\n", ":2: the first column may number the rows"},
	{"\"N/A\",2\n3,4\n", ":2: line 1 starts with a name in quotes, and this row does not"},
	{"[[ 0.5 -2. ]\n [ 3.   4. ]]\n", ":1: an array in brackets"},
	{"     [,1] [,2]\n[1,]  0.5   -2\n", ":2: an array in brackets"},
	{"1,,3\n", ":1: column 2: the cell is empty"},
	{",2,3\n1,2,3\n", `:1: ",2,3" starts with an empty cell, for a missing value or above names`},
	{"y\n1,5\n2,25\n3,75\n", "or if its comma is a decimal one"},
	{"1.O 2\n3 4\n", `:1: column 1: "1.O" is not a number`},
	{"N/A,2\n3,4\n", `:1: "N/A" is not a number`},
	{"about 1,2\n3,4\n", `:1: "about 1" is not a number`},
	{"1,2\n#DIV/0!,4\n", `:2: "#DIV/0!" is not a number`},
	{"*****  2\n3 4\n", `:1: "*****" is not a number`},
	{"a,1,2\nb,3,4\n", "save no names of rows"},
	{"1 2\nTotal\n", `:2: column 1: "Total" is not a number`},
	{"1 0*2\n", `"0*2" is not a number`},
	{"1 1000000000000000000*2 1000000000000000000*2\n", "too large"},
	{"# name: S\n# type: sparse matrix\n1 1 4\n", ":2: \"# type: sparse matrix\" marks one of Octave's own forms"},
	{"# name: N\n# type: matrix\n# ndims: 3\n1\n", "Octave's own forms"},
	{"# name: A\n1 2\n# name: B\n3 4\n", ":3: a second variable"},
	{"Title\n" + market("coordinate real general|2 2 1|1 1 1"), ":2: the Matrix Market banner must be the first line"},
	{"\x89HDF\r\n\x1a\n\x00\x00", "unknown format"},
}

func TestTablesRefused(t *testing.T) {
	for _, c := range badTables {
		t.Run(c.text, func(t *testing.T) { wantRefusal(t, "a.txt", c.text, c.want) })
	}
}

// The shape of such a table would be wrong, and a command that checks it first would blame that.
func TestUnknownSeparatorsAreRefusedAtOnce(t *testing.T) {
	for text, want := range map[string]string{"1:2\n3:4\n": `"1:2" is not`, "1 & 2\n3 & 4\n": `"&" is not`, "2\n1 2\n3 4\n": "if that one holds sizes"} {
		_, err := OpenAny(save(t, "a", text))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestDoubtsAreWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"1 2\n3 4.5":                             ":2: the last line has no end",
		"1 2\n3 4.5 # end":                       "",
		"0,1\n2,3\n":                             ":1: the row 0, 1",
		"0 1\n0.5 2\n3 4\n":                      ":1: the row 0, 1",
		"0\n0.5\n2.0\n":                          ":1: the row 0, 1",
		"0\n5\n2\n":                              "",
		"0 1 2\n5 0 1\n4 6 1\n3 1 9\n":           ":1: the row 0, 1",
		"1,2\n0.5,2\n3,4\n":                      ":1: the row counts up",
		"1,2,3\n5,0,1\n4,6,1\n3,1,9\n":           ":1: the row counts up",
		"1,2,3\n5,0,1\n4,6,1\n":                  "",
		"1,2,3\n4,5,6\n":                         "",
		"0,7,1\n1,5,2\n2,3,3\n3,1,1\n":           ":1: the first column may number the rows",
		"0 1\n0.5 2\n":                           "",
		"0,0.5\n1,2.0\n2,3.0\n":                  ":1: the first column may number the rows",
		"i b\n1 0.5\n2 2\n3 3\n":                 ":2: the first column may number the rows",
		"1 0.5\n2 2\n2 3\n":                      "",
		"id,a\n3,0.5\n7,2\n8,3\n":                ":2: the first column may number the rows",
		"2001,2002\n0.5,2\n3,4\n":                ":1: the row counts up",
		"1 0.5 1\n2 2 1\n3 3 1\n":                "",
		"1,5\n2,5\n3,5\n":                        "if its comma is a decimal one",
		"1,5\n2,5\n7,5\n":                        "read as two numbers",
		market("array real general|2 2|1 2|3 4"): ":3: the line looks like a row",
		market("array real general|2 2|1 2 3 4"): "",
	} {
		r, err := OpenAny(save(t, "a", text))
		must(t, err)
		must(t, r.ReadInto(nowhere{}))
		must(t, r.Close())
		if got := r.Warning(); (got == nil) != (want == "") || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%q: got %v, want %q", text, got, want)
		}
	}
}

func npz(t testing.TB, method uint16, namesAndContents ...string) string {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for k := 0; k < len(namesAndContents); k += 2 {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: namesAndContents[k], Method: method})
		must(t, err)
		_, err = io.WriteString(member, namesAndContents[k+1])
		must(t, err)
	}
	must(t, archive.Close())
	return file.String()
}

func TestNpz(t *testing.T) {
	a, b := npy(1, dictionary("|u1", false, "1, 2"), "\x07\x09"), npy(1, dictionary("|u1", false, "1, 1"), "\x03")
	for _, method := range []uint16{zip.Store, zip.Deflate} {
		wantMatrix(t, save(t, "unnamed", npz(t, method, "arr_0.npy", a)), matrix(1, 2, 7, 9))
		path := save(t, "Two.NPZ", npz(t, method, "A.npy", a, "b:1.npy", b))
		wantMatrix(t, path+":b:1", matrix(1, 1, 3))
		for name, cause := range map[string]string{"": `the arrays "A, b:1"; name one`, ":a": `no such array, only "A, b:1"`} {
			_, err := load(path + name)
			wantError(t, err, path+name, cause)
		}
	}
	whole := npz(t, zip.Store, "A.npy", a)
	wantRefusal(t, "a.npz", strings.Replace(whole, "\x07\x09", "\x07\x08", 1), "checksum")
	wantRefusal(t, "a.npz", whole[:len(whole)-9], "not a whole .npz file")
	wantRefusal(t, "a.xlsx", npz(t, zip.Store, "xl/workbook.xml", "<"), "save a spreadsheet as CSV")
	wantRefusal(t, "a.npz", npz(t, zip.Store, "row.npy", a, "format.npy", a, "shape.npy", a, "data.npy", a), "scipy.io.mmwrite")
	wantMatrix(t, save(t, "a.npy.gz", compress(t, a)), matrix(1, 2, 7, 9))
}

func FuzzUnnamed(f *testing.F) {
	for _, c := range goodTables {
		f.Add([]byte(c.text))
	}
	for _, c := range badTables {
		f.Add([]byte(c.text))
	}
	f.Add([]byte(npz(f, zip.Store, "A.npy", npy(1, dictionary("|u1", false, "1, 2"), "\x07\x09"))))
	fuzzReader(f, formatUnnamed, writeMarketMatrix)
}
