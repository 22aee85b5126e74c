package rewrite

// Sentinels finds the variables that a test for equality binds. A value such as -999.9 that marks missing
// data no longer equals itself once one copy of it is rounded. So the operands of the test change together,
// and so do the variables through which one value can reach both.
//
// The zero V stands for the values from elsewhere: input, and constants that single precision does not hold exactly.
type Sentinels[V comparable] struct {
	tests   []Link[V]
	sources map[V][]Link[V] // the copies into each variable
	copied  map[Link[V]]bool
}

// A Link is a copy into A of B's value, or a test of whether they are equal.
type Link[V comparable] struct {
	A, B V
	Position
}

// ExactInSingle reports whether a constant needs no rounding.
func ExactInSingle(x float64) bool { return FitsSingle(x) && float64(float32(x)) == x }

// Copy notes that a variable may be given the very value of some others.
func (s *Sentinels[V]) Copy(to V, from []V, at Position) {
	var elsewhere V
	if s.sources == nil {
		s.sources, s.copied = map[V][]Link[V]{}, map[Link[V]]bool{}
	}
	for _, v := range from {
		link := Link[V]{to, v, at}
		if to != elsewhere && !s.copied[link] {
			s.sources[to], s.copied[link] = append(s.sources[to], link), true
		}
	}
}

// Test notes a test for equality. Each side may have the very value of some variables.
func (s *Sentinels[V]) Test(left, right []V, at Position) {
	for _, a := range left {
		for _, b := range right {
			s.tests = append(s.tests, Link[V]{a, b, at})
		}
	}
}

// upstream returns the variables whose values can reach one, and the copies by which they do.
func (s *Sentinels[V]) upstream(last V) (map[V]bool, []Link[V]) {
	reached := map[V]bool{last: true}
	var copies []Link[V]
	for queue := []V{last}; len(queue) > 0; queue = queue[1:] {
		for _, link := range s.sources[queue[0]] {
			copies = append(copies, link)
			if !reached[link.B] {
				reached[link.B], queue = true, append(queue, link.B)
			}
		}
	}
	return reached, copies
}

// carriers returns the copies by which one value can reach both sides of a test.
func (s *Sentinels[V]) carriers(test Link[V]) []Link[V] {
	left, copies := s.upstream(test.A)
	right, more := s.upstream(test.B)
	copies = append(copies, more...)
	carries, targets := map[V]bool{}, map[V][]V{}
	var queue []V
	for _, link := range copies {
		targets[link.B] = append(targets[link.B], link.A)
		if left[link.B] && right[link.B] && !carries[link.B] {
			carries[link.B], queue = true, append(queue, link.B)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, v := range targets[queue[0]] {
			if !carries[v] {
				carries[v], queue = true, append(queue, v)
			}
		}
	}
	var carriers []Link[V]
	for _, link := range copies {
		if carries[link.B] {
			carriers = append(carriers, link)
		}
	}
	return carriers
}

// Ties returns the pairs of variables that must have one precision, each with the position of a test.
func (s *Sentinels[V]) Ties() []Link[V] {
	ties, _ := s.within(func(Position) bool { return true })
	return ties
}

// InRegion returns the pairs that must change together in a region, and why other variables cannot change in it.
func (s *Sentinels[V]) InRegion(m *Mark) ([]Link[V], map[V]Reason) { return s.within(m.Holds) }

func (s *Sentinels[V]) within(holds func(Position) bool) (ties []Link[V], hazards map[V]Reason) {
	var elsewhere V
	hazards, tied := map[V]Reason{}, map[[2]V]bool{}
	for _, test := range s.tests {
		for _, link := range append(s.carriers(test), test) {
			switch pair := [2]V{link.A, link.B}; {
			case !holds(link.Position):
			case !holds(test.Position):
				why := Reason{test.Position, "the region passes on its value, which is tested for equality outside"}
				hazards[link.A], hazards[link.B] = why, why
			case link.A != elsewhere && link.B != elsewhere && link.A != link.B && !tied[pair]:
				ties, tied[pair] = append(ties, Link[V]{link.A, link.B, test.Position}), true
			}
		}
	}
	return ties, hazards
}
