package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/base/abort"
	"github.com/idem/idem/internal/collective"
	"github.com/idem/idem/internal/collective/agree"
	"github.com/idem/idem/internal/linalg/solve"
	"github.com/idem/idem/internal/setup/plan"
)

const planOption, tunedPlan = "plan", "tuned"

func parsePlan(_ *settings, text string) (err error) {
	if text != none && text != tunedPlan {
		_, err = plan.Parse(text)
	}
	return err
}

// followPlan sets the options that the job's plan stands for, if it asks for one.
func (s *session) followPlan(cmd *cobra.Command, settled *settings) (err error) {
	from := settled.sources[planOption]
	switch from.text {
	case none:
		return nil
	case tunedPlan:
		from.text, err = s.sharePlan(cmd, settled)
		if err != nil {
			return err
		}
	}
	p, err := plan.Parse(from.text)
	if err != nil {
		return err
	}
	if cmd.Flags().Lookup(slicesOption) != nil {
		err = settled.followForProduct(cmd, from, &p)
	} else {
		err = settled.followForSolve(cmd, from, &p)
	}
	settled.Plan = &p
	return errors.Join(err, cmd.Flags().Set(planOption, p.String()))
}

// sharePlan returns the plan in rank 0's profile, on all tasks. They meet again before the job.
func (s *session) sharePlan(cmd *cobra.Command, settled *settings) (text string, err error) {
	if err := s.meet(facts(cmd), nil); err != nil {
		return "", err
	}
	if p := settled.tuned.Profile; p != nil && p.Plan != nil {
		text = p.Plan.String()
	}
	if s.tasks() > 1 {
		defer abort.Catch(&err)
		text = agree.Text(collective.NewGroup(s.world.Comm), text, 0)
	}
	if text == "" {
		return "", fmt.Errorf("%s: no profile with a precision plan is in force on rank 0; run idem tune with max-error in its config", settled.sources[planOption].place)
	}
	s.met = false
	return text, nil
}

// adopt gives an option the plan's value, unless a stronger source has set it.
func (s *settings) adopt(cmd *cobra.Command, from source, name, text string) error {
	switch other := s.sources[name]; {
	case other.precedence > from.precedence:
		return nil
	case other.precedence == from.precedence:
		return fmt.Errorf("%s: the plan sets %s, and so does %s; drop one", from.place, name, other.place)
	}
	from.text = text
	s.sources[name] = from
	o := options[slices.IndexFunc(options, func(o option) bool { return o.name == name })]
	return errors.Join(o.parse(s, text), cmd.Flags().Set(name, text))
}

// followForSolve leaves in p what the job does, so that its text replays it.
func (s *settings) followForSolve(cmd *cobra.Command, from source, p *plan.Plan) error {
	for _, o := range [][2]string{{"arith", p.Factors.String()}, {"precision", p.Precision.String()}, {"refine", strconv.Itoa(p.Refine)}} {
		if err := s.adopt(cmd, from, o[0], o[1]); err != nil {
			return err
		}
	}
	overruled := s.sources["arith"].precedence > from.precedence
	if overruled {
		p.Solves = s.Arithmetic
	}
	p.Precision, p.Factors, p.Refine = s.solve.Precision, s.Arithmetic, s.solve.Steps
	if p.Precision == solve.Auto && overruled {
		p.Precision = solve.Double
	}
	if p.Precision == solve.Mixed {
		p.Solves = p.Factors
	}
	p.Normalize()
	s.solve.Precision, s.solve.ArithmeticGiven = p.Precision, p.Precision != solve.Auto
	return nil
}

func (s *settings) followForProduct(cmd *cobra.Command, from source, p *plan.Plan) error {
	tolerance := none
	if p.FewestSlices {
		tolerance = fmt.Sprint(p.MaxError)
	}
	for _, o := range [][2]string{{slicesOption, allSlices}, {productErrorOption, tolerance}} {
		if err := s.adopt(cmd, from, o[0], o[1]); err != nil {
			return err
		}
	}
	return s.settleOzaki(cmd)
}
