package c

import (
	"regexp"
	"slices"
	"strings"
)

var (
	allocators = regexp.MustCompile(`(?i)alloc|memalign`)
	releasers  = regexp.MustCompile(`(?i)free|dealloc`)
	// movers have the place of their count of bytes.
	movers = map[string]int{
		"memcpy": 2, "memmove": 2, "memset": 2, "bcopy": 2, "bzero": 1,
		"cudaMemcpy": 2, "cudaMemcpyAsync": 2, "cudaMemcpyToSymbol": 2, "cudaMemcpyFromSymbol": 2, "cudaMemset": 2, "cudaMemsetAsync": 2,
	}
)

// An exposure shows the bytes of a slot, or of the records that a type reaches, to code that relies on them.
type exposure struct {
	at   *node
	slot *slot
	typ  typeName
	deep bool // what its pointers lead to is exposed too
	why  string
	in   *function
}

func (w *walker) isBytes(t typeName) bool {
	words := typeWord.FindAllString(w.expand(t.String()), -1)
	return w.isPointer(t) && (slices.Contains(words, "void") || slices.Contains(words, "char"))
}

// buffer returns an argument as it was before it became a pointer to bytes.
func (w *walker) buffer(n *node) *node {
	for len(n.Inner) == 1 && (n.is("ParenExpr") || strings.HasSuffix(n.Kind, "CastExpr") && w.isBytes(n.Type) && n.CastKind != "LValueToRValue") {
		n = n.Inner[0]
	}
	return n
}

// handleBytes walks a call that allocates, releases, copies or sets memory, and reports whether it is one.
func (w *walker) handleBytes(c callSite) bool {
	takesBytes := slices.ContainsFunc(c.arguments, func(n *node) bool { return w.buffer(n) != n && w.isBytes(n.Type) })
	count, isMover := movers[strings.TrimPrefix(c.name, "__builtin_")]
	isLibrary := c.function == nil || c.function.definition == nil
	switch {
	case isMover && isLibrary && count < len(c.arguments):
		w.moveBytes(c, count)
	case releasers.MatchString(c.name) && takesBytes && len(c.arguments) == 1:
		w.expr(w.buffer(c.arguments[0]))
	case allocators.MatchString(c.name) && w.shapeOf(c.Type) == unrelated && (takesBytes && isLibrary || strings.HasPrefix(c.name, "cuda")):
		w.allocate(c.arguments, w.newSlot(), slices.ContainsFunc(c.arguments, func(n *node) bool { return w.stars(w.buffer(n).Type) > 2 }))
	default:
		return false
	}
	return true
}

func (w *walker) stars(t typeName) int { return strings.Count(w.expand(t.String()), "*") }

// allocate ties the buffers and sizes among some arguments to a slot. A size that stays as it was is only too large.
// Programs often size a table of pointers by a double, which is as large as one, so that size must stay.
func (w *walker) allocate(arguments []*node, s *slot, isTable bool) {
	countsElements := func(n *node) bool { return w.isSizeOfDoubles(n) && w.stars(measured(n)) == 0 }
	for _, argument := range arguments {
		mustStay := isTable && slices.ContainsFunc(factors(argument), countsElements)
		if !mustStay && w.followSize(argument, s) {
			continue
		}
		if v := w.expr(w.buffer(argument)); v != nil && w.shapeOf(v.node.Type) != scalar {
			tie(s, v.slot)
		}
	}
}

