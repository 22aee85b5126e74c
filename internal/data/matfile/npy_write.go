package matfile

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	// npyHeaderBytes is what NumPy pads the header of every valid Shape to.
	npyHeaderBytes     = 128
	npyDictionaryBytes = npyHeaderBytes - len(npyMagic) - 4
)

func writeNpyHeader(out io.Writer, descr string, shape Shape) error {
	tuple := fmt.Sprintf("(%d, %d)", shape.Rows, shape.Cols)
	if shape.Vector {
		tuple = fmt.Sprintf("(%d,)", shape.Rows)
	} else if shape.Stack {
		tuple = fmt.Sprintf("(%d, %d, %d)", shape.Members, shape.Rows, shape.Cols)
	}
	dictionary := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }", descr, tuple)
	header := binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(npyDictionaryBytes))
	_, err := out.Write(fmt.Appendf(header, "%-*s\n", npyDictionaryBytes-1, dictionary))
	return err
}

func writeNpyMatrix(out io.Writer, shape Shape, source Source) error {
	if err := writeNpyHeader(out, typeDescrs[shape.Type], shape); err != nil {
		return err
	}
	return writeValues(out, shape, source)
}

func writeValues(out io.Writer, shape Shape, source Source) error {
	var raw []byte
	for run := range wholeLanes(shape.Rows, shape.Type.Parts()*shape.Cols).runs() {
		source.Row(run.lane, run.offset, run.values)
		if shape.Type.IsSingle() {
			raw = encodeSingles(raw, run.values)
		} else {
			raw = encodeValues(raw, run.values)
		}
		if _, err := out.Write(raw); err != nil {
			return err
		}
	}
	return nil
}

// encodeValues returns the little-endian bytes of values, in raw's storage if they fit.
func encodeValues(raw []byte, values []float64) []byte {
	raw = slices.Grow(raw[:0], 8*len(values))[:8*len(values)]
	for k, value := range values {
		binary.LittleEndian.PutUint64(raw[8*k:], math.Float64bits(value))
	}
	return raw
}

// encodeSingles is encodeValues for values that float32 holds.
func encodeSingles(raw []byte, values []float64) []byte {
	raw = raw[:0]
	for _, value := range values {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(float32(value)))
	}
	return raw
}

func writeNpyIndices(out io.Writer, values []int) error {
	if err := writeNpyHeader(out, "<i8", Shape{Rows: len(values), Cols: 1, Vector: true}); err != nil {
		return err
	}
	_, err := out.Write(encodeIndices(values))
	return err
}

func encodeIndices(values []int) []byte {
	raw := make([]byte, 0, 8*len(values))
	for _, value := range values {
		raw = binary.LittleEndian.AppendUint64(raw, uint64(value))
	}
	return raw
}
