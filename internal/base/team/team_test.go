package team

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestEachTaskRunsOnceOnAFreeWorker(t *testing.T) {
	for _, size := range []int{0, 1, 3} {
		team := New(size)
		busy := make([]atomic.Bool, team.Size())
		for round := range 2000 {
			if round%200 == 0 {
				time.Sleep(patience) // Some loops start just as the helpers leave.
			}
			runs := make([]int, round%9)
			team.For(len(runs), func(worker, task int) {
				if busy[worker].Swap(true) {
					t.Errorf("size %d: two goroutines are worker %d", size, worker)
				}
				runs[task]++
				busy[worker].Store(false)
			})
			if slices.ContainsFunc(runs, func(n int) bool { return n != 1 }) {
				t.Fatalf("size %d: the tasks ran %v times", size, runs)
			}
		}
	}
}

func TestHelpersWorkAlongsideLeadAndThenExit(t *testing.T) {
	team, workers := New(2), make(chan int, 1)
	team.ForAlongside(func() {
		select {
		case worker := <-workers:
			if worker != 1 {
				t.Errorf("the helper is worker %d", worker)
			}
		case <-time.After(time.Minute):
			t.Error("no task ran during lead")
		}
	}, 1, func(worker, _ int) { workers <- worker })
	for deadline := time.Now().Add(time.Minute); team.running[1].Load(); time.Sleep(patience) {
		if time.Now().After(deadline) {
			t.Fatal("the idle helper is still running")
		}
	}
}

func TestPanicsResumeInTheCaller(t *testing.T) {
	for _, size := range []int{1, 3} {
		team := New(size)
		var active atomic.Int64
		body := func(_, task int) {
			active.Add(1)
			defer active.Add(-1)
			if task == 5 {
				panic("body")
			}
			time.Sleep(100 * time.Microsecond)
		}
		for want, loop := range map[string]func(){
			"body": func() { team.For(100, body) },
			"lead": func() { team.ForAlongside(func() { panic("lead") }, 5, body) },
		} {
			func() {
				defer func() {
					if cause := recover(); cause != want || active.Load() != 0 {
						t.Errorf("size %d: recovered %v with %d tasks active, want %q and none", size, cause, active.Load(), want)
					}
				}()
				loop()
			}()
		}
	}
}

func TestForRanges(t *testing.T) {
	ends := make([]int, 10)
	New(3).ForRanges(10, 4, func(_, from, to int) { ends[from] = to })
	if want := []int{4, 0, 0, 0, 8, 0, 0, 0, 10, 0}; !slices.Equal(ends, want) {
		t.Errorf("the ranges end at %v, want %v", ends, want)
	}
}
