// Package c is the front end for C, C++ and CUDA. It changes text in place, guided by clang's syntax tree.
//
// Each variable, field, parameter and result that holds doubles has a slot, and so has each type in an expression.
// One walk of the code ties the slots that must change together, fixes those whose use it does not understand,
// and leaves rules, which make a candidate's edits.
package c

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/idem/idem/internal/tune/rewrite"
)

type program struct {
	loader
	units []*unit
	// unread are the files of the context that clang refused.
	unread []rewrite.File
	macros map[string]macro

	typedefs, expansions map[string]string
	shapes               map[string]shape
	holderTypedefs       map[string]*slot
	records              map[string][]*record

	entities     map[string]*entity // by keys that hold in all units
	defined      map[*entity]bool
	externs      map[*entity]*node
	functions    []*function
	constructors map[string][]*function
	callbacks    map[string]*callback
	// forwardedTo has the classes that a library may construct from the user's doubles, as make_unique does.
	forwardedTo map[string]bool

	slots, variables []*slot
	sites            []*site
	sitesAt          map[stretch]*site
	exposed          []exposure
	genericCalls     []genericCall
	flows            rewrite.Flows[cell]
	operations       []operation
	rules            []rule
	graph            rewrite.Graph

	// reads and calls are for the directives.
	reads   []*value
	calls   []callSite
	marks   []*rewrite.Mark
	regions []*region
}

func newProgram() *program {
	return &program{
		macros: map[string]macro{}, typedefs: map[string]string{}, expansions: map[string]string{}, shapes: map[string]shape{},
		holderTypedefs: map[string]*slot{}, records: map[string][]*record{},
		entities: map[string]*entity{}, defined: map[*entity]bool{}, externs: map[*entity]*node{},
		constructors: map[string][]*function{}, callbacks: map[string]*callback{}, forwardedTo: map[string]bool{},
		sitesAt: map[stretch]*site{}, flows: rewrite.Flows[cell]{},
	}
}

func (p *program) analyze() {
	for _, u := range p.units {
		for _, n := range u.declarations {
			p.collectTypedefs(n)
		}
	}
	for _, u := range p.units {
		for _, n := range u.declarations {
			p.declare(n, scope{unit: u})
		}
	}
	for _, f := range p.functions {
		if len(f.declarations) > 0 && f.declarations[0].is("CXXConstructorDecl") {
			p.constructors[f.entity.name] = append(p.constructors[f.entity.name], f)
		}
	}
	p.checkSignatures()
	p.walkAll()
	p.checkConstructors()
	p.fixUnread()
	p.fixTypeSources()
	p.settleExposures(p.unread == nil && p.entities["main"] != nil)
	p.fixClocks()
	p.settleCallbacks()
	p.buildGraph()
	p.addHeaders()
}

// fixUnread fixes what a file that could not be read may use: functions, fields and global variables that it names.
func (p *program) fixUnread() {
	for _, f := range p.unread {
		names := map[string]bool{}
		for _, t := range scan(string(f.Text)) {
			names[t.text] = true
		}
		why := "clang could not read " + f.Name + ", which names it"
		for _, e := range p.entities {
			switch {
			case !names[e.name] || e.function != nil && e.function.declarations == nil:
			case e.function != nil:
				p.fixSignature(e.function, e.function.declarations[0], why)
			case e.slot != nil && e.slot.fixed == "" && !e.isLocal:
				e.slot.fixed = why
			}
		}
	}
}

var typeOfExpression = regexp.MustCompile(`\b(?:typeof|decltype) ?\((.*)\)`)

// fixTypeSources fixes the variables from which typeof or decltype gives a declaration its type, unless that is a local copy.
func (p *program) fixTypeSources() {
	for _, u := range p.units {
		for n := range under(u.declarations) {
			if !strings.HasSuffix(n.Kind, "Decl") || n.is("VarDecl") && n.Type.String() == "double" && n.initializer() != nil {
				continue
			}
			match := typeOfExpression.FindStringSubmatch(n.Type.QualType)
			if match == nil {
				continue
			}
			names := typeWord.FindAllString(match[1], -1)
			for _, e := range u.entities {
				if slices.Contains(names, e.name) {
					p.fix(e.slot, n, "a declaration takes its type from one of this name")
				}
			}
		}
	}
}

// addHeaders adds to the files that are returned the headers that a candidate may change.
func (p *program) addHeaders() {
	headers := map[*file]bool{}
	for _, f := range p.files {
		if f != nil && f.tuned && !slices.Contains(p.tuned, f) {
			headers[f] = true
		}
	}
	p.tuned = append(p.tuned, slices.SortedFunc(maps.Keys(headers), func(a, b *file) int { return strings.Compare(a.Name, b.Name) })...)
}

// Graph implements [rewrite.Program].
func (p *program) Graph() *rewrite.Graph { return &p.graph }

func (p *program) newChoice() *choice {
	c := &choice{lowered: map[*slot]bool{}, edits: map[*file]*rewrite.Edits{}, made: map[madeEdit]bool{}}
	for _, f := range p.tuned {
		c.edits[f] = rewrite.NewEdits(f.Text)
	}
	return c
}

func (p *program) follow(c *choice) {
	for _, s := range p.sites {
		s.retype(c)
	}
	for _, r := range p.rules {
		r(c)
	}
}

// Retype implements [rewrite.Program].
func (p *program) Retype(single []bool) ([]rewrite.File, error) {
	if err := p.graph.Check(single); err != nil {
		return nil, err
	}
	c := p.newChoice()
	for k, s := range p.variables {
		c.lowered[s.root()] = single[k]
	}
	p.follow(c)
	return p.render(c, nil), nil
}
