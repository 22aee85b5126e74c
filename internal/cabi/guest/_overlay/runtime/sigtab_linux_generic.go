package runtime

// Go neither handles nor unblocks a signal that has no flags. glibc's own two, for cancellation and
// setuid, must reach every thread, on its signal stack.
var sigtable = [_NSIG]sigTabT{
	32: {_SigSetStack | _SigUnblock, "SIGCANCEL"},
	33: {_SigSetStack | _SigUnblock, "SIGSETXID"},
}
