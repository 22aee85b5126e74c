package c

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/idem/idem/internal/base/safefile"
)

// A command is an entry of compile_commands.json.
type command struct {
	Directory, File, Command string
	Arguments                []string
}

const databaseName, mostDatabase = "compile_commands.json", 256 << 20

// findDatabase looks in a folder and those above it, and in their folders named build.
func findDatabase(folder string) string {
	for last := ""; folder != last; last, folder = folder, filepath.Dir(folder) {
		for _, path := range []string{filepath.Join(folder, databaseName), filepath.Join(folder, "build", databaseName)} {
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	return ""
}

// readDatabase returns the commands by the absolute paths of their files.
func readDatabase(path string) (map[string]command, error) {
	text, err := safefile.ReadSmall(path, mostDatabase)
	if err != nil {
		return nil, err
	}
	var list []command
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &list); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	commands := map[string]command{}
	for _, c := range slices.Backward(list) {
		c.Directory = absolute(within(filepath.Dir(path), c.Directory))
		if c.Arguments == nil {
			c.Arguments = Words(c.Command)
		}
		commands[absolute(within(c.Directory, c.File))] = c
	}
	return commands, nil
}

func within(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// absolute gives a file one name, however it is reached.
func absolute(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

var (
	shellWord = regexp.MustCompile(`(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s\\'"])+`)
	quoting   = regexp.MustCompile(`\\.|'[^']*'|"(?:\\.|[^"\\])*"`)
	escaping  = regexp.MustCompile(`\\(["\\])`)
)

// Words splits a command line as a shell would, but expands nothing.
func Words(line string) []string {
	words := shellWord.FindAllString(line, -1)
	for k, word := range words {
		words[k] = quoting.ReplaceAllStringFunc(word, func(quoted string) string {
			switch quoted[0] {
			case '\\':
				return quoted[1:]
			case '"':
				return escaping.ReplaceAllString(quoted[1:len(quoted)-1], "$1")
			}
			return quoted[1 : len(quoted)-1]
		})
	}
	return words
}

var (
	pathFlag  = regexp.MustCompile(`^(-I|-isystem|-iquote|-idirafter|-include|-imacros|--sysroot)=?(.*)$`)
	plainFlag = regexp.MustCompile(`^-([DU].+|std=.+|ansi|pthread|m(arch=.+|32|64|avx.*|sse.*|fma)|f(no-)?(ms-extensions|exceptions|rtti|unsigned-char|signed-char))$`)
	openMP    = regexp.MustCompile(`^-(fopenmp(=.*)?|qopenmp|mp)$`)
)

// readingFlags keeps of any compiler's flags those that decide what the code says, with paths from a folder made absolute.
// OpenMP's pragmas are not read: their clauses name variables, whose names stay.
func readingFlags(arguments []string, folder string) (flags []string) {
	for k := 0; k < len(arguments); k++ {
		flag := arguments[k]
		path := pathFlag.FindStringSubmatch(flag)
		if (flag == "-D" || flag == "-U" || path != nil && path[2] == "") && k+1 < len(arguments) {
			k++
			flag += arguments[k]
			path = pathFlag.FindStringSubmatch(flag)
		}
		switch {
		case path != nil:
			flags = append(flags, path[1], absolute(within(folder, path[2])))
		case plainFlag.MatchString(flag):
			flags = append(flags, flag)
		case openMP.MatchString(flag):
			flags = append(flags, "-D_OPENMP=201511")
		}
	}
	return flags
}
