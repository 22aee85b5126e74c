package c

import (
	"regexp"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

// mathKinds has the functions of math.h and CUDA that have a form for floats, with an f at the end.
var mathKinds = func() map[string]rewrite.OpKind {
	kinds := map[string]rewrite.OpKind{"fma": rewrite.Multiply, "fmod": rewrite.Divide, "remainder": rewrite.Divide, "sqrt": rewrite.Root, "rsqrt": rewrite.Root, "hypot": rewrite.Root}
	for name := range strings.FieldsSeq("fabs fmin fmax fdim copysign floor ceil trunc round rint nearbyint") {
		kinds[name] = rewrite.Add
	}
	for name := range strings.FieldsSeq("exp exp2 expm1 log log2 log10 log1p pow cbrt sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc tgamma lgamma") {
		kinds[name] = rewrite.Elementary
	}
	return kinds
}()

var (
	// overloaded are a library's functions of scalars that keep their names for floats.
	overloaded = regexp.MustCompile(`^(abs|min|max|clamp|__shfl\w*)$`)
	// forwarders are a library's templates that hand their arguments to a constructor.
	forwarders = regexp.MustCompile(`^(make_|allocate_|construct|emplace|try_emplace)`)
	// algorithms are a library's templates that take storage of either precision.
	algorithms = regexp.MustCompile(`^(fill|fill_n|iota|copy|copy_n|swap|move|sort|reverse|begin|end|(min|max)_element|(lower|upper)_bound|accumulate|distance|atomicAdd|__ldg)$`)
)

// A callSite is a call, taken apart.
type callSite struct {
	*node
	callee    *node // the name or the member
	name      string
	function  *function // nil for a library's, and through a pointer
	arguments []*node
	object    *value // of a method
	through   *callback
}

func (w *walker) takeApart(n *node) callSite {
	c := callSite{node: n, callee: n.Inner[0].bare(), arguments: n.Inner[1:]}
	c.name = c.callee.Name
	if declared := c.callee.ReferencedDecl; declared != nil {
		c.name = declared.Name
		if declared.is("CXXMethodDecl") && n.is("CXXOperatorCallExpr") {
			c.object, c.arguments = w.expr(c.arguments[0]), c.arguments[1:]
		}
	}
	e := w.target(c.callee)
	switch {
	case e != nil && e.function == nil || !c.callee.is("DeclRefExpr", "MemberExpr"):
		c.name, c.through = "a function through a pointer", w.callbackOf(n.Inner[0].Type)
		w.expr(n.Inner[0])
		return c
	case c.callee.is("MemberExpr"):
		c.object = w.expr(c.callee.Inner[0])
	}
	if e != nil && e.function.declarations != nil {
		c.function = e.function
	}
	return c
}

func (w *walker) call(n *node) *value {
	c := w.takeApart(n)
	f := c.function
	if f != nil {
		f.referenced, f.callers = true, append(f.callers, call{w.function, w.loops})
	}
	_, isMath := mathKinds[c.name]
	hasBody := f != nil && (f.definition != nil || f.declarations[0].Virtual)
	switch {
	case c.through != nil:
		c.through.callers = append(c.through.callers, call{w.function, w.loops})
		return w.enter(c.through.function, c.arguments)
	case w.handleBytes(c):
		return nil
	case hasBody && f.generic != nil:
		return w.genericCall(c)
	case hasBody && f.hasTwin && w.isOfScalars(c):
		return w.scalarCall(c, mathKinds[strings.ToLower(c.name)])
	case hasBody:
		return w.knownCall(c)
	case (isMath || overloaded.MatchString(c.name)) && w.isOfScalars(c) && !w.hasTemplateArguments(c):
		return w.mathCall(c, isMath)
	case c.object != nil && w.shapeOf(c.object.node.Type) == holder,
		f == nil && !w.isC && !w.hasTemplateArguments(c) && (algorithms.MatchString(c.name) || w.isIteratorOperator(c)):
		return w.libraryTemplate(c)
	}
	w.unknownCall(c)
	return nil
}

func (w *walker) isOfScalars(c callSite) bool {
	isNumber := func(n *node) bool {
		return w.shapeOf(n.Type) == scalar || c.name == "pow" || strings.HasPrefix(c.name, "__shfl")
	}
	return w.shapeOf(c.Type) == scalar && len(c.arguments) > 0 && !slices.ContainsFunc(c.arguments, func(n *node) bool { return !isNumber(n) })
}

func (w *walker) isIteratorOperator(c callSite) bool {
	return c.is("CXXOperatorCallExpr") && len(c.arguments) == 2 && w.shapeOf(c.arguments[0].Type) == holder && w.shapeOf(c.arguments[1].Type) == holder
}

func (w *walker) hasTemplateArguments(c callSite) bool {
	last, isWritten := w.written(&c.callee.Range.End)
	return isWritten && last.String()[0] == '>'
}

func (w *walker) knownCall(c callSite) *value {
	f := c.function
	if w.isC && strings.HasSuffix(c.callee.Type.String(), "()") && !f.oldStyle {
		w.fixValueParameters(f, c.node)
	}
	w.calls = append(w.calls, c)
	return w.enter(f, c.arguments)
}

// enter passes the arguments, and returns the result.
func (w *walker) enter(f *function, arguments []*node) *value {
	w.pass(f, arguments)
	if f.slot == nil {
		return nil
	}
	return &value{slot: f.slot, isRead: !f.shared}
}

func (w *walker) pass(f *function, arguments []*node) {
	for k, argument := range arguments {
		if k >= len(f.parameters) {
			w.escape(w.expr(argument), "it is one of a varying number of arguments")
			continue
		}
		w.give(f.parameters[k], argument, f.strict || f.inTemplate)
		if argument.bare().Opcode == "&" || f.parameters[k].shared {
			w.noteSet(argument, cell{entity: f.parameters[k]})
		}
	}
}

// mathCall gives a function its name for floats, or where it is overloaded, arguments of one type.
func (w *walker) mathCall(c callSite, hasFloatName bool) *value {
	name, isWritten := w.written(&c.callee.Range.Begin)
	if !hasFloatName || !w.isC && (!isWritten || name.String() != c.name) {
		return w.scalarCall(c, mathKinds[c.name])
	}
	values := w.scalars(c.arguments)
	if !isWritten || !name.tuned || w.function.inTemplate {
		values = append(values, new(value)) // Its name cannot change, so neither can its precision.
	}
	result := w.combine(mathKinds[c.name], values...)
	w.add(func(ch *choice) {
		if ch.isSingle(result) {
			ch.replace(name, c.name+"f")
		}
	})
	return result
}

func (w *walker) scalars(arguments []*node) (values []*value) {
	for _, argument := range arguments {
		if v := w.expr(argument); v != nil {
			values = append(values, v)
		}
	}
	return values
}

// scalarCall handles a function whose scalars have one precision, that of its arguments.
func (w *walker) scalarCall(c callSite, kind rewrite.OpKind) *value {
	values := w.scalars(c.arguments)
	result := w.combine(kind, values...)
	if len(values) < 2 {
		return result
	}
	if slices.ContainsFunc(values, func(v *value) bool { return v.text.file == nil }) {
		common := w.newSlot()
		for _, v := range values {
			w.holdTogether(common, v)
		}
		return result
	}
	w.add(func(ch *choice) {
		for _, v := range values {
			ch.exactly(v, ch.isSingle(result))
		}
	})
	return result
}

// genericCall gives each call of the user's template a precision of its own.
func (w *walker) genericCall(c callSite) *value {
	f, own := c.function, w.newSlot()
	if w.hasTemplateArguments(c) && slices.ContainsFunc(append(slices.Clone(f.parameters), f.entity), func(e *entity) bool { return e.slot == f.generic }) {
		own = w.typed(c.callee)
	}
	w.genericCalls = append(w.genericCalls, genericCall{own, f.generic})
	instance := function{strict: true}
	for k, parameter := range f.parameters {
		if parameter.slot == f.generic {
			parameter = &entity{typ: parameter.typ, shared: parameter.shared, slot: own}
			if !w.hasTemplateArguments(c) && k < len(c.arguments) {
				tie(own, w.slotNamed(c.arguments[k]))
			}
		}
		instance.parameters = append(instance.parameters, parameter)
	}
	w.pass(&instance, c.arguments)
	if f.slot == f.generic {
		return &value{slot: own, isRead: !f.shared}
	}
	return &value{slot: f.slot, isRead: !f.shared}
}

// slotNamed returns the slot of an expression that is just a variable, or an element of one.
func (w *walker) slotNamed(n *node) *slot {
	if e := w.assigned(n); e != nil && w.shapeOf(n.Type) != unrelated {
		return e.slot
	}
	return nil
}

// libraryTemplate handles the containers and algorithms, whose storage has one precision, to which they convert scalars.
func (w *walker) libraryTemplate(c callSite) *value {
	common := &value{slot: w.newSlot()}
	if c.object != nil {
		common.slot = c.object.slot
	}
	for _, argument := range c.arguments {
		v := w.expr(argument)
		switch isCopy := w.shapeOf(argument.Type) == scalar && c.name != "swap" && c.name != "move"; {
		case c.name == "accumulate" && isCopy: // Its type is the sum's.
			w.escape(v, "it is passed to "+c.name)
		case w.shapeOf(argument.Type) == opaque:
			w.escape(v, "it is passed to "+c.name)
			w.fix(common.slot, argument, "it is passed to "+c.name+" with a type that is not understood")
		default:
			w.move(common, isCopy, v, false)
		}
	}
	if c.name == "accumulate" {
		return nil
	}
	return common
}

func (w *walker) unknownCall(c callSite) {
	why := "it is passed to " + c.name + ", whose body is not among the files"
	isStream := func(prefix string) bool {
		return c.is("CXXOperatorCallExpr") && c.name == "operator"+prefix && strings.Contains(c.Type.String(), "stream")
	}
	// Text is printed and read in either precision, and C converts what it passes by value.
	takesBoth := isStream("<<") || isStream(">>") || w.isC || strings.HasSuffix(c.name, "printf")
	formats := w.scanFormats(c)
	w.escape(c.object, why)
	if forwarders.MatchString(c.name) {
		w.noteForwarded(c.Type, c.arguments)
		if c.callee.is("MemberExpr") {
			w.noteForwarded(c.callee.Inner[0].Type, c.arguments)
		}
	}
	for k, argument := range c.arguments {
		if rewrite.IsClock(c.name) {
			w.noteSet(argument, cell{})
		}
		if c.function != nil {
			w.exposed = append(w.exposed, exposure{at: argument, typ: argument.Type, deep: true, why: "its record is passed to " + c.name + ", whose body is not among the files"})
		}
		switch v := w.expr(argument); {
		case v == nil || takesBoth && w.shapeOf(argument.Type) == scalar:
		case formats[k].file != nil:
			w.add(func(ch *choice) {
				if ch.lowers(v.slot) {
					ch.replace(formats[k], "")
				}
			})
		default:
			w.escape(v, why)
		}
	}
}

var conversion = regexp.MustCompile(`%(?:%|(\*?)\d*(hh|ll|[hlLjztm])?(\[\^?\]?[^\]]*\]|[a-zA-Z]))`)

// scanFormats returns, for the arguments of scanf, the l in each %lf.
func (w *walker) scanFormats(c callSite) map[int]stretch {
	k := map[string]int{"scanf": 1, "fscanf": 2, "sscanf": 2}[c.name]
	if k == 0 || k > len(c.arguments) || !c.arguments[k-1].bare().is("StringLiteral") {
		return nil
	}
	format, editable := w.editable(c.arguments[k-1].bare())
	if !editable || w.function.inTemplate || slices.ContainsFunc(scan(format.String()), token.isWord) {
		return nil
	}
	lengths := map[int]stretch{}
	for _, at := range conversion.FindAllStringSubmatchIndex(format.String(), -1) {
		if at[2] < 0 || at[3] > at[2] { // It stores nothing.
			continue
		}
		if at[4] >= 0 && format.String()[at[4]:at[5]] == "l" {
			lengths[k] = stretch{format.file, rewrite.Span{Start: format.Start + at[4], End: format.Start + at[5]}}
		}
		k++
	}
	return lengths
}

// construct handles a constructor's call, which clang names only by its type.
func (w *walker) construct(n *node) *value {
	if w.shapeOf(n.Type) == holder {
		object := &value{slot: w.newSlot()}
		if n.is("CXXTemporaryObjectExpr") {
			object.slot = w.typed(n)
		}
		return w.libraryTemplate(callSite{node: n, name: "a constructor", arguments: n.Inner, object: object})
	}
	class, _, _ := strings.Cut(w.expand(n.Type.String()), "<")
	class = strings.TrimSpace(bounds.ReplaceAllString(class, ""))
	class = class[strings.LastIndexAny(class, ": ")+1:]
	for _, f := range w.constructors[class] {
		if slices.ContainsFunc(f.declarations, func(d *node) bool { return d.Type.QualType == n.CtorType.QualType }) {
			f.callers = append(f.callers, call{w.function, w.loops})
			f.strict = f.strict || w.lastToken(n) == "}"
			w.pass(f, n.Inner)
			return nil
		}
	}
	w.noteForwarded(n.Type, n.Inner)
	w.escapeAll(n, "it is passed to a constructor of "+class)
	return nil
}

func (w *walker) lastToken(n *node) string {
	last, isWritten := w.written(&n.Range.End)
	if !isWritten {
		return ""
	}
	return last.String()
}

// noteForwarded notes the classes in a type, and their bases, if the arguments have doubles.
func (w *walker) noteForwarded(t typeName, arguments []*node) {
	if !slices.ContainsFunc(arguments, func(n *node) bool { return w.shapeOf(n.Type) != unrelated }) {
		return
	}
	text := w.expand(t.String())
	for _, r := range w.recordsIn(t) {
		for k, field := range r.fields {
			if field == nil {
				text += " " + r.parts[k].String()
			}
		}
	}
	for _, word := range typeWord.FindAllString(text, -1) {
		w.forwardedTo[word] = true
	}
}

// checkConstructors fixes the parameters that a library's template may be given storage for.
func (p *program) checkConstructors() {
	for _, f := range p.functions {
		if f.definition.is("CXXConstructorDecl") && p.forwardedTo[f.entity.name] {
			for _, parameter := range f.parameters {
				if p.shapeOf(parameter.typ) != scalar || parameter.shared {
					p.fix(parameter.slot, f.definition, "a library calls its constructor")
				}
			}
		}
	}
}