func (w *walker) moveBytes(c callSite, count int) {
	common, isTable := w.newSlot(), false
	var types []typeName
	for k, argument := range c.arguments {
		if k == count {
			continue
		}
		buffer := w.buffer(argument)
		if v := w.expr(buffer); v != nil {
			tie(common, v.slot)
			isTable = isTable || w.stars(buffer.Type) > 1
		}
		if k < count && strings.ContainsAny(w.expand(buffer.Type.String()), "*[") {
			types = append(types, buffer.Type)
		}
	}
	size := c.arguments[count]
	isSet := strings.HasSuffix(strings.TrimSuffix(c.name, "Async"), "set")
	agree := len(types) < 2 || w.shapeOf(types[0]) == w.shapeOf(types[1]) && slices.Equal(w.recordsIn(types[0]), w.recordsIn(types[1]))
	if !agree || isSet && string(c.arguments[1].uncast().Value) != `"0"` {
		for _, t := range types {
			w.exposed = append(w.exposed, exposure{at: c.node, slot: common, typ: t, why: c.name + " treats it as bytes", in: w.function})
		}
	}
	if len(types) == 0 || w.shapeOf(types[0]) != holder || isTable {
		w.expr(size)
		return
	}
	if w.followSize(size, common) {
		return
	}
	w.expr(size)
	text, editable := w.editable(size)
	if !editable || w.function.inTemplate || len(c.arguments) > count+1 && strings.HasSuffix(c.name, "Symbol") && !c.arguments[count+1].is("CXXDefaultArgExpr") {
		w.fix(common, size, "its size in bytes cannot be changed")
	}
	w.add(func(ch *choice) {
		if ch.lowers(common) {
			ch.wrap(text, "(", ") / 2")
		}
	})
}

// factors returns those of a product.
func factors(n *node) []*node {
	n = n.uncast()
	if n.is("BinaryOperator") && n.Opcode == "*" {
		return append(factors(n.Inner[0]), factors(n.Inner[1])...)
	}
	return []*node{n}
}

// measured returns the type whose size an expression is, or none.
func measured(n *node) typeName {
	switch {
	case !n.is("UnaryExprOrTypeTraitExpr") || n.Name != "sizeof":
		return typeName{}
	case n.ArgType.QualType != "":
		return n.ArgType
	}
	return n.Inner[0].Type
}

func (w *walker) isSizeOfDoubles(n *node) bool { return w.shapeOf(measured(n)) != unrelated }

// followSize walks a product with one sizeof of doubles, which it ties to a slot. It reports whether it is one, and can follow.
func (w *walker) followSize(n *node, s *slot) bool {
	all := factors(n)
	k := slices.IndexFunc(all, w.isSizeOfDoubles)
	if k < 0 || slices.ContainsFunc(all[k+1:], w.isSizeOfDoubles) {
		return false
	}
	if size := all[k]; size.ArgType.QualType == "" {
		tie(s, w.expr(size.Inner[0]).slot)
	} else if f, _, _ := w.typeTokens(size); f != nil {
		tie(s, w.typed(size))
	} else {
		return false
	}
	for _, factor := range slices.Delete(all, k, k+1) {
		w.expr(factor)
	}
	return true
}

// isLength holds for sizeof a / sizeof a[0], which is the same in either precision.
func (w *walker) isLength(n *node) bool {
	if n.Opcode != "/" {
		return false
	}
	whole, part := n.Inner[0].bare(), n.Inner[1].bare()
	if !w.isSizeOfDoubles(whole) || !w.isSizeOfDoubles(part) || whole.ArgType.QualType != "" {
		return false
	}
	s := w.expr(whole.Inner[0]).slot
	if !w.followSize(part, s) {
		w.fix(s, n, "its size is divided by a fixed one")
	}
	return true
}

// looseSize handles a sizeof that is no part of a count that follows its buffer.
func (w *walker) looseSize(n *node) {
	if n.ArgType.QualType == "" && len(n.Inner) > 0 {
		if v := w.expr(n.Inner[0]); v != nil {
			w.fix(v.slot, n, "its size in bytes is kept for other uses")
		}
	} else if w.shapeOf(n.ArgType) == holder {
		for _, word := range typeWord.FindAllString(n.ArgType.QualType, -1) {
			w.fix(w.holderTypedefs[word], n, "its size in bytes is kept for other uses")
		}
	}
}

