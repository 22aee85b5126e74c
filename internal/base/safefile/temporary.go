package safefile

import (
	"io/fs"
	"os"
	"sync"
)

// temporaries lists the process's unfinished files.
var temporaries = struct {
	sync.Mutex
	open map[*os.File]bool
}{open: map[*os.File]bool{}}

// OpenTemporary opens a file for writing that [Abandon] would remove.
func OpenTemporary(name string, flags int, mode fs.FileMode) (*os.File, error) {
	temporaries.Lock()
	defer temporaries.Unlock()
	file, err := os.OpenFile(name, os.O_WRONLY|flags, mode)
	if err == nil {
		temporaries.open[file] = true
	}
	return file, err
}

// RemoveTemporary closes a file, and removes it unless it was renamed.
func RemoveTemporary(file *os.File) {
	temporaries.Lock()
	defer temporaries.Unlock()
	_ = file.Close()
	_ = os.Remove(file.Name())
	delete(temporaries.open, file)
}

// Abandon removes every unfinished output of a process that is about to exit.
// Calls that would start or finish one block from then on.
func Abandon() {
	temporaries.Lock()
	for file := range temporaries.open {
		_ = os.Remove(file.Name())
	}
}
