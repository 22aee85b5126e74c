// Package agree turns what one rank knows into what all know, so that they can
// fail together and in step. Its functions are collective.
package agree

import (
	"fmt"
	"strings"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/collective"
)

// Error is a failure that every rank meets at the same point, with the same text.
type Error string

func (e Error) Error() string { return string(e) }

// On returns if err is nil on all ranks. Otherwise they all unwind, by
// [abort.Fail], with the [Error] of the lowest rank that has one.
func On(g *collective.Group, err error) {
	if message, found := lowest(g, fmt.Sprint(err), err != nil); found {
		abort.Fail(Error(message))
	}
}

// First returns on every rank the message of the lowest rank whose message is not empty.
func First(g *collective.Group, message string) (first string, found bool) {
	return lowest(g, message, message != "")
}

// lowest names the rank in its message, unless that is rank 0.
func lowest(g *collective.Group, message string, has bool) (first string, found bool) {
	rank := g.Size()
	if has {
		rank = g.Rank()
	}
	rank = collective.Min(g, rank)
	if rank == g.Size() {
		return "", false
	}
	first = Text(g, message, rank)
	if rank > 0 {
		first = fmt.Sprintf("rank %d: %s", rank, first)
	}
	return first, true
}

// Text returns root's text on every rank.
func Text(g *collective.Group, text string, root int) string {
	length := []int{len(text)}
	collective.Broadcast(g, length, root)
	bytes := make([]byte, length[0])
	copy(bytes, text)
	collective.Broadcast(g, bytes, root)
	return string(bytes)
}

// Same fails as On does unless every rank states the same facts as rank 0.
func Same(g *collective.Group, facts []string) {
	const separator, end = "\x00", "nothing more"
	joined := strings.Join(facts, separator) + separator + end
	mine, theirs := strings.Split(joined, separator), strings.Split(Text(g, joined, 0), separator)
	var err error
	for k := 0; err == nil && k < min(len(mine), len(theirs)); k++ {
		if mine[k] != theirs[k] {
			err = fmt.Errorf("started with %s, but rank 0 with %s", mine[k], theirs[k])
		}
	}
	On(g, err)
}
