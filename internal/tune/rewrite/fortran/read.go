package fortran

import (
	"cmp"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// A statement is a logical line and what is understood of it.
type statement struct {
	line
	file     *file
	index    int
	place    // where it stands
	kind     statementKind
	label    string
	repeated bool // its file has been included before

	declaration   *declaration
	values        []*expr // evaluated, and wanted in their original types
	target, value *expr   // of an assignment
	points        bool    // the assignment is to a pointer
	formula       *scope  // the statement function that the assignment defines
	call          *expr
	guarded       bool // the action follows a condition
	transfer      *transfer
	allocation    *allocation
	aliases       []*symbol // that it associates
	opaque        []token   // used in a way that is not understood

	jumps  []string   // the labels that it can go to
	leaves *construct // by exit or cycle
	opens  *construct
	ends   bool // a labelled loop, without being "end do"
}

type statementKind int

const (
	acting statementKind = iota
	specifying
	returning
	idle      // as "continue" is
	including // a file that was not found
	unclear
)

func (st *statement) position() rewrite.Position { return st.file.at(st.Start) }

// expressions returns all that a statement has.
func (st *statement) expressions() []*expr {
	all := append(slices.Clip(st.values), st.target, st.value, st.call)
	if st.transfer != nil {
		all = append(all, st.transfer.items...)
	}
	if a := st.allocation; a != nil {
		all = append(append(all, a.objects...), a.source)
	}
	for _, alias := range st.aliases {
		all = append(all, alias.selector)
	}
	return slices.DeleteFunc(all, func(e *expr) bool { return e == nil })
}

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
	uneven      bool // branches of the preprocessor end it in different places
	// Of a counted loop:
	variable  *token
	bounds    []*expr
	endLabel  string
	labelSpan rewrite.Span // of endLabel, in the first statement
	pragma    *statement   // the directive of OpenMP that governs it
}

// A reader turns the lines of a source, and of the files that it includes, into statements.
type reader struct {
	*program
	place
	top            *file
	statements     []*statement
	scopes         []*scope
	includes       []*statement // that are being read
	macros         map[string]*macro
	macrosAreNamed bool
	pragma         *statement // of OpenMP, which governs the next statement
	err            error
}

func (r *reader) read() {
	r.scope = r.newScope("file", "")
	if hasFixedName(r.top.Name) {
		r.top.columns = r.top.fixedWidth()
	}
	r.scan(r.top)
}

func (r *reader) add(f *file, l line) {
	st := &statement{line: l, file: f, index: len(r.statements), place: r.place}
	r.statements = append(r.statements, st)
	switch {
	case l.kind == preprocessor:
		r.preprocess(st)
	case l.kind == code && len(l.tokens) == 2 && l.tokens[0].text == "include" && l.tokens[1].kind == quoted:
		r.include(st, f.text(l.tokens[1].Span))
	case l.kind == openMP:
		r.openMP(st)
	case l.kind == code:
		r.statement(st)
		r.pragma = nil
	}
	if r.construct.nesting()+r.parallel.nesting()+len(r.includes) > maxDepth || r.branch != nil && r.branch.depth > maxDepth {
		r.err = cmp.Or(r.err, st.position().Errorf("constructs are nested more than %d deep", maxDepth))
	}
}

func (c *construct) nesting() int {
	if c == nil {
		return 0
	}
	return c.depth
}

func labelOf(t token) string { return strings.TrimLeft(t.text, "0") }

func (r *reader) statement(st *statement) {
	tokens := st.tokens
	if tokens[0].kind == number && len(tokens) > 1 {
		st.label, tokens = labelOf(tokens[0]), tokens[1:]
	}
	constructName := ""
	if len(tokens) > 2 && tokens[0].kind == name && tokens[1].text == ":" {
		constructName, tokens = tokens[0].text, tokens[2:]
	}
	assigns := isAssignment(tokens)
	if !assigns && (r.end(st, tokens) || r.procedure(st, tokens) || r.programUnit(st, tokens)) {
		return
	}
	if r.scope.kind == "file" {
		r.open(st, r.newScope("program", "main")) // which needs no first statement
		r.scope.preamble, st.kind, st.opens, st.place = nil, acting, nil, r.place
	}
	switch {
	case assigns:
		r.action(st, tokens)
	case r.scope.kind == "type" && r.typeStatement(st, tokens):
	case r.unitStatement(st, tokens) || r.specification(st, tokens):
	case r.constructStatement(st, tokens):
	default:
		r.action(st, tokens)
	}
	if st.opens != nil && constructName != "" {
		st.opens.name = constructName
	}
	for st.label != "" && st.opens == nil && r.construct != nil && r.construct.endLabel == st.label {
		st.ends = true
		r.close(st)
	}
}

