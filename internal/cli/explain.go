package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/engine/ozaki"
	"github.com/idem/idem/internal/job"
	"github.com/idem/idem/internal/setup/selector"
	"github.com/idem/idem/internal/tune/model"
	"github.com/idem/idem/internal/tune/node/training"
)

func (s *session) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain A B",
		Short:   "Show which variant --method ozaki picks for A·B, and why",
		Example: "  idem explain A.npy B.npy\n  idem explain gen:family3:500 gen:family3:500:2 --train 10s",
		Args:    arguments(2, 2),
	}
	addOptions(cmd, "threads")
	budget := cmd.Flags().Duration("train", 0, "train a forest for this `time`, as in 10s, in place of the profile's")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settled, err := s.settle(cmd)
		switch {
		case err != nil:
			return err
		case s.tasks() > 1:
			return errors.New("explain runs as one task, since each rank makes its own choice")
		case cmd.Flags().Changed("train") && *budget <= 0:
			return fmt.Errorf("--train: want a time above 0, not %v", *budget)
		}
		var choice ozaki.Choice
		o := settled.tuned.Options
		if err := s.run(cmd, settled.Settings, func(r *job.Rank, _ bool) {
			choice, o.Threads = job.ChooseVariant(r, args[0], args[1]), r.Threads
		}); err != nil {
			return err
		}
		var forest *selector.Selector
		origin := "in " + settled.tuned.Path
		if p := settled.tuned.Profile; p != nil {
			forest = p.Selector
		}
		if *budget > 0 && !choice.Narrow {
			forest, err = training.Train(context.Background(), o, *budget, nil, nil)
			if err != nil {
				return err
			}
			origin = "trained just now, which is not saved"
		}
		s.explain(choice, forest, origin)
		return nil
	}
	return cmd
}

func (s *session) explain(choice ozaki.Choice, forest *selector.Selector, origin string) {
	product := "product\tA·B"
	if choice.Transposed {
		product = "product\tBᵀ·Aᵀ, since B is the sparser: below, A stands for Bᵀ and B for Aᵀ"
	}
	if forest == nil || choice.Narrow || !forest.Covers(choice.Features) {
		s.out.table(append([]string{product}, ruleRows(choice, forest)...))
		return
	}
	e := training.Explain(forest, choice.Features)
	chosen := e.Ranking[0]
	var ranks []string
	for _, r := range e.Ranking[:3] {
		ranks = append(ranks, fmt.Sprintf("%v %.3f", r.Variant, r.Score))
	}
	picker := fmt.Sprintf("%v, %s", forest, origin)
	if _, isFixed := forest.Fixed(); isFixed {
		picker += "; the scores below are that forest's"
	}
	s.out.table([]string{
		product, "variant\t" + forest.Select(choice.Features).String(), "picked by\t" + picker,
		"best scores\t" + strings.Join(ranks, ", ") + " (the fastest scores 1, and each 5% of time lost halves it)",
	})

	rows := []string{"feature\tvalue\tSHAP\tLIME\twhere", fmt.Sprintf("(baseline)\t\t%.3f\t%.3f\t", e.Expected, e.Intercept)}
	var idle []string
	for _, effect := range e.Effects {
		if math.Abs(effect.SHAP) < 0.0005 { // It would print as 0.
			idle = append(idle, effect.Name)
			continue
		}
		rows = append(rows, fmt.Sprintf("%s\t%.4g\t%+.3f\t%+.3f\t%s", effect.Name, effect.Value, effect.SHAP, effect.LIME.Weight, condition(effect.LIME)))
	}
	s.out.line("")
	s.out.table(append(rows, fmt.Sprintf("(score)\t\t%.3f\t\tLIME's R² is %.2f", chosen.Score, e.Fit)))
	s.out.line("")
	s.out.table([]string{"no effect on this product\t" + listOrNone(idle), "no effect in training, and dropped\t" + listOrNone(forest.Dropped())})
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return none
	}
	return strings.Join(names, ", ")
}

func condition(t model.Term) string {
	var parts []string
	if !math.IsInf(t.Above, 0) {
		parts = append(parts, fmt.Sprintf("> %.4g", t.Above))
	}
	if !math.IsInf(t.AtMost, 0) {
		parts = append(parts, fmt.Sprintf("≤ %.4g", t.AtMost))
	}
	return strings.Join(parts, " and ")
}

// ruleRows explains a choice that no forest made.
func ruleRows(choice ozaki.Choice, forest *selector.Selector) []string {
	hint := "; idem tune or --train gives a forest"
	if forest != nil {
		hint = fmt.Sprintf("; the forest has seen sizes only up to %d, and longer training reaches further", forest.Largest())
	}
	variant, reason := ozaki.Rule(choice.Features.SparseSlices), "A has no sparse slice"+hint
	if choice.Narrow {
		variant, reason = choice.Variant, "B has too few slices to repay compressing any of A"
	} else if choice.Features.SparseSlices > 0 {
		reason = "A has a sparse slice" + hint
	}
	rows := []string{"variant\t" + variant.String(), "picked by\tthe rule: " + reason}
	for f, value := range selector.Values(choice.Features) {
		rows = append(rows, fmt.Sprintf("%s\t%.6g", selector.FeatureNames[f], value))
	}
	return rows
}
