package engine

import "testing"

func TestPoolDropsOnlyWhatStaysIdle(t *testing.T) {
	var p pool[int]
	build := func(threads int) *int { return &threads }
	used, first := p.borrow(2, build)
	unused, second := p.borrow(3, build)
	first.Close()
	first.Close()
	second.Close()
	p.sweep()
	again, first := p.borrow(2, build)
	if other, _ := p.borrow(2, build); again != used || other == used {
		t.Fatal("a closed engine must be lent again, and only once")
	}
	first.Close()
	p.sweep()
	if e, _ := p.borrow(3, build); e == unused {
		t.Error("an engine was kept through two sweeps")
	}
	if e, _ := p.borrow(2, build); e != used {
		t.Error("an engine in use was dropped")
	}
}
