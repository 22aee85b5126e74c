package safefile

import (
	"errors"
	"fmt"
	"io/fs"
)

// OnLine marks err as a fault on one line of a text file, for [Locate].
func OnLine(line int, err error) error { return lineError{line, err} }

type lineError struct {
	line int
	error
}

// Locate puts the path, and the line where there is one, in front of err.
func Locate(path string, err error) error {
	if err == nil {
		return nil
	}
	if onLine, ok := errors.AsType[lineError](err); ok {
		return fmt.Errorf("%s:%d: %w", path, onLine.line, onLine.error)
	}
	if system, ok := err.(*fs.PathError); ok {
		err = system.Err // its own path may be that of a temporary file
	}
	return fmt.Errorf("%s: %w", path, err)
}
