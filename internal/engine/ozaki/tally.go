package ozaki

// SparseFill is the least ratio of a sparse slice's entries to those that need storing.
const SparseFill = 8

// IsSparse reports whether a slice is sparse.
func IsSparse[T int | int64](stored, entries T) bool { return stored*SparseFill <= entries }

// Tally counts the slices of some lines of one length.
type Tally struct {
	Lines, Unsliced int64
	// For each slice: the lines that have it, their entries, and the nonzero ones.
	Having, Entries, Nonzeros [MaxSlices]int64
}

func (t *Tally) addLine(l *line, length int, nonzeros *[MaxSlices]int) {
	t.Lines++
	if l.unsliced {
		t.Unsliced++
	}
	for s := range l.slices {
		t.Having[s]++
		t.Entries[s] += int64(length)
		t.Nonzeros[s] += int64(nonzeros[s])
	}
}

// Add takes in the tally of other lines.
func (t *Tally) Add(other Tally) {
	t.Lines += other.Lines
	t.Unsliced += other.Unsliced
	for s := range MaxSlices {
		t.Having[s] += other.Having[s]
		t.Entries[s] += other.Entries[s]
		t.Nonzeros[s] += other.Nonzeros[s]
	}
}

// slices returns the slices of all the lines together.
func (t Tally) slices() (total int) {
	for _, lines := range t.Having {
		total += int(lines)
	}
	return total
}

// deepest returns the most slices in a line.
func (t Tally) deepest() (slices int) {
	for slices < MaxSlices && t.Having[slices] > 0 {
		slices++
	}
	return slices
}

func (t Tally) sparseSlices() (count int) {
	for s := range t.deepest() {
		if IsSparse(t.Nonzeros[s], t.Entries[s]) {
			count++
		}
	}
	return count
}
