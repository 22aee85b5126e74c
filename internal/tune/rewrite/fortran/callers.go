package fortran

import "github.com/idem/idem/internal/tune/rewrite"

// openness tells why a procedure of the program that w has walked may have callers that cannot be changed, if so.
func (w *walker) openness(procedure *scope) rewrite.Reason {
	why, escaped := w.escaped[procedure]
	switch {
	case procedure.hidden != "":
		return rewrite.Reason{Position: procedure.first.position(), Text: "which " + procedure.hidden}
	case escaped:
		return rewrite.Reason{Position: why.Position, Text: "and " + why.Text}
	case w.called[procedure] == nil && !w.isUnused(procedure):
		return rewrite.Reason{Position: procedure.first.position(), Text: "whose callers were not found"}
	}
	return rewrite.Reason{}
}

// isUnused reports whether all that could call a procedure is at hand, so that one without callers has none.
func (w *walker) isUnused(procedure *scope) bool {
	switch procedure.parent.kind {
	case "module", "submodule":
		return w.hasMain && !w.lacksModule
	case "file":
		return w.hasMain && !w.lacksModule && !w.lacksExternal
	}
	return !procedure.isInterface() || procedure.hasPeers
}

// A pun is a variable in double precision that a call takes for integers or gives integers, as work arrays are in Fortran 77.
type pun struct {
	statement *statement
	argument  *expr
	value     value
	why       string
}

// keepPuns keeps the variables of the puns that can run. A library has many entries that one program never reaches.
func (w *walker) keepPuns() {
	live := map[*scope]bool{}
	var queue []*scope
	for _, s := range w.scopes {
		if !s.isProcedure() || w.openness(s).Text != "" {
			live[s], queue = true, append(queue, s)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, callee := range w.callees[queue[0]] {
			if !live[callee] {
				live[callee], queue = true, append(queue, callee)
			}
		}
	}
	for _, p := range w.puns {
		w.st, w.scope = p.statement, p.statement.scope
		if live[w.scope.unit()] {
			w.fixedArgument(p.argument, p.value, p.why)
		}
	}
}
