package job

import (
	"fmt"
	"strings"

	"github.com/idem/idem/internal/arith/scalar"
	"github.com/idem/idem/internal/base/view"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/kernel"
)

// The most members that a record lists, and that a message names.
const listedMembers, namedMembers = 1000, 10

// faults are the members of a batch whose solutions are of no use.
type faults struct{ singular, untrusted memberList }

type memberList record.MemberList

// add takes a member that counts from 0, in rising order.
func (l *memberList) add(member int) {
	l.Count++
	if len(l.First) < listedMembers {
		l.First = append(l.First, member+1)
	}
}

func noteSingular[T view.Number](f *faults, member int, solution []T) {
	f.singular.add(member)
	for k := range solution {
		solution[k] = scalar.From[T](kernel.NaN(), kernel.NaN())
	}
}

// gathered returns the list of all ranks, or nil if it is empty.
func (l memberList) gathered(all *collective.Group) *record.MemberList {
	var total record.MemberList
	for _, theirs := range collective.AllGather(all, append([]int{l.Count}, l.First...)) {
		total.Count += theirs[0]
		total.First = append(total.First, theirs[1:min(len(theirs), 1+listedMembers-len(total.First))]...)
	}
	if total.Count == 0 {
		return nil
	}
	return &total
}

func named(l *record.MemberList) string {
	if l.Count == 1 {
		return fmt.Sprint("member ", l.First[0])
	}
	names := strings.ReplaceAll(strings.Trim(fmt.Sprint(l.First[:min(len(l.First), namedMembers)]), "[]"), " ", ", ")
	if l.Count > namedMembers {
		names += fmt.Sprintf(" and %d more", l.Count-namedMembers)
	}
	return "members " + names
}

// judge sets the status from all ranks' faults. cause is what makes a member singular.
func (b *batchRun) judge(mine faults, cause string) {
	b.Singular, b.Untrusted = mine.singular.gathered(b.rank.all()), mine.untrusted.gathered(b.rank.all())
	var messages []string
	if b.Singular != nil {
		b.Status = record.Singular
		messages = append(messages, fmt.Sprintf("%s of %d: singular, with %s, so X is NaN there", named(b.Singular), b.result.Members, cause))
	}
	if b.Untrusted != nil {
		if b.Singular == nil {
			b.Status = record.Untrusted
		}
		messages = append(messages, fmt.Sprintf("%s of %d: X is not to be trusted there: it is wrong, or the matrix is singular to working precision", named(b.Untrusted), b.result.Members))
	}
	b.Message = strings.Join(messages, "; ")
}
