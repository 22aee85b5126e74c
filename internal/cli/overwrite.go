package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/idem/idem/internal/data/matfile"
)

// outputFlags name what commands write. Any other flag that names a file names an input.
var outputFlags = []string{"output", "pivots", "plot", "profile"}

// protectInputs refuses a command line on which an output is an input, under any name, or a pipe is two inputs.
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
			input, err := matfile.Stat(name)
			if err == nil && os.SameFile(input, output) {
				return fmt.Errorf("--%s %s would replace the input %s; choose another name", flag.Name, flag.Value, name)
			}
		}
	}
	return checkPipes(inputs)
}

func checkPipes(inputs []string) error {
	var pipes []os.FileInfo
	for _, name := range inputs {
		info, isPipe := statPipe(name)
		if !isPipe {
			continue
		}
		if slices.ContainsFunc(pipes, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			return fmt.Errorf("%s is given twice, and a pipe can be read only once", name)
		}
		pipes = append(pipes, info)
	}
	return nil
}

// statPipe counts standard input as a pipe, whatever it is.
func statPipe(name string) (info os.FileInfo, isPipe bool) {
	info, err := matfile.Stat(name)
	return info, err == nil && (name == matfile.StandardInput || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0)
}
