package fortran

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A statement is a logical line and what is understood of it.
type statement struct {
	line
	file  *file
	index int
	place // where it stands
	kind  statementKind
	label string

	declaration   *declaration
	values        []*expr // evaluated, and wanted in their original types
	target, value *expr   // of an assignment
	call          *expr
	allocated     []token
	opaque        []token // used in a way that is not understood

	jumps  []string   // the labels that it can go to
	leaves *construct // by exit or cycle
	opens  *construct
}

type statementKind int

const (
	acting statementKind = iota
	specifying
	returning
	including // a file that was not found
	unclear
)

func (st *statement) position() rewrite.Position { return st.file.at(st.Start) }

// A place is what a statement stands in.
type place struct {
	scope     *scope
	construct *construct
	parallel  *construct // of OpenMP
	branch    *branch
	loops     int
}

// A construct is a loop, a branch of an if, or the like.
type construct struct {
	kind, name  string
	outer       place
	depth       int
	first, last *statement
	// Of a counted loop:
	variable *token
	bounds   []*expr
	endLabel string
	pragma   *statement // the directive of OpenMP that governs it
}

// A branch is one arm of a conditional of the preprocessor.
type branch struct {
	outer place
	depth int
}

// A reader turns the lines of a file, and of those that it includes, into statements.
type reader struct {
	*program
	place
	pragma *statement // of OpenMP, which governs the next statement
	err    error
}

// maxInclusions bounds the work that files which include each other can cause.
const maxInclusions = 10000

func (r *reader) fail(st *statement, format string, args ...any) {
	if r.err == nil {
		r.err = st.position().Errorf(format, args...)
	}
}

func (r *reader) read(f *file, lines []line, includers []*file) {
	for _, l := range lines {
		st := &statement{line: l, file: f, index: len(r.statements), place: r.place}
		r.statements = append(r.statements, st)
		switch {
		case r.err != nil:
			return
		case l.kind == preprocessor && textAt(l.tokens, 0) == "include",
			l.kind == code && len(l.tokens) == 2 && l.tokens[0].text == "include":
			r.include(st, append(includers, f))
		case l.kind == preprocessor:
			r.preprocess(st)
		case l.kind == openMP:
			r.openMP(st)
		case l.kind == code:
			r.statement(st)
			r.pragma = nil
		}
		if r.construct.nesting()+r.parallel.nesting() > maxDepth || r.branch != nil && r.branch.depth > maxDepth {
			r.fail(st, "constructs are nested more than %d deep", maxDepth)
		}
	}
}

func (c *construct) nesting() int {
	if c == nil {
		return 0
	}
	return c.depth
}

func (r *reader) include(st *statement, includers []*file) {
	st.kind = including
	if len(st.tokens) < 2 || st.tokens[1].kind != quoted {
		return
	}
	name := path.Base(strings.Trim(st.file.text(st.tokens[1].Span), `"'`))
	for _, f := range r.context {
		if filepath.Base(f.Name) != name {
			continue
		}
		if r.inclusions++; r.inclusions > maxInclusions {
			r.fail(st, "files are included more than %d times", maxInclusions)
		} else if lines, err := f.scan(); err == nil && !slices.Contains(includers, f) {
			st.kind = acting
			r.read(f, lines, includers)
		}
		return
	}
}

// preprocess reads every branch of a conditional, each from the place where the first began.
func (r *reader) preprocess(st *statement) {
	switch word := textAt(st.tokens, 0); {
	case strings.HasPrefix(word, "if"):
		b := &branch{outer: r.place}
		if r.branch != nil {
			b.depth = r.branch.depth + 1
		}
		r.branch = b
	case word == "define" && len(st.tokens) > 1:
		macro := st.file.text(st.tokens[1].Span)
		r.macros[macro] = true
		for _, t := range st.tokens[2:] {
			r.unseen[t.text] = st.position()
		}
	case word != "else" && word != "elif" && word != "endif":
	case r.branch == nil:
		r.fail(st, "#%s has no #if", word)
	case word == "endif":
		r.branch = r.branch.outer.branch
	default:
		next := *r.branch
		r.place = next.outer
		r.branch = &next
	}
}

func (r *reader) statement(st *statement) {
	tokens := st.tokens
	if tokens[0].kind == number && len(tokens) > 1 {
		st.label, tokens = strings.TrimLeft(tokens[0].text, "0"), tokens[1:]
	}
	constructName := ""
	if len(tokens) > 2 && tokens[0].kind == name && tokens[1].text == ":" {
		constructName, tokens = tokens[0].text, tokens[2:]
	}
	before := r.construct
	switch {
	case isAssignment(tokens):
		r.action(st, tokens)
	case r.end(st, tokens):
		before = nil
	case r.scope.kind == "type":
		st.kind, st.opaque = specifying, tokens // which may name procedures
	case r.procedure(st, tokens) || r.unitStatement(st, tokens) || r.specification(st, tokens):
	case r.constructStatement(st, tokens):
	default:
		r.action(st, tokens)
	}
	if st.opens != nil && constructName != "" {
		st.opens.name = constructName
	}
	for before != nil && st.label != "" && r.construct != nil && r.construct.endLabel == st.label {
		r.close(st)
	}
}

