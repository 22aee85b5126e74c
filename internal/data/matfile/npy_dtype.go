package matfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A dtype is a NumPy element type.
type dtype struct {
	kind      byte // 'f', 'c', 'i', 'u' or 'b'
	size      int  // in bytes
	bigEndian bool
}

// supportedDescr wants a stated byte order wherever there is one, so that no
// file depends on the machine that reads it.
var supportedDescr = regexp.MustCompile(`^([<>](f[48]|c8|c16|[iu][248])|[<>|=]?[iub]1)$`)

func parseDtype(descr string) (dtype, error) {
	switch {
	case supportedDescr.MatchString(descr):
		code := strings.TrimLeft(descr, "<>|=")
		size, _ := strconv.Atoi(code[1:])
		return dtype{kind: code[0], size: size, bigEndian: descr[0] == '>'}, nil
	case strings.HasPrefix(descr, "["):
		return dtype{}, fmt.Errorf("structured arrays are not supported: the dtype is %.40q", descr)
	}
	return dtype{}, fmt.Errorf("the dtype %.40q is not supported; save the array as float64 (<f8)", descr)
}

func (t dtype) numberType() Type {
	return Type(max(0, slices.Index(typeDescrs, fmt.Sprintf("<%c%d", t.kind, t.size))))
}

// part returns the type of an element's parts.
func (t dtype) part() dtype {
	if t.kind == 'c' {
		t.kind, t.size = 'f', t.size/2
	}
	return t
}

// decode converts the real elements in raw, which it may overwrite, without
// rounding. It stops at an integer that float64 cannot hold and returns its index.
func (t dtype) decode(dst []float64, raw []byte) (inexact int, ok bool) {
	if t.bigEndian {
		swapBytes(raw, t.size)
	}
	if t.kind == 'f' && t.size == 8 {
		for k := range dst {
			dst[k] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*k:]))
		}
		return 0, true
	}
	for k := range dst {
		var element [8]byte
		copy(element[:t.size], raw[k*t.size:])
		dst[k], ok = t.widen(binary.LittleEndian.Uint64(element[:]))
		if !ok {
			return k, false
		}
	}
	return 0, true
}

// widen converts the bits of any element but a float64.
func (t dtype) widen(element uint64) (value float64, exact bool) {
	switch t.kind {
	case 'f':
		value = float64(math.Float32frombits(uint32(element)))
		if math.IsNaN(value) {
			value = canonicalNaN // CPUs differ in what they keep of a payload
		}
		return value, true
	case 'b':
		return float64(min(element, 1)), true
	case 'i':
		unused := 64 - 8*t.size
		if signed := int64(element<<unused) >> unused; signed < 0 {
			return float64(signed), fitsSignificand(-uint64(signed))
		}
	}
	return float64(element), fitsSignificand(element)
}

func fitsSignificand(magnitude uint64) bool {
	return bits.Len64(magnitude)-bits.TrailingZeros64(magnitude) <= 53
}