// reinterpret handles a cast between pointers, of which at most one is to doubles.
func (w *walker) reinterpret(n *node) *value {
	inner := n.Inner[0]
	if source := inner.uncast(); source.is("CallExpr") && w.isBytes(source.Type) && allocators.MatchString(calleeName(source)) {
		return w.allocation(n, source)
	}
	if inner.uncast().is("IntegerLiteral", "GNUNullExpr") && !n.isExplicitCast() { // NULL
		return &value{slot: w.newSlot()}
	}
	user := n.parent
	for user != nil && (user.isImplied() || user.is("ParenExpr")) {
		user = user.parent
	}
	v := w.expr(inner)
	from, to := w.recordsIn(inner.Type), w.recordsIn(n.Type)
	switch {
	case user.is("BinaryOperator") && (user.Opcode == "==" || user.Opcode == "!=") && !n.isExplicitCast():
		return v
	case v == nil && (calleeName(user) == "qsort" || calleeName(user) == "bsearch"):
		return nil
	case v == nil && len(from) == 1 && len(to) == 1 && w.overlay(from[0], to[0]):
		return nil
	}
	e := exposure{at: n, typ: inner.Type, why: "its bytes are used", in: w.function}
	if name := calleeName(user); name != "" {
		e.why = "its bytes go to " + name
	}
	if !strings.Contains(w.expand(inner.Type.String()), "void") {
		w.exposed = append(w.exposed, exposure{at: n, typ: n.Type, why: e.why, in: w.function})
	}
	if v != nil {
		e.slot = v.slot
	}
	w.exposed = append(w.exposed, e)
	return nil
}

func calleeName(n *node) string {
	if !n.is("CallExpr") || n.Inner[0].bare().ReferencedDecl == nil {
		return ""
	}
	return n.Inner[0].bare().ReferencedDecl.Name
}

// allocation handles the cast of fresh memory.
func (w *walker) allocation(cast, call *node) *value {
	s := w.newSlot()
	if cast.isExplicitCast() && w.shapeOf(cast.Type) == holder {
		s = w.typed(cast)
	}
	if e := w.target(call.Inner[0].bare()); e != nil && e.function != nil {
		e.function.referenced = true
	}
	if w.shapeOf(cast.Type) == holder {
		for n := range call.all() {
			for _, field := range w.fieldsUnder(measured(n), false) {
				tie(s, field) // Its record's size is that of some of the doubles.
			}
		}
	}
	w.allocate(call.Inner[1:], s, w.stars(cast.Type) > 1)
	return &value{slot: s}
}

// overlay ties the fields of two records that begin alike, as C has them for inheritance, and reports whether they do.
func (w *walker) overlay(a, b *record) bool {
	common := min(len(a.fields), len(b.fields))
	embeds := func(outer, inner *record) bool {
		return len(outer.parts) > 0 && !w.isPointer(outer.parts[0]) && slices.Contains(w.recordsIn(outer.parts[0]), inner)
	}
	if embeds(a, b) || embeds(b, a) {
		return true
	}
	for k := range common {
		if a.fields[k] == nil || b.fields[k] == nil || w.shapeOf(a.parts[k]) != w.shapeOf(b.parts[k]) || !w.isPointer(a.parts[k]) && w.expand(a.parts[k].String()) != w.expand(b.parts[k].String()) {
			return false
		}
	}
	for k := range common {
		tie(a.fields[k].slot, b.fields[k].slot)
	}
	return true
}

// settleExposures fixes what is exposed. A function that a whole program never calls cannot hold anything
// back, but it would be wrong for a candidate that changes those bytes, so there it gets a trap.
func (p *program) settleExposures(isWhole bool) {
	for _, e := range p.exposed {
		slots := p.fieldsUnder(e.typ, e.deep)
		if e.slot != nil {
			slots = append(slots, e.slot)
		}
		var brace stretch
		if f := e.in; isWhole && f != nil && !f.referenced && f.name != "main" && f.definition.is("FunctionDecl") && !f.inTemplate {
			brace, _ = p.written(&f.definition.Inner[slices.IndexFunc(f.definition.Inner, func(n *node) bool { return n.is("CompoundStmt", "CXXTryStmt") })].Range.Begin)
		}
		if brace.file == nil || !brace.tuned || brace.String() != "{" {
			for _, s := range slots {
				p.fix(s, e.at, e.why)
			}
			continue
		}
		p.rules = append(p.rules, func(c *choice) {
			if slices.ContainsFunc(slots, c.lowers) {
				c.wrap(brace, "", " __builtin_trap(); /* Nothing calls this function, which relies on the bytes of doubles that are now floats. */")
			}
		})
	}
}
