package fortran

import (
	"slices"
	"strings"
)

// evaluates records a list of expressions, or its names if it is not understood.
func (st *statement) evaluates(tokens []token) []*expr {
	items, ok := parseList(tokens)
	if !ok {
		st.opaque = append(st.opaque, tokens...)
		return nil
	}
	st.values = append(st.values, items...)
	return items
}

// constructStatement reads the statements that open or divide a construct, and
// those that put a condition on one action.
func (r *reader) constructStatement(st *statement, tokens []token) bool {
	keyword, rest := cutAny(tokens, "if", "else if", "else where", "else", "where", "forall", "do while", "do",
		"select case", "select type", "select rank", "case", "type is", "class is", "class default", "rank", "associate", "block", "critical")
	inside, after, _ := parenthesized(rest)
	switch keyword {
	case "":
		return false
	case "do", "do while":
		r.loop(st, rest)
	case "block":
		r.open(st, newScope("block", "", r.scope))
	case "associate", "select type", "select rank":
		r.open(st, newScope(strings.Fields(keyword)[0], "", r.scope))
		st.opaque = inside
		for _, item := range split(inside, ",") {
			r.scope.declare(textAt(item, 0)).has["alias"] = true
		}
	case "select case", "critical":
		st.evaluates(inside)
		r.push(st, strings.Fields(keyword)[0])
	case "if", "where", "forall":
		st.evaluates(inside)
		if len(after) == 0 || len(after) == 1 && after[0].text == "then" {
			r.push(st, keyword)
		} else {
			r.action(st, after)
		}
	default: // another branch
		if st.evaluates(inside); r.construct == nil {
			r.fail(st, "%s stands outside any construct", keyword)
			break
		}
		next := *r.construct
		r.construct = &next
	}
	return true
}

func (r *reader) loop(st *statement, tokens []token) {
	c := r.push(st, "do")
	c.pragma = r.pragma
	r.loops++
	if len(tokens) > 0 && tokens[0].kind == number {
		c.endLabel, tokens = strings.TrimLeft(tokens[0].text, "0"), tokens[1:]
	}
	if textAt(tokens, 0) == "," {
		tokens = tokens[1:]
	}
	if textAt(tokens, 1) == "=" {
		c.variable, c.bounds = &tokens[0], st.evaluates(tokens[2:])
		st.opaque = append(st.opaque, tokens[0])
		return
	}
	_, tokens = cutAny(tokens, "while", "concurrent")
	inside, rest, _ := parenthesized(tokens)
	st.evaluates(inside)
	st.opaque = append(st.opaque, rest...)
}

func (r *reader) action(st *statement, tokens []token) {
	if !r.knownAction(st, tokens) || r.pragma != nil { // which is atomic, and has a fixed form
		st.kind, st.target, st.value, st.call = unclear, nil, nil, nil
		st.opaque = append(st.opaque, tokens...)
	}
	if isAssignment(tokens) {
		return
	}
	goes := tokens[0].kind == number || tokens[0].text == "go" || tokens[0].text == "goto"
	for k, t := range tokens {
		before := textAt(tokens, k-2) + textAt(tokens, k-1)
		if t.kind == number && (goes || slices.Contains([]string{"err=", "end=", "eor=", ",*", "(*"}, before)) {
			st.jumps = append(st.jumps, strings.TrimLeft(t.text, "0"))
		}
	}
}

func (r *reader) knownAction(st *statement, tokens []token) bool {
	if isAssignment(tokens) {
		if sides := split(tokens, "="); len(sides) == 2 {
			st.target, st.value = parseExpr(sides[0]), parseExpr(sides[1])
		}
		return st.target != nil && st.value != nil
	}
	switch keyword, rest := cutAny(tokens, "call", "print", "write", "allocate", "deallocate", "return", "exit", "cycle", "continue"); keyword {
	case "call":
		st.call = parseExpr(rest)
		return st.call != nil && st.call.head.kind == name
	case "print", "write":
		control, items, _ := parenthesized(rest)
		st.opaque = append(st.opaque, control...)
		st.evaluates(items)
	case "allocate", "deallocate":
		return st.allocates(rest)
	case "return":
		st.kind = returning
	case "exit", "cycle":
		for c := r.construct; c != nil && st.leaves == nil; c = c.outer.construct {
			if len(rest) == 0 && c.kind == "do" || len(rest) > 0 && c.name == rest[0].text {
				st.leaves = c
			}
		}
	case "":
		return false
	}
	return true
}

// allocates reads the objects of an allocation that does not depend on their types.
func (st *statement) allocates(tokens []token) bool {
	inside, _, _ := parenthesized(tokens)
	objects, ok := parseList(inside)
	for _, e := range objects {
		if !ok || e.keyword == "source" || e.keyword == "mold" || e.form != reference && e.form != application {
			return false
		}
	}
	for _, e := range objects {
		st.allocated, st.values = append(st.allocated, e.head), append(st.values, e.args...)
	}
	return ok
}
