package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/idem/idem/tune"
)

func (s *session) oatGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "generate FILE... -o DIR",
		Short:   "Write the candidates that the directives in Fortran, C, C++, CUDA or Go files describe",
		Example: "  idem oat generate kernel.f90 -I ../share -o candidates",
		Args:    arguments(1, 1<<16),
	}
	var output fileName
	cmd.Flags().VarP(&output, "output", "o", "write each candidate as `DIR`/CANDIDATE/FILE")
	include := cmd.Flags().StringArrayP("include", "I", nil, "also read the modules, included files and callers in `DIR`")
	flags := cmd.Flags().String("flags", "", "the compiler's `flags`, such as '-DN=8 -std=c99' or -fdefault-real-8")
	macros := cmd.Flags().StringArrayP("define", "D", nil, "define `NAME[=VALUE]` for the preprocessor, and change only the branches that it takes")
	_ = cmd.MarkFlagRequired("output") // fails only for a flag that does not exist
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if s.tasks() > 1 {
			return errors.New("oat generate runs as one task")
		}
		candidates, err := tune.Generate(cmd.Context(), tune.GenerateOptions{Sources: names, Include: *include, Macros: *macros, Flags: *flags, Output: string(output)})
		if err != nil {
			return err
		}
		var rows []string
		for _, c := range candidates {
			rows = append(rows, c.Name+"\t"+c.Description)
		}
		s.out.table(rows)
		return nil
	}
	return cmd
}
