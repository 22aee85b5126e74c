package c

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// An entity is what a name stands for, in all translation units.
type entity struct {
	name string
	typ  typeName
	slot *slot // nil unless its type holds doubles
	// shared says that it is a double that another name may stand for: a reference.
	shared   bool
	isLocal  bool
	function *function
	record   *record // of a field
}

// A function has its entity's slot for its result.
type function struct {
	*entity
	name       string // with its class
	parameters []*entity
	definition *node
	unit       *unit
	// generic is the slot of all that has a template parameter's type, in an instance of a template.
	generic        *slot
	typeParameters []string
	inTemplate     bool
	specializes    bool

	declarations []*node
	// strict says that it has overloads, among which the arguments' types choose. A twin is one that takes floats for its doubles.
	strict, hasTwin bool
	oldStyle        bool // its definition lists its parameters' types after the parentheses

	callers    []call
	referenced bool
	loops      int // see depth
	measured   bool
}

type call struct {
	from  *function
	loops int
}

// depth returns the most loops around a chain of calls to the function.
func (f *function) depth() int {
	if !f.measured {
		f.measured = true
		for _, c := range f.callers {
			f.loops = max(f.loops, c.from.depth()+c.loops)
		}
	}
	return f.loops
}

// A unit is a translation unit.
type unit struct {
	declarations []*node
	isC          bool
	entities     map[string]*entity // by the IDs of their declarations
	keys         map[string]string  // likewise
}

// isImplicit reports whether a declaration is one that C makes up for a call, which is not in the tree.
func (u *unit) isImplicit(id string) bool {
	for n := range under(u.declarations) {
		if n.ReferencedDecl != nil && n.ReferencedDecl.ID == id {
			return n.ReferencedDecl.Type.QualType == "int ()"
		}
	}
	return false
}

// A scope is where a declaration stands.
type scope struct {
	*unit
	owner    string
	function *function
	record   *record
	// typeParameters are those of the templates around it, and frozen says why nothing in it can change.
	typeParameters []string
	frozen         string
}

// collectTypedefs notes what each name means. One with two meanings is given neither.
func (p *program) collectTypedefs(n *node) {
	switch {
	case n.is("ClassTemplateDecl", "FunctionTemplateDecl", "TypeAliasTemplateDecl"):
		return
	case n.is("TypedefDecl", "TypeAliasDecl") && n.Type.String() != n.Name:
		meaning := n.Type.String()
		if other, found := p.typedefs[n.Name]; found && other != meaning && strings.Contains(other+meaning, "double") {
			meaning = "ambiguous<double>"
		}
		p.typedefs[n.Name] = meaning
	}
	for _, c := range n.Inner {
		p.collectTypedefs(c)
	}
}

func (p *program) declareAll(n *node, in scope) {
	for _, c := range n.Inner {
		p.declare(c, in)
	}
}

func (p *program) declare(n *node, in scope) {
	switch {
	case n.is("FunctionTemplateDecl", "ClassTemplateDecl"):
		p.declareTemplate(n, in)
	case n.is("ClassTemplatePartialSpecializationDecl", "VarTemplateDecl", "TypeAliasTemplateDecl"):
	case n.is("RecordDecl", "CXXRecordDecl", "ClassTemplateSpecializationDecl"):
		p.declareRecord(n, in)
	case n.isFunction():
		p.declareFunction(n, in)
	case n.is("TypedefDecl", "TypeAliasDecl"):
		p.declareTypedef(n, in)
	case n.is("VarDecl", "FieldDecl"):
		p.declareVariable(n, in)
		p.declareAll(n, in)
	case n.is("LambdaExpr"):
		p.declare(n.Inner[0], in) // Its class has its body.
	default:
		p.declareAll(n, in)
	}
}

// declareTemplate declares the instances, which follow the pattern.
func (p *program) declareTemplate(n *node, in scope) {
	in.typeParameters = append(slices.Clip(in.typeParameters), "")
	for _, c := range n.Inner {
		switch {
		case c.is("TemplateTypeParmDecl"):
			in.typeParameters = append(in.typeParameters, c.Name)
		case c.child("TemplateArgument") != nil:
			p.declare(c, in)
		}
	}
}

func placeKey(n *node) string {
	at := n.Loc.used()
	if at.file == nil {
		return n.ID
	}
	key := fmt.Sprint(at.file.Name, ":", at.Offset, n.Name)
	if n.Loc.SpellingLoc != nil {
		key += fmt.Sprint(":", n.Loc.SpellingLoc.Offset)
	}
	return key
}

// linkKey is the same for all declarations of a function or a global variable.
func (in scope) linkKey(n *node) string {
	key := cmp.Or(n.MangledName, placeKey(n))
	if at := n.Loc.used(); at.file != nil && (n.StorageClass == "static" && in.record == nil || strings.Contains(key, "_GLOBAL__N")) {
		key += " in " + at.file.Name
	}
	in.keys[n.ID] = cmp.Or(in.keys[n.PreviousDecl], key)
	return in.keys[n.ID]
}

