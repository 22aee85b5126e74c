package rewrite

import (
	"regexp"
	"strconv"
	"strings"
)

// A Directive is the text after "!oat$" or "//oat:", with its continuations joined.
type Directive struct {
	Position
	Span // whole lines
	Text string
}

// Continued returns a directive's line without the mark that continues it, and whether it had one.
func Continued(line string) (string, bool) {
	line = strings.TrimSpace(line)
	for _, mark := range []string{"&", `\`, "¥", "￥", "\xa5"} { // the last is ¥ in Latin-1
		if rest, found := strings.CutSuffix(line, mark); found {
			return rest, true
		}
	}
	return line, false
}

var wordPattern = regexp.MustCompile(`[\pL\pN_]+|\S`)

// A reader takes the words and signs of a directive in turn. After the first
// error it takes nothing more.
type reader struct {
	Directive
	words []string
	err   error
}

func newReader(d Directive) *reader {
	return &reader{Directive: d, words: wordPattern.FindAllString(d.Text, -1)}
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err, r.words = r.Errorf(format, args...), nil
	}
}

func (r *reader) want(what string) {
	if len(r.words) == 0 {
		r.fail("the directive ends where %s should follow", what)
	} else {
		r.fail("want %s in the directive, not %q", what, r.words[0])
	}
}

// take takes the given words, in any letter case, if they come next.
func (r *reader) take(words ...string) bool {
	for k, word := range words {
		if k >= len(r.words) || !strings.EqualFold(word, r.words[k]) {
			return false
		}
	}
	r.words = r.words[len(words):]
	return true
}

func (r *reader) expect(words ...string) {
	if !r.take(words...) {
		r.want(strconv.Quote(strings.Join(words, " ")))
	}
}

var namePattern = regexp.MustCompile(`^[\pL_][\pL\pN_]{0,62}$`)

func (r *reader) name() string {
	if len(r.words) == 0 || !namePattern.MatchString(r.words[0]) {
		r.want("a name")
		return ""
	}
	name := r.words[0]
	r.words = r.words[1:]
	return name
}

func (r *reader) number() int {
	if len(r.words) > 0 {
		if n, err := strconv.ParseInt(r.words[0], 10, 32); err == nil {
			r.words = r.words[1:]
			return int(n)
		}
	}
	r.want("a whole number")
	return 0
}

// rest takes all that is left, without its blanks.
func (r *reader) rest() string {
	text := strings.Join(r.words, "")
	r.words = nil
	return text
}

// list reads "(item, item)".
func list[T any](r *reader, item func() T) []T {
	r.expect("(")
	items := []T{item()}
	for r.take(",") {
		items = append(items, item())
	}
	r.expect(")")
	return items
}

// variable reads "B", "B(:,:)" or "grid%B".
func (r *reader) variable() string {
	name := r.name()
	for r.take("%") {
		name += "%" + r.name()
	}
	if r.take("(") {
		for r.take(":", ",") {
			continue
		}
		if !r.take(":", ")") {
			r.fail("only the whole of %s can change its precision: write %[1]s, or a colon for each subscript", name)
		}
	}
	return name
}

// blockNumber reads "<1>" or "1".
func (r *reader) blockNumber() int {
	if !r.take("<") {
		return r.number()
	}
	defer r.expect(">")
	return r.number()
}

// values reads "from 1 to 4", with an optional "stride 2".
func (r *reader) values() []int {
	r.expect("from")
	first := r.number()
	r.expect("to")
	last, stride := r.number(), 1
	if r.take("stride") {
		stride = r.number()
	}
	if stride < 1 || last < first || (last-first)/stride >= maxCandidates {
		r.fail("varied must give from 1 to %d values", maxCandidates)
	}
	var values []int
	for v := first; v <= last && r.err == nil; v += stride {
		values = append(values, v)
	}
	return values
}
