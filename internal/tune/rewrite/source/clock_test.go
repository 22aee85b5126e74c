package source_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/idem/idem/internal/tune/rewrite"
)

func TestClocksAreNeverLowered(t *testing.T) {
	for name, text := range map[string]string{
		"p.f90": `program p
  implicit none
  real(8) :: t0, t1, time, x
  t0 = now()
  time = 2
  x = time * 3
  call stamp(t1)
  print *, x, t1 - t0
contains
  function now() result(r)
    real(8) :: r
    integer :: ticks
    call system_clock(ticks)
    r = ticks / 1d3
  end function
  subroutine stamp(at)
    real(8), intent(out) :: at
    at = mpi_wtime()
  end subroutine
end program
`,
		"p.go": `package p
import clock "time"
func now() (r float64) { ticks := clock.Now().UnixNano(); return float64(ticks) / 1e9 }
func since(at float64) { println(now() - at) }
func p() {
	t0, time := now(), 2.0
	x := time * 3
	var t1 = t0
	since(t1)
	println(x)
}
`} {
		path := filepath.Join(t.TempDir(), name)
		must(t, os.WriteFile(path, []byte(text), 0o666))
		for _, v := range load(t, path).Graph().Variables {
			if isClock := slices.Contains([]string{"t0", "t1", "r", "at"}, v.Name); isClock != (v.Fixed == rewrite.HoldsTime) {
				t.Errorf("in %s, %s is fixed because %q", name, v.Name, v.Fixed)
			}
		}
	}
}

func TestATimeGoesBackOnlyToItsCaller(t *testing.T) {
	const text = `real(8) start, late, longest, mass, total, heaviest
call cpu_time(start)
call add(start, late)
call add(mass, total)
longest = most(late)
heaviest = most(total)
contains
subroutine add(x, y)
  real(8) x, y
  y = y + x
end
real(8) function most(z)
  real(8) z
  most = abs(z)
end
end
`
	for _, v := range loadText(t, nil, "p.f90", text).Graph().Variables {
		if isTime := !slices.Contains([]string{"mass", "total", "heaviest"}, v.Name); isTime != (v.Fixed == rewrite.HoldsTime) {
			t.Errorf("%s is fixed because %q", v.Name, v.Fixed)
		}
	}
}
