package ozaki

// tile is the entries of C where a panel of rows meets a panel of columns. The
// workspace's products have a row for each row of a's stack, and a column for each of b's.
type tile struct {
	Engine
	*workspace
	strategy
	alpha, beta float64
	c           matrix
	depth       int // the terms in each sum
	kept        int // as Accuracy.SlicesFor returns
	a, b        *panel
}

// partners returns how many slices of b are multiplied by slice s of a.
func (t *tile) partners(s int) int {
	if t.kept == 0 {
		return t.b.slices
	}
	return min(t.b.slices, t.kept-s)
}

// width returns the columns of the products that slice s of a takes.
func (t *tile) width(s int) int { return t.b.starts[t.partners(s)] }

// multiply forms the products of slices. They are integers of at most 2^53 throughout,
// so no order of summation rounds.
func (t *tile) multiply() {
	beta := 0.0
	for from := 0; from < t.depth; from += stretch {
		to := min(from+stretch, t.depth)
		if t.a.height() > 0 && t.b.height() > 0 {
			t.addStretch(t.cut(t.a, from, to, t.left), t.cut(t.b, from, to, t.right).digits, beta)
		}
		t.Progress(len(t.a.byPlace) * len(t.b.byPlace) * (to - from))
		beta = 1
	}
}

// addStretch adds some terms to beta times the products. The rows of vectors are b's stack.
func (t *tile) addStretch(a stack, vectors matrix, beta float64) {
	plain := func(top, bottom, left, right int) {
		t.Plain(a.digits.RowRange(top, bottom), vectors.RowRange(left, right).T(), beta, t.products.Sub(top, left, bottom-top, right-left))
	}
	var pending int // the first row of dense slices that wait to be multiplied together
	var blocks []matrix
	for s := range t.a.slices {
		top, bottom := t.a.starts[s], t.a.starts[s+1]
		switch {
		case t.schedule == byPairs:
			for u := range t.partners(s) {
				plain(top, bottom, t.b.starts[u], t.b.starts[u+1])
			}
		case t.sparse.compress(t.Team, t.format, a.digits.RowRange(top, bottom), a.nonzeros[top:bottom]):
			if pending < top {
				plain(pending, top, 0, t.width(s-1))
			}
			if blocks == nil {
				blocks = t.arrangeVectors(vectors)
			}
			t.addSparse(blocks, beta, t.products.Sub(top, 0, bottom-top, t.width(s)))
			pending = bottom
		case s+1 == t.a.slices || t.width(s+1) != t.width(s):
			plain(pending, bottom, 0, t.width(s))
			pending = bottom
		}
	}
}