func isAssignment(tokens []token) bool {
	if !startsWithName(tokens) {
		return false
	}
	for rest := tokens[1:]; len(rest) > 1; {
		if _, after, found := parenthesized(rest); found {
			rest = after
		} else if rest[0].text == "%" {
			rest = rest[2:]
		} else {
			return rest[0].text == "=" || rest[0].text == "=>"
		}
	}
	return false
}

func (r *reader) push(st *statement, kind string) *construct {
	r.construct = &construct{kind: kind, outer: r.place, depth: r.construct.nesting() + 1, first: st}
	st.opens = r.construct
	return r.construct
}

func (r *reader) open(st *statement, s *scope) {
	r.push(st, s.kind)
	r.scope, s.first = s, st
	if s.name != "" {
		st.kind, st.scope = specifying, s
	}
}

func (r *reader) close(st *statement) {
	c := r.construct
	if c.last = st; r.scope != c.outer.scope {
		r.scope.last = st
	}
	r.scope, r.construct, r.loops = c.outer.scope, c.outer.construct, c.outer.loops
}

var (
	units = []string{"subroutine", "function", "module", "submodule", "program", "procedure", "block data"}
	ended = append([]string{"do", "if", "select", "where", "forall", "associate", "interface", "type", "critical"}, append(units, "block")...)
)

func (r *reader) end(st *statement, tokens []token) bool {
	if !strings.HasPrefix(tokens[0].text, "end") {
		return false
	}
	k := slices.IndexFunc(ended, func(kind string) bool {
		_, found := cutKeyword(tokens, "end "+kind)
		return found
	})
	alone := len(tokens) == 1 && tokens[0].text == "end"
	switch c := r.construct; {
	case k < 0 && !alone:
		return false
	case c == nil && (alone || ended[k] == "program"): // of a program without a first statement
	case c == nil:
		r.fail(st, "no %s is open", ended[k])
	case alone && slices.Contains(units, c.kind) || !alone && ended[k] == c.kind:
		r.close(st)
	default:
		r.fail(st, "the %s of line %d must end first", c.kind, c.first.position().Line)
	}
	return true
}

// unitStatement reads the statements that arrange a program.
func (r *reader) unitStatement(st *statement, tokens []token) bool {
	keyword, rest := cutAny(tokens, "module procedure", "module", "submodule", "program", "block data",
		"abstract interface", "interface", "type", "contains", "use", "implicit", "import", "entry", "format",
		"common", "equivalence", "data", "namelist", "intrinsic")
	switch keyword {
	case "":
		return false
	case "module procedure":
		if st.opaque = rest; r.scope.kind != "interface" {
			r.open(st, newScope("procedure", textAt(rest, 0), r.scope))
			r.scope.hidden = "has a separate interface"
		}
	case "module", "program", "block data":
		r.open(st, newScope(keyword, textAt(rest, 0), r.scope))
		if keyword == "module" && r.modules[r.scope.name] == nil {
			r.modules[r.scope.name] = r.scope
		}
	case "submodule":
		r.open(st, newScope(keyword, textAt(rest, len(rest)-1), r.scope))
		r.scope.uses = []use{{module: textAt(rest, 1)}}
	case "interface", "abstract interface":
		if len(rest) == 1 {
			r.scope.declare(rest[0].text).has["generic"] = true
		}
		r.open(st, newScope("interface", "", r.scope))
	case "type":
		if textAt(rest, 0) == "(" || textAt(rest, 0) == "is" && textAt(rest, 1) == "(" {
			return false
		}
		r.open(st, newScope("type", "", r.scope))
	case "contains":
		r.scope.contains = st
	case "use":
		r.use(rest)
	case "entry":
		r.scope.hidden, st.opaque = "has a second entry", rest
	case "common", "equivalence", "data", "namelist":
		st.opaque = rest
		r.storage(keyword, rest)
	case "format":
		return true
	}
	st.kind = specifying
	return true
}

// openMP follows the constructs of OpenMP.
func (r *reader) openMP(st *statement) {
	blocks := []string{"parallel", "critical", "single", "master", "masked", "sections", "workshare", "task"}
	words := st.tokens
	isEnd := words[0].text == "end"
	if isEnd {
		words = words[1:]
	}
	switch keyword, _ := cutAny(words, "parallel do", "parallel loop", "do", "loop", "simd", "taskloop", "target", "teams", "distribute", "atomic"); {
	case keyword != "" && !isEnd:
		r.pragma = st
	case keyword != "":
	case textAt(words, 0) == "threadprivate" || textAt(words, 0) == "declare":
		st.opaque = words
	case !slices.Contains(blocks, textAt(words, 0)):
	case !isEnd:
		r.parallel = &construct{kind: words[0].text, outer: r.place, depth: r.parallel.nesting() + 1, first: st}
	case r.parallel != nil:
		r.parallel = r.parallel.outer.parallel
	}
}
