package safefile

import (
	"errors"
	"io/fs"
	"os"
)

// ErrChanged is the error of an input that was saved again while it was in use.
var ErrChanged = errors.New("the file changed while it was being read")

// SameVersion reports whether two descriptions are of one regular file, with no write between them.
func SameVersion(before, after fs.FileInfo) bool {
	return os.SameFile(before, after) && before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}
