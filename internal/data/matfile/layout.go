package matfile

import "iter"

// A layout is the order in which a dense file holds its entries: in lanes,
// which are its rows or its columns.
type layout struct {
	lanes, length int
	start         func(lane int) int // the offset of a lane's first stored entry
}

// A run is a stretch of consecutive entries of one lane.
type run struct {
	lane, offset int
	values       []float64
}

func wholeLanes(lanes, length int) layout {
	return layout{lanes, length, func(int) int { return 0 }}
}

// runs cuts the lanes into runs, in file order. All runs share one buffer.
func (l layout) runs() iter.Seq[run] {
	return func(yield func(run) bool) {
		if l.length == 0 {
			return // there may be 10^18 empty lanes
		}
		buffer := make([]float64, min(l.length, maxRun))
		for lane := range l.lanes {
			for offset := l.start(lane); offset < l.length; offset += maxRun {
				if !yield(run{lane, offset, buffer[:min(l.length-offset, maxRun)]}) {
					return
				}
			}
		}
	}
}