func (p *program) entity(key, name string, t typeName) *entity {
	if p.entities[key] == nil {
		p.entities[key] = &entity{name: name, typ: t}
	}
	return p.entities[key]
}

func (p *program) declareRecord(n *node, in scope) {
	if !n.CompleteDefinition {
		return
	}
	if n.is("ClassTemplateSpecializationDecl") {
		in.frozen, in.typeParameters = "it belongs to a class template", append(slices.Clip(in.typeParameters), "")
	}
	if n.TagUsed == "union" {
		in.frozen = "it lies in a union"
	}
	names := p.namesOfRecord(n)
	in.owner, in.function = strings.Trim(cmp.Or(names[0], in.owner), ":)"), nil
	e := p.entity(placeKey(n), n.Name, typeName{})
	isNew := e.record == nil
	if isNew {
		e.record = new(record)
		for _, name := range names {
			p.records[name] = append(p.records[name], e.record)
		}
		for _, base := range n.Bases {
			e.record.fields, e.record.parts = append(e.record.fields, nil), append(e.record.parts, base.Type)
		}
	}
	in.record = e.record
	p.declareAll(n, in)
	for _, c := range n.Inner {
		if c.is("FieldDecl") && isNew {
			e.record.fields, e.record.parts = append(e.record.fields, in.entities[c.ID]), append(e.record.parts, c.Type)
		}
		if c.is("FieldDecl") && n.TagUsed == "union" {
			p.exposed = append(p.exposed, exposure{at: c, typ: c.Type, why: in.frozen})
		}
	}
}

// namesOfRecord returns its own name or else its typedef's, and what clang calls it if it has neither.
func (p *program) namesOfRecord(n *node) []string {
	at := n.Loc.used()
	if n.Name != "" || at.file == nil {
		return []string{n.Name}
	}
	names := []string{""}
	end := p.invocation(&n.Range.End)
	if end.file != nil {
		names[0] = end.token(end.index(end.End)).text
	}
	if !(token{text: names[0]}).isWord() {
		names[0] = ""
	}
	line := at.file.at(at.Offset).Line
	return append(names, fmt.Sprintf(":%d:%d)", line, at.Offset-at.file.lineStarts[line-1]+1))
}

func (p *program) declareTypedef(n *node, in scope) {
	if c := p.callbackOf(n.Type); c != nil {
		p.declareCallback(c, n, n.Type, in)
	}
	if p.shapeOf(n.Type) == unrelated || p.shapeOf(n.Type) == opaque || p.isScalarName(n.Name) || in.typeParameters != nil {
		return
	}
	e := p.entity(placeKey(n), n.Name, n.Type)
	if e.slot != nil {
		return
	}
	p.nameSlot(e, n, in)
	placed := false
	if end := p.invocation(&n.Range.End); n.is("TypeAliasDecl") && end.file != nil {
		placed = p.place(declarator{slot: e.slot}, end.file, end.index(n.Loc.used().Offset)+1, end.index(end.End), n, nil)
	} else {
		placed = p.placeDeclaration(e.slot, n, nil)
	}
	if !placed {
		p.fix(e.slot, n, notSpelled)
	}
	tie(p.holderTypedefs[n.Name], e.slot)
	p.holderTypedefs[n.Name] = e.slot
}

func (p *program) declareVariable(n *node, in scope) {
	key := placeKey(n) + " " + n.Type.QualType
	if n.IsImplicit || in.function != nil && in.function.inTemplate {
		key += fmt.Sprintf(" in %p", in.function)
	}
	if n.is("VarDecl") && (in.function == nil || n.StorageClass == "extern") {
		key = in.linkKey(n)
	}
	e := p.entity(key, n.Name, n.Type)
	in.entities[n.ID], e.isLocal = e, in.function != nil && n.StorageClass != "extern"
	if n.is("FieldDecl") {
		e.record = in.record
	}
	if n.parent.is("CXXCatchStmt") {
		in.frozen = "its type chooses what is caught"
	}
	p.giveSlot(e, n, n.Type, in)
	isDynamicShared := in.function != nil && slices.ContainsFunc(p.wordsBefore(n), func(t token) bool { return t.text == "__shared__" })
	if n.StorageClass != "extern" || n.initializer() != nil || isDynamicShared {
		p.defined[e] = true
	} else if !p.defined[e] {
		p.externs[e] = n
	}
}

const notSpelled = "its type is not written out where it is declared"

