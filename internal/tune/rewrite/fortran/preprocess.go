package fortran

import (
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A macro is all that one compilation defines a name to be, in the branches that are read.
type macro struct {
	bodies    []string
	current   string // the body in force
	isDefined bool   // in the branches that are taken
	isCertain bool   // to be defined so, whatever the compiler is told
	takesList bool
}

// A branch is one arm of a conditional of the preprocessor.
//
// The arms that the config's macros choose are taken, and shape the constructs that follow. If the config
// names no macro, the others are read and changed too, each from the place where the conditional began.
type branch struct {
	*conditional
	taken, skipped bool
}

type conditional struct {
	first   *statement
	outer   place
	depth   int
	settled bool  // an arm has been taken
	certain bool  // and no other can be
	after   place // where that arm has ended
}

// uncertain returns the innermost branch, from this one outward, that a compilation may leave out.
func (b *branch) uncertain() *branch {
	for b != nil && b.certain && b.taken {
		b = b.outer.branch
	}
	return b
}

func (r *reader) skipping() bool { return r.branch != nil && r.branch.skipped }

var (
	command    = regexp.MustCompile(`(?s)^#\s*([a-z]*)\s*(.*)`)
	definition = regexp.MustCompile(`(?s)^(\w+)(\([^)]*\))?\s*(.*)`)
	spliced    = regexp.MustCompile(`(?s)\\\r?\n|/\*.*?\*/`)
)

func (r *reader) preprocess(st *statement) {
	parts := command.FindStringSubmatch(spliced.ReplaceAllString(st.file.text(st.Span), " "))
	word, rest := parts[1], strings.TrimSpace(parts[2])
	switch {
	case word == "if" || word == "ifdef" || word == "ifndef":
		c := &conditional{first: st, outer: r.place, after: r.place}
		if r.branch != nil {
			c.depth = r.branch.depth + 1
		}
		r.enterArm(c, map[string]string{"ifdef": "defined ", "ifndef": "!defined "}[word]+rest)
	case r.branch != nil && (word == "elif" || word == "else" || word == "endif"):
		r.leaveArm(st, word, rest)
	case r.skipping():
	case word == "include":
		r.include(st, rest)
	case word == "define":
		r.define(rest)
	case word == "undef" && r.macros[rest] != nil && r.taking():
		delete(r.macros, rest)
	case word == "undef" && r.macros[rest] != nil:
		r.macros[rest].isCertain = false
	}
}

func (r *reader) taking() bool { return r.branch == nil || r.branch.taken }

func (r *reader) enterArm(c *conditional, condition string) {
	r.place = c.outer
	holds := r.condition(condition, 0) != 0
	sure := r.macrosAreNamed || r.isCertain(condition)
	b := &branch{conditional: c, taken: r.taking() && holds && !c.settled, skipped: r.skipping() || c.certain || sure && !holds}
	c.settled, c.certain = c.settled || holds, c.certain || sure && holds
	r.branch = b
}

var macroName = regexp.MustCompile(`\b[A-Za-z_]\w*`)

// isCertain reports whether a condition names only macros that the source itself has defined as numbers, or as nothing.
func (r *reader) isCertain(condition string) bool {
	return !slices.ContainsFunc(macroName.FindAllString(condition, -1), func(name string) bool {
		m := r.macros[name]
		return name != "defined" && (m == nil || !m.isCertain || macroName.MatchString(m.current))
	})
}

func (r *reader) leaveArm(st *statement, word, condition string) {
	c := r.branch.conditional
	if r.branch.taken {
		c.after = r.place
	}
	switch word {
	case "elif":
		r.enterArm(c, condition)
	case "else":
		r.enterArm(c, "1")
	default:
		r.place = c.after
		r.branch = c.outer.branch
		st.place = r.place
		if s := r.scope; s.preamble != nil && s.preamble.index > c.first.index && s.first.index < c.first.index {
			r.extendPreamble(st)
		}
	}
}

func (r *reader) define(text string) {
	parts := definition.FindStringSubmatch(text)
	if parts == nil {
		return
	}
	m := r.macros[parts[1]]
	if m == nil {
		m = &macro{current: parts[3]}
		r.macros[parts[1]] = m
	}
	m.isCertain = r.branch.uncertain() == nil
	m.takesList = m.takesList || parts[2] != ""
	if !slices.Contains(m.bodies, parts[3]) {
		m.bodies = append(m.bodies, parts[3])
	}
	if r.taking() {
		m.current, m.isDefined = parts[3], true
	}
}

var definedTest = regexp.MustCompile(`\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))`)

// condition returns the value of a condition, or 0 if it is not understood.
func (r *reader) condition(text string, depth int) int64 {
	if !r.spend(len(text)) || depth > maxMacroDepth || strings.Count(text, "(") > maxDepth {
		return 0
	}
	e, err := parser.ParseExpr(definedTest.ReplaceAllString(text, "defined($1$2)"))
	if err != nil {
		return 0
	}
	return r.valueOf(e, depth)
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func (r *reader) valueOf(e ast.Expr, depth int) int64 {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		n, _ := strconv.ParseInt(e.Value, 0, 64) // 0 for what is no whole number
		return n
	case *ast.Ident:
		if m := r.macros[e.Name]; m != nil && m.isDefined {
			return r.condition(m.current, depth+1)
		}
	case *ast.CallExpr:
		test, _ := e.Fun.(*ast.Ident)
		if test != nil && test.Name == "defined" && len(e.Args) == 1 {
			name, _ := e.Args[0].(*ast.Ident)
			return truth(name != nil && r.macros[name.Name] != nil && r.macros[name.Name].isDefined)
		}
	case *ast.UnaryExpr:
		x := r.valueOf(e.X, depth)
		return map[gotoken.Token]int64{gotoken.NOT: truth(x == 0), gotoken.SUB: -x, gotoken.ADD: x}[e.Op]
	case *ast.BinaryExpr:
		x, y := r.valueOf(e.X, depth), r.valueOf(e.Y, depth)
		return map[gotoken.Token]int64{
			gotoken.LAND: truth(x != 0 && y != 0), gotoken.LOR: truth(x != 0 || y != 0), gotoken.EQL: truth(x == y), gotoken.NEQ: truth(x != y),
			gotoken.LSS: truth(x < y), gotoken.LEQ: truth(x <= y), gotoken.GTR: truth(x > y), gotoken.GEQ: truth(x >= y),
			gotoken.ADD: x + y, gotoken.SUB: x - y, gotoken.MUL: x * y, gotoken.AND: x & y, gotoken.OR: x | y,
		}[e.Op]
	}
	return 0
}

const maxMacroDepth = 16

// expand puts the bodies of the macros without arguments in a logical line, and notes what else its macros may name.
func (r *reader) expand(l *line, t text) text {
	if len(r.macros) == 0 {
		return t
	}
	var out text
	r.expandInto(&out, l, t, nil)
	return out
}

func (r *reader) expandInto(out *text, l *line, t text, expanding []*macro) {
	var quote byte
	for k := 0; k < len(t.bytes); {
		end := k + 1
		if !inString(t.bytes[k], &quote) && isNamePart(t.bytes[k]) {
			end = skip(t.bytes, k, isNamePart)
		}
		m := r.macros[string(t.bytes[k:end])]
		if m == nil || quote != 0 || slices.Contains(expanding, m) || len(expanding) > maxMacroDepth {
			out.bytes, out.origins = append(out.bytes, t.bytes[k:end]...), append(out.origins, t.origins[k:end]...)
		} else {
			r.expandMacro(out, l, t.slice(k, end), m, append(expanding, m))
		}
		k = end
	}
}

func (r *reader) expandMacro(out *text, l *line, use text, m *macro, expanding []*macro) {
	at := origin{Span: use.origins[0].Span, expanded: true}
	at.End = use.origins[len(use.origins)-1].End
	for _, body := range m.bodies {
		if !r.spend(len(body) + costOfStep) {
			return
		}
		var expanded text
		r.expandInto(&expanded, l, text{[]byte(body), slices.Repeat([]origin{at}, len(body))}, expanding)
		tokens := expanded.tokens()
		if m.takesList || len(tokens) != 1 || tokens[0].kind != number {
			l.hasMacro = true
			if m.takesList || body != m.current {
				l.macroNames = append(l.macroNames, tokens...)
			}
		}
		if body == m.current && !m.takesList {
			use = expanded
		}
	}
	if m.takesList {
		use.origins = slices.Repeat([]origin{at}, len(use.bytes))
	}
	out.bytes, out.origins = append(out.bytes, use.bytes...), append(out.origins, use.origins...)
}
