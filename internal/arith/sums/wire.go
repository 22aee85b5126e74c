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
		b = AppendFrame(b, part)
	}
	return closeFrame(b, start)
}

// MergeWire adds the sum that wire starts with.
func (e Exact[T]) MergeWire(wire []byte) {
	wire = wire[frameHeader:]
	for _, part := range e.parts() {
		wire = ReadFrame(&e.fromRe, wire)
		part.Merge(&e.fromRe)
		e.fromRe.Reset()
	}
}

// AppendFrame appends the frame of one part.
func AppendFrame(b []byte, part *accum.Accumulator) []byte {
	longer, _ := part.AppendBinary(append(b, 0, 0)) // It cannot fail.
	return closeFrame(longer, len(b))
}

// ReadFrame sets a part to the first of some frames, and returns the others.
func ReadFrame(part *accum.Accumulator, frames []byte) (rest []byte) {
	end := WireLength(frames)
	if err := part.UnmarshalBinary(frames[frameHeader:end]); err != nil {
		panic(err) // The message is damaged.
	}
	return frames[end:]
}

var zeroFrame = string(AppendFrame(nil, new(accum.Accumulator)))

// IsZeroFrame reports whether a frame is that of an exact zero.
func IsZeroFrame(frame []byte) bool { return string(frame) == zeroFrame }