func isAssignment(tokens []token) bool {
	if !startsWithName(tokens) {
		return false
	}
	for rest := tokens[1:]; len(rest) > 1; {
		_, after, found := parenthesized(rest)
		switch {
		case found:
			rest = after
		case rest[0].text == "%":
			rest = rest[2:]
		default:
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

func (r *reader) newScope(kind, name string) *scope {
	s := &scope{kind: kind, name: name, parent: r.scope, symbols: map[string]*symbol{}, found: map[string]*symbol{}}
	r.scopes = append(r.scopes, s)
	return s
}

func (r *reader) open(st *statement, s *scope) {
	r.push(st, s.kind)
	r.scope, s.first = s, st
	if s.name != "" {
		st.kind, st.scope, s.preamble = specifying, s, st
	}
}

func (r *reader) close(st *statement) {
	c := r.construct
	c.last, c.uneven = st, c.last != nil
	for ; r.scope != c.outer.scope && r.scope != nil; r.scope = r.scope.parent {
		r.scope.last = st
	}
	r.scope, r.construct, r.loops = c.outer.scope, c.outer.construct, c.outer.loops
}

var (
	units = []string{"subroutine", "function", "module", "submodule", "program", "procedure", "block data"}
	ended = append([]string{"do", "if", "select", "where", "forall", "associate", "interface", "type", "critical", "enum"}, append(units, "block")...)
)

// end reads the last statement of a construct. If that is not the innermost one, or is not open, the unit is not understood.
func (r *reader) end(st *statement, tokens []token) bool {
	if !strings.HasPrefix(tokens[0].text, "end") {
		return false
	}
	ends := func(kind string) bool {
		_, found := cutKeyword(tokens, "end "+kind)
		return found || len(tokens) == 1 && tokens[0].text == "end" && slices.Contains(units, kind)
	}
	if !slices.ContainsFunc(ended, ends) {
		return false
	}
	c := r.construct
	if st.conditional && (c == nil || !c.first.conditional) { // which compiles only without OpenMP
		return true
	}
	for c != nil && !ends(c.kind) && !slices.Contains(units, c.kind) {
		c = c.outer.construct
	}
	if unit := r.scope.unit(); (c != r.construct || c != nil && !ends(c.kind)) && r.taking() {
		unit.confusion = cmp.Or(unit.confusion, st)
	}
	if c != nil && ends(c.kind) {
		r.construct = c
		r.close(st)
	}
	return true
}

// leaveUnits goes back to the level of the file, for a unit that starts where the last has not ended.
func (r *reader) leaveUnits(st *statement) {
	for r.construct != nil {
		r.scope.unit().confusion = st
		r.scope, r.construct, r.loops = r.construct.outer.scope, r.construct.outer.construct, 0
	}
	st.place = r.place
}

// programUnit reads the first statement of a unit that is no subroutine or function.
func (r *reader) programUnit(st *statement, tokens []token) bool {
	keyword, rest := cutAny(tokens, "module procedure", "module", "submodule", "program", "block data")
	switch {
	case keyword == "", keyword == "module procedure" && r.scope.kind == "interface":
		return false
	case keyword == "module procedure":
		r.open(st, r.newScope("procedure", cmp.Or(textAt(rest, 0), keyword)))
		r.scope.isSeparate = true
		return true
	}
	r.leaveUnits(st)
	ancestors, rest, _ := parenthesized(rest)
	r.open(st, r.newScope(keyword, cmp.Or(textAt(rest, 0), keyword)))
	r.scope.ancestor = textAt(ancestors, 0)
	if len(ancestors) == 3 {
		r.scope.ancestor = spelled(ancestors)
	}
	return true
}

// extendPreamble notes a statement that must come before the declarations of the unit.
func (r *reader) extendPreamble(st *statement) {
	s := r.scope
	if s.first == nil {
		return
	}
	for k := len(r.includes) - 1; k >= 0 && st.file != s.first.file; k-- {
		st = r.includes[k]
	}
	s.preamble = st
}
