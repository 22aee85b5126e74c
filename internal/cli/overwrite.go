package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// outputFlags name what commands write. Any other flag that names a file names an input.
var outputFlags = []string{"output", "pivots", "plot", "profile"}

// protectInputs refuses a command line on which an output is an input, under any name.
func protectInputs(cmd *cobra.Command, args []string) error {
	var outputs []*pflag.Flag
	inputs := slices.Clone(args)
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		_, namesFile := flag.Value.(*fileName)
		if slices.Contains(outputFlags, flag.Name) {
			outputs = append(outputs, flag)
		} else if namesFile {
			inputs = append(inputs, flag.Value.String())
		}
	})
	for _, flag := range outputs {
		output, err := os.Stat(flag.Value.String())
		if err != nil || !output.Mode().IsRegular() {
			continue
		}
		for _, name := range inputs {
			input, err := os.Stat(name)
			if err == nil && os.SameFile(input, output) {
				return fmt.Errorf("--%s %s would replace the input %s; choose another name", flag.Name, flag.Value, name)
			}
		}
	}
	return nil
}
