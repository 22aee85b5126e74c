// Package safefile reads small files within a limit, and writes files by rename, so that a failure loses nothing.
package safefile

import (
	"bufio"
	"fmt"
	"io"
	"os"
)

// ReadSmall returns the contents of a file of at most so many bytes.
func ReadSmall(path string, most int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Locate(path, err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, int64(most)+1))
	if len(text) > most {
		err = fmt.Errorf("such a file may hold at most %d KiB", most>>10)
	}
	return text, Locate(path, err)
}

// Replace writes a whole file. What is at path stays until all is written.
func Replace(path string, encode func(io.Writer) error) error {
	file, err := NewReplacement(path)
	if err != nil {
		return Locate(path, err)
	}
	defer file.Discard()
	if err := file.Fill(encode); err != nil {
		return Locate(path, err)
	}
	return Locate(path, file.Commit())
}

// Fill writes the file's contents, and waits until they are on the disk.
func (r *Replacement) Fill(encode func(io.Writer) error) error {
	const bufferSize = 1 << 16
	out := bufio.NewWriterSize(r.File, bufferSize)
	if err := encode(out); err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return r.Sync()
}
