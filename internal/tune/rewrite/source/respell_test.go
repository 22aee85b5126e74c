package source_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/idem/idem/internal/tune/rewrite"
)

var (
	fortranWord  = regexp.MustCompile(`'[^']*'|"[^"]*"|!.*|(\d+\.?\d*|\.\d+)([eEdD][-+]?\d+)?\w*|\w+|\.\w+\.|\*\*|//|==|/=|<=|>=|=>|::|\(/|/\)|\S`)
	joinedWords  = regexp.MustCompile(`^(end(do|if|module|subroutine|function|program|select|where)|elseif|doubleprecision)$`)
	directiveEnd = regexp.MustCompile(`[&\\¥]$`)
)

// statementsOf returns the words of each statement. A line of the preprocessor or of ppOpen-AT is one word, and OpenMP's sentinel is the first.
func statementsOf(text string, fixed bool) (statements [][]string) {
	var joined []string
	continued, inDirective := false, false
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\n")
		trimmed := strings.TrimSpace(line)
		if inDirective || strings.HasPrefix(strings.ToLower(trimmed), "!oat$") || strings.HasPrefix(line, "#") {
			if inDirective && trimmed[0] != '!' {
				trimmed = "!oat$ " + trimmed
			}
			joined, inDirective = append(joined, "\n"+trimmed), directiveEnd.MatchString(trimmed)
			continue
		}
		rest, isPragma := strings.CutPrefix(trimmed, "!$omp")
		if fixed && len(line) > 6 && (line[0] == ' ' || isPragma) {
			rest, continued = line[6:min(len(line), 72)], line[5] != ' '
		} else if fixed {
			continue
		}
		if words := fortranWord.FindAllString(rest, -1); words != nil && words[len(words)-1][0] == '!' {
			rest = strings.TrimSuffix(rest, words[len(words)-1])
		}
		rest, continues := strings.CutSuffix(strings.TrimSpace(rest), "&")
		switch {
		case rest == "" && !continues:
			continue
		case continued:
			joined[len(joined)-1] += strings.TrimPrefix(rest, "&")
		case isPragma:
			joined = append(joined, "$"+rest)
		default:
			joined = append(joined, rest)
		}
		continued = continues
	}
	for _, line := range joined {
		if line[0] == '\n' {
			statements = append(statements, []string{line[1:]})
			continue
		}
		words := fortranWord.FindAllString(line, -1)
		for k := slices.Index(words, ";"); k >= 0; k = slices.Index(words, ";") {
			statements, words = append(statements, words[:k]), words[k+1:]
		}
		statements = append(statements, words)
	}
	return statements
}

// respell writes a source in free form anew, with other blanks, letter case and continuations.
func respell(text string, fixed bool, random *rand.Rand) string {
	var out strings.Builder
	for _, words := range statementsOf(text, false) {
		if strings.ContainsAny(words[0][:1], "!#") {
			out.WriteString(words[0] + "\n")
			continue
		}
		sentinel := "     "
		if words[0] == "$" {
			sentinel, words = "!$omp", words[1:]
		}
		line := sentinel + " "
		endLine := func(continued bool) {
			switch {
			case fixed:
				fmt.Fprintf(&out, "%-72s%08d\n", line, out.Len())
			case continued:
				out.WriteString(line + "&\n")
			default:
				out.WriteString(line + "\n")
			}
			line = sentinel + "&"
		}
		for _, piece := range pieces(words, fixed && sentinel != "!$omp", random) {
			if len(line)+len(piece) > 72 || len(line) > 12 && piece[0] != ' ' && line[len(line)-1] != ' ' && sentinel != "!$omp" && random.IntN(40) == 0 {
				endLine(true)
			}
			line += piece
		}
		endLine(false)
	}
	return out.String()
}

// pieces returns the text of a statement, cut wherever a line can be continued.
func pieces(words []string, anyBlanks bool, random *rand.Rand) (all []string) {
	isName := func(c byte) bool { return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }
	for k, word := range words {
		blanks := random.IntN(3) / 2
		if k > 0 && !anyBlanks && isName(word[0]) && isName(words[k-1][len(words[k-1])-1]) && !joinedWords.MatchString(words[k-1]+word) {
			blanks = 1
		}
		if blanks > 0 && k > 0 {
			all = append(all, " ")
		}
		if word[0] == '\'' || word[0] == '"' {
			all = append(all, word)
			continue
		}
		if random.IntN(2) == 0 {
			word = strings.ToUpper(word)
		}
		if cut := random.IntN(len(word)); cut > 0 && anyBlanks {
			all = append(all, word[:cut], " ", word[cut:])
		} else if cut > 0 && len(word) < 4 {
			all = append(all, word[:cut], word[cut:])
		} else {
			all = append(all, word)
		}
	}
	return all
}

// respelled copies the folder of a source, and returns the name of its new spelling there.
func respelled(t *testing.T, name string, fixed bool, seed uint64) string {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Dir(name))))
	path := filepath.Join(dir, filepath.Base(name))
	must(t, os.Remove(path))
	if fixed {
		path = strings.TrimSuffix(path, "90")
	}
	must(t, os.WriteFile(path, []byte(respell(string(read(t, name)), fixed, rand.New(rand.NewPCG(seed, 0)))), 0o666))
	return path
}

// essence returns the candidates and two retypings of a program, without their spelling.
func essence(t *testing.T, name string, fixed bool) (versions []string) {
	eachVersion(t, load(t, name), func(files []rewrite.File) {
		var text strings.Builder
		for _, words := range statementsOf(string(files[0].Text), fixed) {
			text.WriteString(strings.ToLower(strings.ReplaceAll(strings.Join(words, ""), " ", "")) + "\n")
		}
		versions = append(versions, text.String())
	})
	return versions
}

func TestRespellingChangesNoCandidate(t *testing.T) {
	for k, name := range []string{weather, gaps, examples + "cloud/cloud.f90", examples + "shock/shock.f90"} {
		want := essence(t, name, false)
		for _, fixed := range []bool{false, true} {
			got := essence(t, respelled(t, name, fixed, uint64(k)), fixed)
			if len(got) != len(want) {
				t.Fatalf("%s has %d versions, and respelled %d", name, len(want), len(got))
			}
			for version := range want {
				lines := strings.Split(want[version], "\n")
				for at, line := range strings.Split(got[version], "\n") {
					if line != lines[at] {
						t.Fatalf("%s, fixed %v, version %d: got %q, want %q", name, fixed, version, line, lines[at])
					}
				}
			}
		}
	}
}
