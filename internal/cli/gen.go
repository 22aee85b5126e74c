package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/data/matfile"
	"github.com/idem/idem/internal/data/matgen"
	"github.com/idem/idem/internal/job"
)

func (s *session) genCommand() *cobra.Command {
	var long strings.Builder
	long.WriteString("Write a test matrix, with the same bits on any CPU. The kinds are:\n")
	for _, kind := range matgen.Kinds() {
		fmt.Fprintf(&long, "\n  %-16s %s", kind, matgen.Describe(kind))
	}
	cmd := &cobra.Command{
		Use:       "gen KIND --size N -o A",
		Short:     "Write a test matrix",
		Long:      long.String(),
		Args:      arguments(1, 1),
		ValidArgs: matgen.Kinds(),
	}
	var output fileName
	cmd.Flags().VarP(&output, "output", "o", "write the matrix to a .npy, .mtx or .mtx.gz file")
	size := cmd.Flags().String("size", "", "`N` for a square matrix, ROWSxCOLS, or MEMBERSxROWSxCOLS for a stack")
	typeName := cmd.Flags().String("type", matfile.Float64.String(), "the `type` of the entries: float32, float64, complex64 or complex128")
	seed := cmd.Flags().String("seed", matgen.DefaultSeed, "a whole number `S` that selects the matrix")
	cmd.Flags().Int("phi", matgen.DefaultPhi, "the number `Φ` of powers of ten in family1 and family3")
	cmd.Flags().Float64("sparsity", matgen.DefaultSparsity, "the share `S` of a family's entries that are not scattered values")
	_ = cmd.MarkFlagRequired("output") // fails only for a flag that does not exist
	_ = cmd.MarkFlagRequired("size")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settled, err := s.settle(cmd)
		if err != nil {
			return err
		}
		kind := args[0]
		for _, name := range []string{"phi", "sparsity"} {
			if flag := cmd.Flag(name); flag.Changed {
				kind += fmt.Sprintf(",%s=%s", name, flag.Value)
			}
		}
		t, err := matfile.ParseType(*typeName)
		if err != nil {
			return err
		}
		m, err := matgen.Parse(kind, *size, *seed, t)
		if err != nil {
			return err
		}
		return s.run(cmd, settled.Settings, func(r *job.Rank, _ bool) { job.Generate(r, m, string(output)) })
	}
	return cmd
}
