package fortran

import (
	"slices"
	"strings"
)

// A transfer is the list of a read, write or print statement.
type transfer struct {
	items            []*expr
	reads, formatted bool
}

// An allocation is the list of an allocate, deallocate or nullify statement.
type allocation struct {
	objects []*expr
	source  *expr // or mold
}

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
	keyword, rest := cutAny(tokens, "if", "else if", "else where", "else", "where", "forall", "do while", "do concurrent", "do",
		"select case", "select type", "select rank", "case", "type is", "class is", "class default", "rank", "associate", "block", "critical")
	inside, after, _ := parenthesized(rest)
	switch keyword {
	case "":
		return false
	case "do", "do while", "do concurrent":
		r.loop(st, rest)
	case "block":
		r.open(st, r.newScope("block", ""))
	case "associate", "select type", "select rank":
		r.open(st, r.newScope(strings.Fields(keyword)[0], ""))
		r.associate(st, inside, keyword != "select rank")
	case "select case", "critical":
		st.evaluates(inside)
		r.push(st, strings.Fields(keyword)[0])
	case "if", "where", "forall":
		st.evaluates(inside)
		if len(after) == 0 || len(after) == 1 && after[0].text == "then" {
			r.push(st, keyword)
			break
		}
		st.guarded = true
		if keyword != "if" || !r.nestedCondition(st, after) {
			r.action(st, after)
		}
	case "type is", "class is", "class default":
		r.anotherBranch()
		r.guard(st, inside)
	default:
		st.evaluates(inside)
		r.anotherBranch()
	}
	return true
}

// nestedCondition reads a where or a forall that is the action of an if.
func (r *reader) nestedCondition(st *statement, tokens []token) bool {
	keyword, _ := cutAny(tokens, "where", "forall")
	return keyword != "" && !isAssignment(tokens) && r.constructStatement(st, tokens)
}

func (r *reader) anotherBranch() {
	if c := r.construct; c != nil && slices.Contains([]string{"if", "where", "select"}, c.kind) {
		next := *c
		r.construct = &next
	}
}

func (r *reader) associate(st *statement, list []token, understood bool) {
	for _, item := range split(list, ",") {
		sides := split(item, "=>")
		alias := r.scope.declare(textAt(item, 0))
		alias.has["alias"], alias.selector = true, parseExpr(sides[len(sides)-1])
		if alias.selector == nil || !understood {
			st.opaque, alias.selector = append(st.opaque, item...), nil
			continue
		}
		st.aliases = append(st.aliases, alias)
	}
}

// guard gives the name of a "select type" the type of a branch.
func (r *reader) guard(st *statement, typeName []token) {
	if r.scope.kind == "guard" {
		r.scope = r.scope.parent
	}
	if r.scope.kind != "select" || len(r.scope.ordered) != 1 || typeName == nil {
		return
	}
	selected := r.scope.ordered[0]
	r.scope = r.newScope("guard", "")
	alias := r.scope.declare(selected.name)
	alias.has["alias"], alias.has["assumed rank"], alias.guard = true, true, &declaration{base: "type", selector: typeName}
	st.opaque = typeName
}

func (r *reader) loop(st *statement, tokens []token) {
	c := r.push(st, "do")
	c.pragma = r.pragma
	r.loops++
	if len(tokens) > 0 && tokens[0].kind == number {
		c.endLabel, c.labelSpan, tokens = labelOf(tokens[0]), tokens[0].Span, tokens[1:]
	}
	if textAt(tokens, 0) == "," {
		c.labelSpan.End, tokens = tokens[0].End, tokens[1:]
	}
	if textAt(tokens, 1) == "=" {
		c.variable, c.bounds = &tokens[0], st.evaluates(tokens[2:])
		st.opaque = append(st.opaque, tokens[0])
		return
	}
	_, tokens = cutAny(tokens, "while", "concurrent")
	inside, rest, _ := parenthesized(tokens)
	st.evaluates(afterColons(inside))
	st.opaque = append(st.opaque, rest...)
}

func (r *reader) action(st *statement, tokens []token) {
	isAtomic := r.pragma != nil && r.pragma.tokens[0].text == "atomic" // and has a fixed form
	if !r.knownAction(st, tokens) || isAtomic {
		st.kind, st.target, st.value, st.call, st.transfer, st.allocation = unclear, nil, nil, nil, nil, nil
		st.opaque = append(st.opaque, tokens...)
	}
	if isAssignment(tokens) {
		return
	}
	keyword, _ := cutAny(tokens, "go to", "assign")
	goes := tokens[0].kind == number || keyword != ""
	for k, t := range tokens {
		before := textAt(tokens, k-2) + textAt(tokens, k-1)
		if t.kind == number && (goes || slices.Contains([]string{"err=", "end=", "eor=", ",*", "(*", ",&"}, before)) {
			st.jumps = append(st.jumps, labelOf(t))
		}
	}
}

func (r *reader) knownAction(st *statement, tokens []token) bool {
	if isAssignment(tokens) {
		sides := split(tokens, "=")
		if len(sides) == 1 {
			sides, st.points = split(tokens, "=>"), true
		}
		if len(sides) == 2 {
			st.target, st.value = parseExpr(sides[0]), parseExpr(sides[1])
		}
		return st.target != nil && st.value != nil
	}
	switch keyword, rest := cutAny(tokens, "call", "print", "write", "read", "allocate", "deallocate", "nullify", "return", "exit", "cycle", "continue"); keyword {
	case "call":
		st.call = parseExpr(rest)
		return st.call != nil && st.call.isDesignator()
	case "print", "write", "read":
		return st.transfers(keyword, rest)
	case "allocate", "deallocate", "nullify":
		return st.allocates(rest)
	case "return":
		st.kind, st.opaque = returning, append(st.opaque, rest...)
	case "continue":
		if !st.guarded {
			st.kind = idle
		}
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

func (st *statement) transfers(keyword string, tokens []token) (ok bool) {
	st.transfer = &transfer{reads: keyword == "read"}
	control, list, found := parenthesized(tokens)
	if keyword == "print" || !found {
		control = split(tokens, ",")[0]
		list, st.transfer.formatted = tokens[len(control):], true
	}
	for k, item := range split(control, ",") {
		hasKeyword := textAt(item, 1) == "="
		st.transfer.formatted = st.transfer.formatted || k == 1 && !hasKeyword || hasKeyword && item[0].text == "fmt"
	}
	if textAt(list, 0) == "," {
		list = list[1:]
	}
	st.opaque = append(st.opaque, control...)
	st.transfer.items, ok = parseList(list)
	return ok
}

// allocates reads an allocation that names no type, or a derived one.
func (st *statement) allocates(tokens []token) bool {
	inside, _, _ := parenthesized(tokens)
	if keyword, _ := cutAny(inside, "real", "double precision"); keyword != "" {
		return false
	}
	items, ok := parseList(afterColons(inside))
	st.allocation = &allocation{}
	for _, e := range items {
		switch {
		case !ok || e.keyword == "" && !e.isDesignator():
			return false
		case e.keyword == "source" || e.keyword == "mold":
			st.allocation.source = e
		case e.keyword != "":
			st.opaque = append(st.opaque, e.head)
		default:
			st.allocation.objects = append(st.allocation.objects, e)
		}
	}
	return ok
}
