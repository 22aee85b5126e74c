package ozaki

// A Selector predicts the fastest variant, which is never Auto. Goroutines may call it at once.
type Selector interface{ Select(Features) Variant }

// A Choice is what Auto stands for in one product.
type Choice struct {
	Variant Variant
	// Transposed holds if B is the sparser operand, so that the choice is made for Bᵀ·Aᵀ.
	Transposed bool
	// Narrow holds if the other operand has too few slices to repay compressing any. No selector is then asked.
	Narrow bool
	// Features are those of the product for which the choice is made.
	Features Features
}

// Choose returns the choice that Multiply makes for a·b when it drops nothing. It does not use Plain.
func (e Engine) Choose(a, b matrix) Choice {
	space := takeWorkspace(e.Team.Size())
	defer space.release()
	left, right := e.survey(space, a, 0), e.survey(space, b.T(), 0)
	c := e.choose(space, left, right)
	if c.Transposed {
		left, right = right, left
	}
	c.Features = e.features(space, left, right)
	return c
}

// choose leaves out the features, which take a pass over an operand.
func (e Engine) choose(space *workspace, a, b *operand) Choice {
	c := Choice{Variant: Batched, Transposed: b.isSparserThan(a)}
	if c.Transposed {
		a, b = b, a
	}
	switch c.Narrow = b.tally.slices() < blockWidth; {
	case c.Narrow:
	case e.Selector != nil:
		c.Variant = e.Selector.Select(e.features(space, a, b))
	default:
		c.Variant = Rule(a.tally.sparseSlices())
	}
	return c
}

// GPURule is the choice on a GPU without a selector. It batches the dense slices.
const GPURule = GPUSpMM

// Rule is the choice without a selector.
func Rule(sparseSlices int) Variant {
	if sparseSlices > 0 {
		return CRSBlocked
	}
	return Batched
}

func (e Engine) features(space *workspace, a, b *operand) Features {
	census := e.census(space, a, b)
	return census.Features(a.values.Cols)
}

// isSparserThan asks for a margin, since a transposed C is slower to finish.
func (o *operand) isSparserThan(other *operand) bool {
	return o.tally.weight() < 0.9*other.tally.weight()
}
