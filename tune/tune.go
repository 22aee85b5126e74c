// Package tune is idem's auto-tuner. [Node] finds the fastest settings of idem for this machine, and
// changes no result. [Program] finds the fastest version of your own program that keeps to a tolerance,
// among candidates with lower precision or other loops. [Generate] only writes such candidates.
//
// They are the commands idem tune, idem oat tune and idem oat generate, and read the same configs, which
// docs/tuning.md and docs/precision.md describe. A tuning times its candidates, so run one at a time, on an
// idle machine. One whose context is canceled goes on from its log when it is called again.
package tune

import "errors"

// ErrToleranceMissed matches the error of a tuning that has ended, but found nothing that keeps to a
// tolerance in its config. Its files are written, and its result is returned too.
var ErrToleranceMissed = errors.New("a tolerance is missed")

// missed is ErrToleranceMissed in other words.
type missed string

func (m missed) Error() string { return string(m) }

func (missed) Unwrap() error { return ErrToleranceMissed }

func orSilence(listener func(string)) func(string) {
	if listener == nil {
		return func(string) {}
	}
	return listener
}
