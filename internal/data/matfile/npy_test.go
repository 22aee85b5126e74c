package matfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/idem/idem/internal/base/safefile"
)

func npy(version byte, dictionary, data string) string {
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(dictionary)+1))
	if version == 1 {
		length = length[:2]
	}
	return "\x93NUMPY" + string([]byte{version, 0}) + string(length) + dictionary + "\n" + data
}

func dictionary(descr string, fortranOrder bool, shape string) string {
	order := map[bool]string{false: "False", true: "True"}[fortranOrder]
	return fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", descr, order, shape)
}

func pack[T comparable](order binary.ByteOrder, elements ...T) string {
	raw, err := binary.Append(nil, order, elements)
	if err != nil {
		panic(err)
	}
	return string(raw)
}

func vector(values ...float64) dense {
	return dense{Shape{Rows: len(values), Cols: 1, Vector: true}, values}
}

func TestNpyElementTypes(t *testing.T) {
	payloadNaN := math.Float64frombits(0xFFF8<<48 | 5)
	for mark, order := range map[string]binary.ByteOrder{"<": binary.LittleEndian, ">": binary.BigEndian} {
		for _, c := range []struct {
			descr, data string
			want        dense
		}{
			{"f8", pack(order, 0.1, negativeZero, payloadNaN), vector(0.1, negativeZero, payloadNaN)},
			{"c8", pack[float32](order, 1, 2, 3, 4), dense{Shape{Rows: 2, Cols: 1, Vector: true, Type: Complex128}, []float64{1, 2, 3, 4}}},
			{"f4", pack(order, 0.1, 0x1p-149, float32(payloadNaN)), vector(float64(float32(0.1)), 0x1p-149, canonicalNaN)},
			{"i1", pack[int8](order, -128, 127), vector(-128, 127)},
			{"i2", pack[int16](order, -32768, 258), vector(-32768, 258)},
			{"i4", pack[int32](order, -2, 1<<31-1), vector(-2, 1<<31-1)},
			{"i8", pack[int64](order, -1<<63, -1, 0, 1<<53+2), vector(-1<<63, -1, 0, 1<<53+2)},
			{"u1", pack[uint8](order, 255, 1), vector(255, 1)},
			{"u2", pack[uint16](order, 65534, 1), vector(65534, 1)},
			{"u4", pack[uint32](order, 1<<32-2), vector(1<<32 - 2)},
			{"u8", pack[uint64](order, 1<<64-1<<11), vector(1<<64 - 1<<11)},
			{"b1", "\x00\x01\xff", vector(0, 1, 1)},
		} {
			t.Run(mark+c.descr, func(t *testing.T) {
				header := dictionary(mark+c.descr, false, fmt.Sprint(c.want.shape.Rows, ","))
				wantMatrix(t, save(t, "a.npy", npy(1, header, c.data)), c.want)
			})
		}
	}
}

const oneToSix = "\x01\x02\x03\x04\x05\x06"

var goodNpyFiles = []struct {
	name, content string
	want          dense
}{
	{"C order", npy(1, dictionary("|u1", false, "2, 3"), oneToSix), matrix(2, 3, 1, 2, 3, 4, 5, 6)},
	{"Fortran order", npy(2, dictionary("|u1", true, "2, 3"), oneToSix), matrix(2, 3, 1, 3, 5, 2, 4, 6)},
	{"version 3", npy(3, dictionary(">i2", true, "3,"), oneToSix), vector(0x102, 0x304, 0x506)},
	{"another writer", npy(1, `{ "shape":(1L,2L,),"fortran_order" : False,"descr":"u1" }  `, "\x01\x02"), matrix(1, 2, 1, 2)},
	{"empty vector", npy(1, dictionary("<f8", false, "0,"), ""), vector()},
	{"no columns", npy(1, dictionary("<f8", false, "100000000, 0"), ""), matrix(1e8, 0)},
}

func TestNpyReads(t *testing.T) {
	for _, c := range goodNpyFiles {
		t.Run(c.name, func(t *testing.T) { wantMatrix(t, save(t, "a.NPY", c.content), c.want) })
	}
}

var badNpyFiles = []struct{ content, want string }{
	{"PK\x03\x04 an archive", "not a .npy file"},
	{npy(4, "{}", ""), "version 4.0 is not supported"},
	{"\x93NUMPY\x02\x00\xff\xff\xff\xff", "the limit is 64 KiB"},
	{npy(1, "{'descr': '<f8', 'shape': (0,)}", ""), "malformed .npy header"},
	{npy(1, "{'shape': (1,), "+dictionary("<f8", false, "0,")[1:], ""), "malformed .npy header"},
	{npy(1, dictionary("<f8", false, "((0,),)"), ""), "malformed .npy header"},
	{npy(1, dictionary("<f2", false, "0,"), ""), `the dtype "<f2" is not supported`},
	{npy(1, dictionary("|O", false, "0,"), ""), `the dtype "|O" is not supported`},
	{npy(1, "{'descr': [('a', '<f8'), ('b', '<i4')], 'fortran_order': False, 'shape': (0,), }", ""), "structured arrays"},
	{npy(1, dictionary("|u1", false, ""), "\x01"), "has 0 dimensions"},
	{npy(1, dictionary("|u1", false, "1, 2, 3"), oneToSix), "has 3 dimensions"},
	{npy(1, dictionary("|u1", false, "-2, -3"), oneToSix), `"-2" is not a whole number`},
	{npy(1, dictionary("|u1", false, "2147483647, 2147483647"), ""), "too large to address"},
	{npy(1, dictionary("<i2", false, "2, 2"), oneToSix), "declares 4 entries, but the file has 3"},
	{npy(1, dictionary("|u1", false, "2, 2"), oneToSix), "ends at byte 74, but the file goes on"},
	{npy(1, dictionary("<i8", false, "1, 2"), pack[int64](binary.LittleEndian, 0, -(1<<53+1))), "the integer at [0, 1]"},
	{npy(1, dictionary("<u8", true, "2, 2"), pack[uint64](binary.LittleEndian, 0, 1<<64-1, 0, 0)), "the integer at [1, 0]"},
}

func TestNpyRefuses(t *testing.T) {
	for _, c := range badNpyFiles {
		t.Run(c.want, func(t *testing.T) {
			wantRefusal(t, "a.npy", c.content, c.want)

			body, err := openNpy(strings.NewReader(c.content), unknownSize)
			if err == nil {
				_, err = body.shape.AsMatrix(Float64)
			}
			if err == nil {
				err = body.readInto(zeros(body.shape))
			}
			wantError(t, safefile.Locate("pipe", err), "pipe", c.want)
		})
	}
}

func TestNpyCutAnywhereIsRefused(t *testing.T) {
	whole := goodNpyFiles[0].content
	for length := 1; length < len(whole); length++ {
		want := "the file ends inside its .npy header"
		if length >= len(whole)-len(oneToSix) {
			want = "declares 6 entries"
		}
		wantRefusal(t, "a.npy", whole[:length], want)
	}
}

func FuzzNpy(f *testing.F) {
	for _, c := range goodNpyFiles {
		f.Add([]byte(c.content))
	}
	for _, c := range badNpyFiles {
		f.Add([]byte(c.content))
	}
	fuzzReader(f, formatNpy, writeNpyMatrix)
}
