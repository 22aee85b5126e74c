package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/base/parse"
)

var errEmptyName = errors.New("a file name is empty")

// A fileName is a flag that is empty only if absent, so that an unset shell
// variable does not pass for "no file".
type fileName string

func (f *fileName) String() string { return string(*f) }
func (f *fileName) Type() string   { return "file" }

func (f *fileName) Set(text string) error {
	*f = fileName(text)
	if text == "" {
		return errEmptyName
	}
	return nil
}

// A scalar is a flag that reads numbers as matrix files do, and complex ones as Go or Python prints them.
type scalar complex128

func (s *scalar) Type() string { return "number" }

func (s *scalar) String() string {
	if imag(*s) == 0 {
		return strconv.FormatFloat(real(*s), 'g', -1, 64)
	}
	return strconv.FormatComplex(complex128(*s), 'g', -1, 128)
}

func (s *scalar) Set(text string) error {
	re, err := parse.Real([]byte(text))
	*s = scalar(complex(re, 0))
	if err == nil {
		return nil
	}
	z, complexErr := strconv.ParseComplex(strings.NewReplacer("j", "i", "d", "e", " ", "").Replace(strings.ToLower(text)), 128)
	if complexErr != nil {
		return err
	}
	*s = scalar(z)
	return nil
}

// arguments accepts from least to most arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("got %s; usage: %s", count(len(args), "argument", "arguments"), cmd.UseLine())
		}
		if slices.Contains(args, "") {
			return errEmptyName
		}
		return nil
	}
}

// optional returns an argument, or "" if there are fewer.
func optional(args []string, k int) string {
	if k < len(args) {
		return args[k]
	}
	return ""
}

// A choice is a flag that takes one of some words, or its first letter, in any letter case.
type choice struct {
	word  string
	words []string
}

// addChoice gives cmd a choice whose default is the first word.
func addChoice(cmd *cobra.Command, name, usage string, words ...string) *choice {
	c := &choice{words[0], words}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(words, ", "))
	return c
}

func (c *choice) String() string { return c.word }
func (c *choice) Type() string   { return "word" }

func (c *choice) Set(text string) error {
	for _, word := range c.words {
		if strings.EqualFold(text, word) || strings.EqualFold(text, word[:1]) {
			c.word = word
			return nil
		}
	}
	return fmt.Errorf("want one of %s", strings.Join(c.words, ", "))
}
