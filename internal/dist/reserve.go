package dist

import (
	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/base/host"
	"github.com/idem/idem/internal/collective/agree"
)

// Reserve fails on all ranks, with a [host.Shortage], unless each has room for its bytes. A failed allocation would end the program.
func Reserve(g Grid, what string, bytes float64) {
	const worthChecking = 64 << 20
	var shortage string
	if bytes >= worthChecking {
		if err := host.Check(what, bytes); err != nil {
			shortage = err.Error()
		}
	}
	message, found := agree.First(g.All, shortage)
	if found {
		abort.Fail(host.Shortage(message))
	}
}
