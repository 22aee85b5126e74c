package runtime

import "internal/runtime/atomic"

// This poller has the functions that netpoll.go asks of each system, and no descriptor, which the host
// might close or reuse. The libraries wait for no file, so it only sleeps until the next timer.

var netpollWoken uint32

func netpollinit() {}

func netpollIsPollDescriptor(uintptr) bool { return false }

func netpollopen(uintptr, *pollDesc) int32 {
	const notPollable = 1 // EPERM, as epoll says of a plain file
	return notPollable
}

func netpollclose(uintptr) int32 { return 0 }

func netpollarm(*pollDesc, int) {}

func netpollBreak() {
	atomic.Store(&netpollWoken, 1)
	futexwakeup(&netpollWoken, 1)
}

func netpoll(delay int64) (gList, int32) {
	if delay != 0 {
		futexsleep(&netpollWoken, 0, delay)
		atomic.Store(&netpollWoken, 0)
	}
	return gList{}, 0
}
