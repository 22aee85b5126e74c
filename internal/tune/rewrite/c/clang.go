package c

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/idem/idem/internal/tune/rewrite"
)

// The versions that are looked for under names such as clang-16. The oldest is the first that gives offsets.
const oldestClang, newestClang = 10, 30

func findClang() (string, error) {
	names := []string{"clang"}
	for version := newestClang; version >= oldestClang; version-- {
		names = append(names, fmt.Sprint("clang-", version))
	}
	if chosen := os.Getenv("IDEM_CLANG"); chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("reading C, C++ and CUDA needs clang, and %s is not found: install it (apt install clang libomp-dev, or conda install -c conda-forge clangxx), or name it in IDEM_CLANG", names[0])
}

// lenient accepts what other compilers do, such as old C and their narrowing in braces.
var lenient = []string{"-Wno-everything", "-ferror-limit=1", "-fno-caret-diagnostics", "-fno-color-diagnostics"}

// A reading is what clang makes of a translation unit: its declarations in the user's files, and its macros.
type reading struct {
	rewrite.File
	isTuned      bool
	flags        []string
	declarations []*node
	definitions  []byte
	err          error
}

// mostClangs bounds the memory of a reading. Each takes about 100 MB.
const mostClangs = 4

func (l *loader) parseAll(clang string, readings []*reading) {
	turns := make(chan struct{}, min(mostClangs, runtime.GOMAXPROCS(0)))
	var parsers sync.WaitGroup
	for _, r := range readings {
		turns <- struct{}{}
		parsers.Go(func() {
			r.declarations, r.definitions, r.err = l.parse(clang, r.Name, r.flags)
			<-turns
		})
	}
	parsers.Wait()
}

func (l *loader) parse(clang, name string, flags []string) (declarations []*node, definitions []byte, err error) {
	isC := hasExtension(name, ".c")
	flags = slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		return strings.HasPrefix(flag, "-std=") && strings.Contains(flag, "++") == isC
	})
	if !isC {
		flags = append([]string{"-x", "c++", "-std=gnu++17"}, flags...)
	}
	command := func(action ...string) *exec.Cmd {
		return exec.Command(clang, slices.Concat(lenient, flags, action, []string{absolute(name)})...)
	}
	var messages bytes.Buffer
	dump := command("-fsyntax-only", "-Xclang", "-ast-dump=json")
	dump.Stderr = &messages
	tree, err := dump.StdoutPipe()
	if err == nil {
		err = dump.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	declarations, err = (&dumpReader{open: l.open}).read(tree)
	if err != nil {
		_ = dump.Process.Kill() // It may have ended.
		_ = dump.Wait()
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := dump.Wait(); err != nil {
		return nil, nil, refusal(name, messages.String(), err)
	}
	definitions, err = command("-E", "-dM").Output()
	return declarations, definitions, err
}

var firstError = regexp.MustCompile(`(?m)^.*\berror: .*$`)

func refusal(name, messages string, err error) error {
	message := cmp.Or(firstError.FindString(messages), fmt.Sprint(name, ": clang failed: ", err))
	switch {
	case strings.Contains(message, "'omp.h'"):
		message += "; install clang's OpenMP headers (libomp-dev)"
	case !strings.Contains(message, "CUDA_HOME"):
		message += "; if your build accepts this file, give its -D, -I and -std flags"
	}
	return errors.New(message)
}
