package c

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// A node is one of clang's syntax tree, as -ast-dump=json gives it.
type node struct {
	ID, Kind, Name, MangledName string
	Loc                         location
	Range                       struct{ Begin, End location }
	Type, ArgType, CtorType     typeName

	ValueCategory, Opcode, CastKind, StorageClass, TagUsed string
	IsImplicit, IsPlacement, Virtual, CompleteDefinition   bool
	Value                                                  json.RawMessage

	PreviousDecl, ReferencedMemberDecl, ExplicitlyDefaulted string
	ReferencedDecl, AnyInit                                 *node
	Bases                                                   []struct{ Type typeName }

	// Filled is the Inner of an array's initializer that leaves elements out, after the value that those get.
	Filled []*node `json:"array_filler"`
	Inner  []*node

	parent *node
}

type typeName struct{ QualType, DesugaredQualType string }

// A location is that of a token. One that a macro gave has only the two others: where it is spelled, and where the macro is used.
type location struct {
	Offset, TokLen      int
	File                string // only where it differs from the location before
	IsMacroArgExpansion bool

	SpellingLoc, ExpansionLoc *location

	file *file // nil outside the user's files
}

// used returns where the token, or the macro that gave it, stands in the code.
func (l *location) used() *location {
	if l.ExpansionLoc != nil {
		return l.ExpansionLoc
	}
	return l
}

func (n *node) is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

func (n *node) isFunction() bool {
	return n.is("FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXDestructorDecl", "CXXConversionDecl")
}

func (n *node) isExplicitCast() bool {
	return strings.HasSuffix(n.Kind, "CastExpr") && n.Kind != "ImplicitCastExpr"
}

// isImplied holds for the nodes that stand for no text of their own.
func (n *node) isImplied() bool {
	return n.is("ImplicitCastExpr", "ExprWithCleanups", "MaterializeTemporaryExpr", "CXXBindTemporaryExpr", "ConstantExpr", "CXXStdInitializerListExpr")
}

// bare returns an expression without its parentheses and implicit conversions.
func (n *node) bare() *node {
	for (n.isImplied() || n.is("ParenExpr")) && len(n.Inner) > 0 {
		n = n.Inner[0]
	}
	return n
}

// uncast is [node.bare], without explicit casts too.
func (n *node) uncast() *node {
	for n = n.bare(); n.isExplicitCast(); {
		n = n.Inner[0].bare()
	}
	return n
}

// child returns the first child of one of some kinds, or nil.
func (n *node) child(kinds ...string) *node {
	if k := slices.IndexFunc(n.Inner, func(c *node) bool { return c.is(kinds...) }); k >= 0 {
		return n.Inner[k]
	}
	return nil
}

// initializer returns the expression in a declaration, or nil.
func (n *node) initializer() *node {
	if k := slices.IndexFunc(n.Inner, func(c *node) bool { return c.ValueCategory != "" }); k >= 0 {
		return n.Inner[k]
	}
	return nil
}

// all yields a node and those under it, each before its children.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for stack := []*node{n}; len(stack) > 0; {
			top := stack[len(stack)-1]
			if !yield(top) {
				return
			}
			stack = stack[:len(stack)-1]
			for _, c := range slices.Backward(top.Inner) {
				stack = append(stack, c)
			}
		}
	}
}

// A dumpReader keeps the declarations of the user's files. The libraries' are
// a hundred times as large, so it passes over them by their lines, undecoded.
type dumpReader struct {
	open    func(name string) *file // nil for a library's
	current string                  // the file of the last location
}

const (
	// The declarations of a translation unit begin and end with lines of their own, at this depth.
	declarationStart, declarationEnd = "    {", "    }"
	mostLine, mostDeclaration        = 64 << 20, 256 << 20
)

func (r *dumpReader) read(dump io.Reader) (declarations []*node, err error) {
	lines := bufio.NewScanner(dump)
	lines.Buffer(make([]byte, 1<<16), mostLine)
	for lines.Scan() {
		if string(lines.Bytes()) != declarationStart {
			continue
		}
		before := r.current
		text := r.collect(lines)
		if text == nil {
			continue
		}
		if len(text) > mostDeclaration {
			return nil, fmt.Errorf("a declaration's syntax tree is larger than %d MiB", mostDeclaration>>20)
		}
		n := new(node)
		if err := json.Unmarshal(text, n); err != nil {
			return nil, fmt.Errorf("clang's syntax tree: %w", err)
		}
		r.current = before
		r.link(n)
		declarations = append(declarations, n)
	}
	return declarations, lines.Err()
}

// collect reads to the end of a declaration, and returns it if it is the user's. Its own location comes before its range.
func (r *dumpReader) collect(lines *bufio.Scanner) []byte {
	text, placed, afterOffset := []byte("{"), false, false
	for lines.Scan() && !bytes.HasPrefix(lines.Bytes(), []byte(declarationEnd)) {
		line := bytes.TrimLeft(lines.Bytes(), " ")
		if name, found := bytes.CutPrefix(line, []byte(`"file": `)); found && afterOffset {
			_ = json.Unmarshal(bytes.TrimSuffix(name, []byte(",")), &r.current) // It is a string.
		}
		afterOffset = bytes.HasPrefix(line, []byte(`"offset"`))
		if !placed && bytes.HasPrefix(line, []byte(`"range"`)) {
			placed = true
			if r.open(r.current) == nil {
				text = nil
			}
		}
		if text != nil && len(text) <= mostDeclaration {
			text = append(text, line...)
		}
	}
	if text == nil {
		return nil
	}
	return append(text, '}')
}

// link gives nodes their parents, and locations their files, in the order of the dump.
func (r *dumpReader) link(n *node) {
	for _, l := range []*location{&n.Loc, &n.Range.Begin, &n.Range.End} {
		for _, part := range []*location{l.SpellingLoc, l.ExpansionLoc, l} {
			if part == nil {
				continue
			}
			if part.File != "" {
				r.current = part.File
			}
			if part.TokLen > 0 {
				part.file = r.open(r.current)
			}
		}
	}
	for _, c := range slices.Concat(n.Filled, n.Inner) {
		c.parent = n
		r.link(c)
	}
	if len(n.Filled) > 0 {
		n.Inner, n.Filled = append(n.Filled[1:], n.Inner...), nil
	}
}
