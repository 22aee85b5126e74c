package p2p

import (
	"fmt"

	"github.com/idem/idem/internal/collective"
)

const (
	tag = 0x1de3 // arbitrary, and below the least limit that MPI allows

	// maxPayload keeps a packet far below gob's limit, and gob's copies small.
	maxPayload = 1 << 20
)

// letter is a message on a channel.
type letter struct {
	channel string
	message []byte
}

// packet is a piece of a letter, as the transport carries it.
type packet struct {
	Channel   string
	Remaining int // of the message's bytes, from this payload on
	Payload   []byte
}

// wire carries whole letters to and from one peer, with blocking calls.
type wire struct {
	transport Transport
	peer      int
}

func (w wire) write(l letter) error {
	for rest := l.message; ; {
		n := min(len(rest), maxPayload)
		if err := w.transport.Send(packet{l.channel, len(rest), rest[:n]}, w.peer, tag); err != nil {
			return fmt.Errorf("p2p: sending to rank %d of the transport: %w", w.peer, err)
		}
		rest = rest[n:]
		if len(rest) == 0 {
			return nil
		}
	}
}

// read returns a letter in new, aligned storage.
func (w wire) read() (letter, error) {
	p, err := w.readPacket()
	if err != nil {
		return letter{}, err
	}
	l := letter{p.Channel, collective.AlignedBytes(p.Remaining)}
	for filled := copy(l.message, p.Payload); filled < len(l.message); filled += copy(l.message[filled:], p.Payload) {
		p, err = w.readPacket()
		if err != nil {
			return letter{}, err
		}
	}
	return l, nil
}

func (w wire) readPacket() (packet, error) {
	var p packet
	if err := w.transport.Receive(&p, w.peer, tag); err != nil {
		return p, fmt.Errorf("p2p: receiving from rank %d of the transport: %w", w.peer, err)
	}
	return p, nil
}
