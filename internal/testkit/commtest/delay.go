package commtest

import (
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/idem/idem/comm"
)

// WithDelays returns c with a random pause before each call that communicates,
// so that ranks meet in unusual orders. The pauses are a function of the seed
// and c's rank, and carry over to the Comms split from the result.
func WithDelays(c comm.Comm, seed uint64) comm.Comm {
	return delayed{c, rand.New(rand.NewPCG(seed, uint64(c.Rank())))}
}

type delayed struct {
	comm.Comm
	random *rand.Rand
}

func (d delayed) SendRecv(send []byte, to int, recv []byte, from int) ([]byte, error) {
	pause(d.random)
	return d.Comm.SendRecv(send, to, recv, from)
}

func (d delayed) StartBroadcast(buf []byte, root int) (comm.Request, error) {
	pause(d.random)
	request, err := d.Comm.StartBroadcast(buf, root)
	if err != nil {
		return nil, err
	}
	return delayedRequest{request, d.random}, nil
}

func (d delayed) Split(color, key int) (comm.Comm, error) {
	pause(d.random)
	part, err := d.Comm.Split(color, key)
	if err != nil {
		return nil, err
	}
	return delayed{part, d.random}, nil
}

type delayedRequest struct {
	comm.Request
	random *rand.Rand
}

func (d delayedRequest) Wait() error {
	pause(d.random)
	return d.Request.Wait()
}

// pause mostly yields and seldom sleeps, since a sleep may last a millisecond
// however little is asked.
func pause(random *rand.Rand) {
	if random.IntN(16) == 0 {
		time.Sleep(time.Duration(1+random.IntN(300)) * time.Microsecond)
		return
	}
	for range random.IntN(4) {
		runtime.Gosched()
	}
}
