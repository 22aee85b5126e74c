package commtest

import (
	"fmt"
	"math"
	"strings"

	"github.com/idem/idem/comm"
	"github.com/idem/idem/internal/base/abort"
)

// Misuse makes calls that break the contract, on every rank of c, and returns an
// error unless the transport refuses each and names the cause.
func Misuse(c comm.Comm) (err error) {
	defer abort.Catch(&err)
	refused := func(complaint string, err error) {
		require(err != nil && strings.Contains(err.Error(), complaint), fmt.Sprintf("got error %v, want %q", err, complaint))
	}
	refused("names itself", errorOf(c.SendRecv(nil, c.Rank(), nil, comm.NoRank)))
	refused("no rank -2", errorOf(c.SendRecv(nil, comm.NoRank, nil, -2)))
	refused("no rank -1", errorOf(c.StartBroadcast(nil, comm.NoRank)))
	refused(fmt.Sprint("no rank ", c.Size()), errorOf(c.StartBroadcast(nil, c.Size())))
	refused("negative color", errorOf(c.Split(-1, 0)))
	refused("does not fit in an int32", errorOf(c.Split(0, math.MaxInt)))

	part := must(c.Split(0, 0))
	request := must(part.StartBroadcast(nil, 0))
	succeed(request.Wait())
	refused("second Wait", request.Wait())

	request = must(part.StartBroadcast(make([]byte, 3+min(c.Rank(), 1)), 0))
	if c.Rank() == 0 {
		succeed(request.Wait())
	} else {
		refused("broadcast of 3 bytes into a buffer of 4", request.Wait())
	}

	succeed(part.Free())
	refused("after Free", part.Free())
	refused("after Free", errorOf(part.SendRecv(nil, comm.NoRank, nil, comm.NoRank)))
	refused("after Free", errorOf(part.StartBroadcast(nil, 0)))
	refused("after Free", errorOf(part.Split(0, 0)))
	return nil
}

func errorOf[T any](_ T, err error) error { return err }
