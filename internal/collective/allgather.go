package collective

import (
	"encoding/binary"
	"errors"

	"github.com/idem/idem/internal/base/abort"
)

// A record is a payload's length in headerSize bytes, and then the payload,
// padded to the alignment.
const headerSize = 8

var errBadRecord = errors.New("collective: AllGather received a message from another operation")

type gatherScratch struct {
	records []byte
	result  table
}

// AllGather returns every rank's mine, by rank. Lengths may differ. The result
// is valid until g's next AllGather, to which a part of it may be passed. In a
// group of one it aliases mine.
func AllGather[T Word](g *Group, mine []T) [][]T {
	result := rows[T](&g.gather.result, g.size)
	if g.size == 1 {
		result[0] = mine
		return result
	}
	records := g.gatherRecords(Bytes(mine))
	for i := range g.size {
		var payload []byte
		payload, records = cutRecord(records)
		result[g.neighbor(i)] = words[T](payload)
	}
	return result
}

// gatherRecords is Bruck's algorithm, in ⌈log₂ P⌉ steps: a rank holds the
// records of the ranks from itself onward, and each step doubles their number.
func (g *Group) gatherRecords(mine []byte) []byte {
	records := extend(g.gather.records[:0], headerSize+alignUp(len(mine)))
	copy(records[headerSize:], mine)
	binary.LittleEndian.PutUint64(records, uint64(len(mine)))

	for held := 1; held < g.size; held *= 2 {
		send := records
		if missing := g.size - held; missing < held {
			send = firstRecords(records, missing)
		}
		end := len(records)
		spare := records[end:]
		got := g.sendRecv(send, g.neighbor(-held), spare, g.neighbor(held))
		records = extend(records, len(got))
		if len(got) > cap(spare) {
			copy(records[end:], got)
		}
	}
	g.gather.records = records
	return records
}

func firstRecords(records []byte, n int) []byte {
	rest := records
	for range n {
		_, rest = cutRecord(rest)
	}
	return records[:len(records)-len(rest)]
}

func cutRecord(records []byte) (payload, rest []byte) {
	if len(records) < headerSize || len(records)%alignment != 0 {
		abort.Fail(errBadRecord)
	}
	length, body := binary.LittleEndian.Uint64(records), records[headerSize:]
	if length > uint64(len(body)) {
		abort.Fail(errBadRecord)
	}
	return body[:length], body[alignUp(int(length)):]
}
