package search

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

const (
	logFormat  = "idem-search-log"
	logVersion = 1
)

// A Key says what an entry measures.
type Key struct {
	Problem   string `json:"problem"`
	Phase     string `json:"phase,omitempty"`
	Candidate string `json:"candidate,omitempty"`
}

// An Entry is a line of the log.
type Entry struct {
	Key
	Measurement
	// Note is for measurements of the caller's own.
	Note string `json:"note,omitempty"`
	// Spent is the seconds since the entry before.
	Spent float64 `json:"spent"`
}

type logHeader struct {
	Format   string `json:"format"`
	Version  int    `json:"version"`
	Identity string `json:"identity"`
}

var finished = Key{Problem: "finished"}

// A Log holds a search's measurements, one JSON object a line. A search is a function of
// its measurements and of the log's clock, so one that is given them again takes the same
// steps, and goes on from where it was killed. The zero Log keeps only the clock.
type Log struct {
	file    *os.File
	pending []Entry // not yet recalled
	ends    []int64 // of their lines
	end     int64   // of the last line that counts
	spent   float64
	since   time.Time
}

// OpenLog opens or creates a log. It keeps the entries of an unfinished search with the same
// identity, which should cover all that steers the search.
func OpenLog(path, identity string) (*Log, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	l := &Log{file: file, since: time.Now()}
	if err := l.read(logHeader{logFormat, logVersion, identity}); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return l, nil
}

func (l *Log) read(want logHeader) error {
	if isTaken(l.file) {
		return errors.New("another search is using this log")
	}
	var header logHeader
	lines := bufio.NewReader(l.file)
	line, err := lines.ReadBytes('\n')
	if err != nil && err != io.EOF {
		return err
	}
	_ = json.Unmarshal(line, &header) // Its fields tell.
	if header.Format != logFormat && len(bytes.TrimSpace(line)) > 0 {
		return errors.New("this is not the log of a search, so it will not be replaced")
	}
	if header != want || err != nil {
		return l.write(want)
	}
	l.end = int64(len(line))
	// A kill may have cut the last line. Nothing counts after a bad one.
	for end := l.end; ; {
		var e Entry
		line, err = lines.ReadBytes('\n')
		if err != nil || json.Unmarshal(line, &e) != nil || !e.isSound() {
			return nil
		}
		if e.Key == finished {
			l.pending, l.ends = nil, nil
			return nil
		}
		end += int64(len(line))
		l.pending, l.ends = append(l.pending, e), append(l.ends, end)
	}
}

func (e *Entry) isSound() bool {
	return e.Spent >= 0 && e.Joules >= 0 && (e.Seconds > 0 || e.Failure != "" || e.Note != "" || e.Key == finished)
}

// write puts a line after the last that counts, in place of any others.
func (l *Log) write(value any) error {
	line, err := json.Marshal(value)
	if err != nil || l.file == nil {
		return err
	}
	if err := l.file.Truncate(l.end); err != nil {
		return err
	}
	written, err := l.file.WriteAt(append(line, '\n'), l.end)
	l.end += int64(written)
	return err
}

// Pending returns the number of entries that wait to be recalled.
func (l *Log) Pending() int { return len(l.pending) }

// Recall returns the next entry of the earlier search, if it has this key.
func (l *Log) Recall(key Key) (e Entry, found bool) {
	if len(l.pending) == 0 || l.pending[0].Key != key {
		return e, false
	}
	e, l.end = l.pending[0], l.ends[0]
	l.pending, l.ends = l.pending[1:], l.ends[1:]
	l.spent, l.since = l.spent+e.Spent, time.Now()
	return e, true
}

// Append adds an entry, sets its Spent, and drops any that were not recalled.
func (l *Log) Append(e Entry) error {
	now := time.Now()
	e.Spent = e.Wall
	if !l.since.IsZero() {
		e.Spent = now.Sub(l.since).Seconds()
	}
	l.pending, l.ends, l.spent, l.since = nil, nil, l.spent+e.Spent, now
	return l.write(e)
}

// Spent is the clock: the seconds of all entries so far, recalled ones included.
func (l *Log) Spent() float64 { return l.spent }

// Finish marks the search as done, so that the next one measures afresh.
func (l *Log) Finish() error { return l.Append(Entry{Key: finished}) }

// Close releases the file.
func (l *Log) Close() error { return l.file.Close() }
