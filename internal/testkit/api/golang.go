package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

func printGo(packages []*types.Package) {
	var exported []types.Object
	for _, p := range packages {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				exported = append(exported, object)
			}
		}
	}
	for _, object := range exported {
		name := nameOf(object)
		switch o := object.(type) {
		case *types.Const:
			fmt.Println("go const", name, spell(o.Type()), "=", o.Val().ExactString())
		case *types.Var:
			fmt.Println("go var", name, spell(o.Type()))
		case *types.Func:
			fmt.Println("go func", name+typeParameters(o.Signature().TypeParams()), spell(o.Type()))
		case *types.TypeName:
			printType(name, o.Type())
			printInterfacesOf(o, exported)
		}
	}
}

func qualifier(p *types.Package) string {
	if isInternal(p.Path()) {
		return "internal"
	}
	return strings.TrimPrefix(p.Path(), module)
}

func nameOf(o types.Object) string { return qualifier(o.Pkg()) + "." + o.Name() }

func spell(t types.Type) string { return types.TypeString(withoutNames(t), qualifier) }

// withoutNames drops the names of a function's parameters and results.
func withoutNames(t types.Type) types.Type {
	signature, isFunction := t.(*types.Signature)
	if !isFunction {
		return t
	}
	unnamed := func(list *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for v := range list.Variables() {
			variables = append(variables, types.NewParam(0, nil, "", withoutNames(v.Type())))
		}
		return types.NewTuple(variables...)
	}
	return types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
}

func typeParameters(list *types.TypeParamList) (text string) {
	for p := range list.TypeParams() {
		text += fmt.Sprintf("[%s %s]", p.Obj().Name(), spell(p.Constraint().Underlying()))
	}
	return text
}

func printType(name string, t types.Type) {
	if generic, ok := t.(interface{ TypeParams() *types.TypeParamList }); ok {
		name += typeParameters(generic.TypeParams())
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		fmt.Println("go type", name, "struct")
		for field := range underlying.Fields() {
			if field.Exported() {
				fmt.Println("go field", name+"."+field.Name(), spell(field.Type()))
			}
		}
	case *types.Interface:
		fmt.Println("go type", name, describeInterface(underlying))
	default:
		fmt.Println("go type", name, spell(underlying))
	}
	if types.Comparable(t) {
		fmt.Println("go comparable", name)
	}
	for receiver, set := range map[string]*types.MethodSet{name: types.NewMethodSet(t), "*" + name: types.NewMethodSet(types.NewPointer(t))} {
		for method := range set.Methods() {
			if method.Obj().Exported() {
				fmt.Println("go method", receiver+"."+method.Obj().Name(), spell(method.Type()))
			}
		}
	}
}

// describeInterface names all methods of one that users can implement, since one more would break their types.
func describeInterface(t *types.Interface) string {
	if !t.IsMethodSet() {
		return spell(t)
	}
	var names []string
	for method := range t.Methods() {
		if !method.Exported() {
			return "sealed interface"
		}
		names = append(names, method.Name())
	}
	slices.Sort(names)
	return "interface of " + strings.Join(names, ", ")
}

// printInterfacesOf tells, above all, which types are options.
func printInterfacesOf(t *types.TypeName, exported []types.Object) {
	for _, other := range exported {
		contract, isInterface := other.Type().Underlying().(*types.Interface)
		_, isType := other.(*types.TypeName)
		if isInterface && isType && other != t && contract.NumMethods() > 0 && types.AssignableTo(t.Type(), other.Type()) {
			fmt.Println("go implements", nameOf(t), nameOf(other))
		}
	}
}
