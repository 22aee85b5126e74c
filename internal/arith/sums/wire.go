package sums

import (
	"encoding/binary"

	"github.com/idem/idem/accum"
	"github.com/idem/idem/internal/arith/scalar"
)

// On the wire a sum is a frame that holds a frame for each part. A frame starts with its own length.
const frameHeader = 2

// WireLength returns the length of the encoded sum that wire starts with.
func WireLength(wire []byte) int { return int(binary.LittleEndian.Uint16(wire)) }

func closeFrame(b []byte, start int) []byte {
	binary.LittleEndian.PutUint16(b[start:], uint16(len(b)-start))
	return b
}

func (e Exact[T]) parts() []*accum.Accumulator {
	return []*accum.Accumulator{&e.re, &e.im}[:scalar.Width[T]()]
}

// AppendWire appends the encoding of a sum that has not been scaled.
func (e Exact[T]) AppendWire(b []byte) []byte {
	start := len(b)
	b = append(b, 0, 0)
	for _, part := range e.parts() {
		longer, err := part.AppendBinary(append(b, 0, 0))
		if err != nil {
			panic(err)
		}
		b = closeFrame(longer, len(b))
	}
	return closeFrame(b, start)
}

// MergeWire adds the sum that wire starts with.
func (e Exact[T]) MergeWire(wire []byte) {
	wire = wire[frameHeader:]
	for _, part := range e.parts() {
		end := WireLength(wire)
		if err := e.fromRe.UnmarshalBinary(wire[frameHeader:end]); err != nil {
			panic(err) // The message is damaged.
		}
		part.Merge(&e.fromRe)
		e.fromRe.Reset()
		wire = wire[end:]
	}
}
