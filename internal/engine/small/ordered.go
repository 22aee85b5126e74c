package small

import "github.com/idem/idem/internal/kernel"

// runEntries bounds the entries of C that one call of a kernel computes, since nothing can preempt it.
const runEntries = 1 << 15

// chain is the ordered product of scaleA·A and scaleB·B. C has contiguous rows. It uses p up.
func chain[R kernel.Real](set *kernel.Set, p *kernel.SmallProduct[R], scaleA, scaleB R) {
	movesB := scaleB != 1 || !p.B.ContiguousRows()
	if scaleA == 1 && !movesB {
		for run := 1 + int(runEntries/uint32(p.C.Rows*p.C.Cols)); p.Members > run; p.Skip(run) {
			chainInPlace(set, p, run)
		}
		chainInPlace(set, p, p.Members)
		return
	}
	w := borrow()
	defer w.release()
	for chunk := chunkOf(p.C.Rows, p.C.Cols, p.A.Cols, p.Members); ; p.Skip(chunk) {
		moved, count := *p, min(chunk, p.Members)
		switch {
		case scaleA == 1:
		case moved.A.ContiguousRows():
			moveTo(set, &w.scaled, &moved.A, count, scaleA)
		default:
			moved.A.Transpose()
			moveTo(set, &w.scaled, &moved.A, count, scaleA)
			moved.A.Transpose()
		}
		if movesB {
			moveTo(set, &w.transposed, &moved.B, count, scaleB)
		}
		chainInPlace(set, &moved, count)
		if count == p.Members {
			return
		}
	}
}

func chainInPlace[R kernel.Real](set *kernel.Set, p *kernel.SmallProduct[R], members int) {
	if !kernel.ChainStack(set, p, members) {
		return
	}
	for member := range members {
		c := p.C.Member(member)
		for i := range c.Rows {
			row := c.Row(i)
			for j, x := range row {
				row[j] = kernel.Canonical(x)
			}
		}
	}
}
