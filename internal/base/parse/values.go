package parse

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Whole reads a whole number from least to most.
func Whole(text string, least, most int) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("want a whole number from %d to %d, not %.40q", least, most, text)
	}
	return n, nil
}

// Between reads a [Real] from least to most.
func Between(text string, least, most float64) (float64, error) {
	x, err := Real([]byte(text))
	if err == nil && !(least <= x && x <= most) {
		return 0, fmt.Errorf("want a number from %.3g to %.3g, not %.40q", least, most, text)
	}
	return x, err
}

// Duration reads a time above 0, with its unit.
func Duration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("want a time such as 90s, 10m or 1h, not %.40q", text)
	}
	return d, nil
}

// Grid reads the rows and columns of a grid of ranks, as in 2x3.
func Grid(text string, mostRanks int) (rows, cols int, err error) {
	first, second, _ := strings.Cut(strings.NewReplacer("×", "x", "X", "x").Replace(text), "x")
	rows, err = Whole(first, 1, mostRanks)
	if err == nil {
		cols, err = Whole(second, 1, mostRanks/rows)
	}
	if err != nil {
		return 0, 0, fmt.Errorf("want rows by columns, as in 2x3, of at most %d ranks, not %.40q", mostRanks, text)
	}
	return rows, cols, nil
}
