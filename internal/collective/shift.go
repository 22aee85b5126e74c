package collective

import (
	"fmt"

	"github.com/idem/idem/internal/base/abort"
)

// Shift sends to the rank at an offset round the ring, 0 < |offset| < size, and fills
// recv, which does not overlap send, from the rank as far behind.
func Shift[T Word](g *Group, send, recv []T, offset int) {
	room := Bytes(recv)
	if got := g.sendRecv(Bytes(send), g.neighbor(offset), room, g.neighbor(-offset)); len(got) != len(room) {
		abort.Fail(fmt.Errorf("collective: Shift of %d bytes into a buffer of %d", len(got), len(room)))
	}
}
