package c

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A callback is a kind of pointer to a function. It stands for all such pointers whose parameters hold doubles
// in the same places, and for the functions that they may point to, so that these all change together.
type callback struct {
	*function
	// anchor is the slot of the pointers themselves. It has no precision, but if it is fixed, so is the signature.
	anchor *slot
}

// functionType matches a function's type, a pointer to one, or an array of such pointers.
var functionType = regexp.MustCompile(`^([^()<]+?) ?(?:\(\*[\w *]*(?:\[\d*\])*\))?\(([^()<.]+)\)$`)

// callbackOf returns nil for any other type, and for one that has no doubles.
func (p *program) callbackOf(t typeName) *callback {
	if p.shapeOf(t) != opaque {
		return nil
	}
	match := functionType.FindStringSubmatch(p.expand(t.String()))
	if match == nil {
		return nil
	}
	var parts []*entity
	var key string
	for _, text := range append(strings.Split(match[2], ","), match[1]) {
		e := &entity{typ: typeName{QualType: strings.TrimSpace(text)}}
		if p.shapeOf(e.typ) == opaque || strings.HasPrefix(e.typ.QualType, "*") {
			return nil
		}
		e.shared = p.shapeOf(e.typ) == scalar && strings.HasSuffix(e.typ.QualType, "&")
		parts, key = append(parts, e), key+fmt.Sprint(p.shapeOf(e.typ), e.shared)
	}
	if p.callbacks[key] == nil {
		for _, e := range parts {
			if p.shapeOf(e.typ) != unrelated {
				e.slot = p.newSlot()
			}
		}
		last := len(parts) - 1
		p.callbacks[key] = &callback{&function{entity: parts[last], parameters: parts[:last]}, p.newSlot()}
	}
	return p.callbacks[key]
}

// declareCallback gives the signature the types that a declaration of a pointer spells.
func (p *program) declareCallback(c *callback, n *node, t typeName, in scope) {
	isByTypedef := !strings.Contains(t.QualType, "(") && functionType.MatchString(p.expand(t.QualType))
	switch {
	case in.frozen != "":
		p.fix(c.anchor, n, in.frozen)
	case isByTypedef:
	case in.typeParameters != nil || n.isFunction() || !p.placeSignature(c, n):
		p.fix(c.anchor, n, "a pointer to its function has a type that is not written out")
	}
}

func (p *program) placeSignature(c *callback, n *node) bool {
	last, isWritten := p.written(&n.Range.End)
	first, found := p.start(n)
	if !found || n.is("TypeAliasDecl") || !isWritten && n.initializer() == nil {
		return false
	}
	// The parameters follow the brackets around the name, if there are any.
	f, open := first.file, first.index(first.Start)
	if name, isNamed := p.written(&n.Loc); n.Name != "" && isNamed && name.file == f {
		open = f.index(name.End)
	} else if n.Name != "" || last.file != f {
		return false
	}
	for f.token(open).text != "(" || f.token(open+1).text == "*" {
		open++
		if slices.Contains([]string{"", ",", ";", "="}, f.token(open).text) {
			return false
		}
	}
	end, starts := closing(f.tokens, open), []int{open + 1}
	for k := open + 1; k < end; k++ {
		if f.tokens[k].text == "," {
			starts = append(starts, k+1)
		}
	}
	if len(starts) != len(c.parameters) || len(f.directivesIn(first.Start, f.tokens[end].Start)) > 0 {
		return false
	}
	starts = append(starts, end+1)
	for k, parameter := range c.parameters {
		if parameter.slot != nil && !p.place(declarator{slot: parameter.slot}, f, starts[k], starts[k+1]-1, n, nil) {
			return false
		}
	}
	return c.slot == nil || p.placeDeclaration(c.slot, n, nil)
}

// address handles a function that is named and not called.
func (w *walker) address(f *function, n *node) *value {
	f.referenced = true
	c := w.callbackOf(n.Type)
	if c == nil || !f.definition.is("FunctionDecl") || f.inTemplate || f.oldStyle || len(f.parameters) != len(c.parameters) {
		w.fixSignature(f, n, "the address of its function is taken")
		return nil
	}
	f.callers = append(f.callers, call{from: c.function})
	tieSignatures(f, c.function)
	return &value{slot: c.anchor}
}

// settleCallbacks fixes the signatures that code which is not understood may give or call.
func (p *program) settleCallbacks() {
	reasons := map[*slot]string{}
	for _, s := range slices.Backward(p.slots) {
		if s.fixed != "" {
			reasons[s.root()] = s.fixed
		}
	}
	for _, c := range p.callbacks {
		why := reasons[c.anchor.root()]
		for _, e := range append(slices.Clip(c.parameters), c.entity) {
			if why != "" && e.slot != nil {
				e.slot.fixed = "it belongs to a function behind a pointer, of which this holds: " + why
			}
		}
	}
}