func (p *program) nameSlot(e *entity, n *node, in scope) {
	if e.slot == nil {
		e.slot = p.newSlot()
	}
	at := n.Loc.used()
	if at.file == nil || e.slot.listed && (!at.file.tuned || in.function == nil || in.function.definition == nil || n.Name == "") {
		return
	}
	e.slot.name, e.slot.owner = cmp.Or(n.Name, "unnamed"), cmp.Or(in.owner, strings.TrimSuffix(filepath.Base(at.file.Name), filepath.Ext(at.file.Name)))
	if n.isFunction() {
		e.slot.name = "result"
	}
	e.slot.at, e.slot.listed = p.at(n), at.file.tuned
	e.slot.array = p.shapeOf(e.typ) == holder || e.shared
}

// giveSlot ties an entity's slot to the type in one of its declarations.
func (p *program) giveSlot(e *entity, n *node, t typeName, in scope) {
	kind := p.shapeOf(t)
	if kind == unrelated {
		return
	}
	e.typ = t
	if c := p.callbackOf(t); c != nil {
		e.slot = c.anchor
		p.declareCallback(c, n, t, in)
		return
	}
	e.shared = kind == scalar && strings.HasSuffix(p.expand(t.String()), "&") && (!n.is("ParmVarDecl") || p.isWritableReference(t))
	if n.IsImplicit || (kind == holder || e.shared) && n.is("VarDecl") && p.isDeduced(n) {
		e.slot = cmp.Or(e.slot, p.newSlot()) // Its type is that of what it is given.
		return
	}
	if in.function != nil && in.function.generic != nil && p.namesParameter(n, in.typeParameters) {
		e.slot = in.function.generic
		if kind == opaque {
			p.fix(e.slot, n, "a template puts it into a type that is not understood")
		}
		return
	}
	p.nameSlot(e, n, in)
	switch {
	case in.frozen != "":
		p.fix(e.slot, n, in.frozen)
	case kind == opaque:
		e.slot.listed = e.slot.listed && !parameters.MatchString(p.expand(t.String()))
		p.fix(e.slot, n, "its type is not a double, or a pointer, array or standard container of them")
	case !p.placeDeclaration(e.slot, n, in.typeParameters):
		p.fix(e.slot, n, notSpelled)
	}
}

// wordsBefore returns the tokens of a declaration up to its name.
func (p *program) wordsBefore(n *node) []token {
	first, name := p.invocation(&n.Range.Begin), n.Loc.used()
	if first.file == nil || name.file != first.file {
		return nil
	}
	from := first.index(first.Start)
	return first.tokens[from:max(from, first.index(name.Offset))]
}

func (p *program) isDeduced(n *node) bool {
	return slices.ContainsFunc(p.wordsBefore(n), func(t token) bool { return t.text == "auto" })
}

func (p *program) namesParameter(n *node, typeParameters []string) bool {
	return slices.ContainsFunc(p.wordsBefore(n), func(t token) bool { return slices.Contains(typeParameters, t.text) })
}

func (p *program) declareFunction(n *node, in scope) {
	key := in.linkKey(n)
	e := p.entity(key, n.Name, typeName{})
	in.entities[n.ID] = e
	if e.function == nil {
		e.function = &function{entity: e, name: n.Name, inTemplate: in.typeParameters != nil, typeParameters: in.typeParameters}
		if in.record != nil {
			e.function.name = in.owner + "." + n.Name
		}
		if n.parent.is("FunctionTemplateDecl") && in.frozen == "" {
			e.function.generic = p.newSlot()
		}
		p.functions = append(p.functions, e.function)
	}
	f := e.function
	if n.IsImplicit && n.is("FunctionDecl") { // It is called with no declaration.
		return
	}
	f.declarations = append(f.declarations, n)
	if n.child("CompoundStmt", "CXXTryStmt") != nil && f.definition == nil {
		f.definition, f.unit = n, in.unit
	}
	in.owner, in.function, in.record = f.name, f, nil
	if !n.is("CXXConstructorDecl", "CXXDestructorDecl") {
		p.giveSlot(e, n, resultType(n.Type), in)
	}
	count := 0
	for _, c := range n.Inner {
		if !c.is("ParmVarDecl") {
			p.declare(c, in)
			continue
		}
		if count == len(f.parameters) {
			f.parameters = append(f.parameters, &entity{name: c.Name, typ: c.Type})
		}
		in.entities[c.ID] = f.parameters[count]
		if !n.IsImplicit {
			p.giveSlot(f.parameters[count], c, c.Type, in)
		}
		if first := p.invocation(&c.Range.Begin); in.isC && first.file != nil {
			f.oldStyle = f.oldStyle || slices.Contains([]string{")", ";"}, first.token(first.index(first.Start)-1).text)
		}
		count++
	}
	switch {
	case in.typeParameters != nil:
	case n.child("TemplateArgument") != nil:
		f.specializes = true
		p.fixSignature(f, n, "its function specializes a template")
	case n.PreviousDecl != "" && in.entities[n.PreviousDecl] == nil && !in.isImplicit(n.PreviousDecl):
		p.fixSignature(f, n, "its function is declared in a header that is not being tuned")
	}
}
