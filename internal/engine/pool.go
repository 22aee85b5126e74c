package engine

import (
	"slices"
	"sync"
	"time"
)

// linger is the least time for which a closed engine is kept. A sync.Pool would drop it within
// two garbage collections, and faulting its workspace in again costs a large GEMM up to a tenth.
const linger = 5 * time.Second

// pool keeps the closed engines of one type.
type pool[E any] struct {
	mutex sync.Mutex
	// idle has the latest last. The first stale of them have been idle since the sweep before.
	idle     []loan[E]
	stale    int
	sweeping bool
}

// borrow returns a closed engine, or else builds one.
func (p *pool[E]) borrow(threads int, build func(threads int) *E) (*E, loan[E]) {
	l := loan[E]{home: p, threads: max(threads, 1)}
	l.engine = p.take(l.threads)
	if l.engine == nil {
		l.engine = build(l.threads)
	}
	return l.engine, l
}

func (p *pool[E]) take(threads int) *E {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for i, l := range slices.Backward(p.idle) {
		if l.threads == threads {
			p.idle = slices.Delete(p.idle, i, i+1)
			if i < p.stale {
				p.stale--
			}
			return l.engine
		}
	}
	return nil
}

func (p *pool[E]) put(l loan[E]) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, l)
	if !p.sweeping {
		p.sweeping = true
		time.AfterFunc(linger, p.sweep)
	}
}

// sweep drops the stale engines, and comes again while there are others.
func (p *pool[E]) sweep() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = slices.Delete(p.idle, 0, p.stale)
	p.stale, p.sweeping = len(p.idle), len(p.idle) > 0
	if p.sweeping {
		time.AfterFunc(linger, p.sweep)
	}
}

// loan is part of the copy of a pooled engine that its user holds, so that a late
// second Close cannot hand back what someone else has borrowed.
type loan[E any] struct {
	home    *pool[E]
	threads int
	engine  *E
}

// Close implements Engine.
func (l *loan[E]) Close() {
	if l.home != nil {
		l.home.put(*l)
		l.home = nil
	}
}
