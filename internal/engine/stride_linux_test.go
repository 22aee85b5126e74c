//go:build amd64 || arm64

package engine_test

import (
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/testkit/oracle"
)

// spread returns a copy of m whose rows lie 2^30 elements apart. Only the pages that hold entries are ever touched.
func spread(t *testing.T, m matrix) matrix {
	const stride = 1 << 30
	elements := (m.Rows-1)*stride + m.Cols
	region, err := unix.Mmap(-1, 0, 8*elements, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		t.Skipf("cannot map %d GiB of addresses: %v", elements>>27, err)
	}
	t.Cleanup(func() {
		if err := unix.Munmap(region); err != nil {
			t.Error(err)
		}
	})
	_ = unix.Madvise(region, unix.MADV_NOHUGEPAGE) // It only saves memory.
	sparse := view.RowMajor(unsafe.Slice((*float64)(unsafe.Pointer(&region[0])), elements), m.Rows, m.Cols, stride)
	for i := range m.Rows {
		copy(sparse.Row(i), oracle.Clone(m.RowRange(i, i+1)).Data)
	}
	return sparse
}

func TestStridesBeyond32Bits(t *testing.T) {
	eachArithmetic(t, methods, func(t *testing.T, engines []namedEngine) {
		for _, p := range []problem{
			repeatedDot("1 + 2 + 3", 1, 1, []float64{1, 2, 3}, []float64{1}),
			newProblem(oracle.Normal, shape{9, 25, 9}, 1, 0),
			newProblem(oracle.Normal, shape{9, 1, 9}, 1, 0),
			newProblem(oracle.Normal, shape{1, 9, 9}, 1, 0),
		} {
			want := p.want(engines[0].Arithmetic())
			for _, operands := range [][3]matrix{
				{spread(t, p.a), spread(t, p.b), spread(t, p.c)},
				{spread(t, p.a.T()).T(), spread(t, p.b.T()).T(), spread(t, p.c)},
			} {
				for _, e := range engines {
					c := operands[2]
					c.Clear()
					e.Multiply(1, operands[0], operands[1], 0, c)
					if err := oracle.Diff(c, want); err != nil {
						t.Fatalf("%v; %s: %v", p, e.name, err)
					}
				}
			}
		}
	})
}
