package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idem/idem/internal/data/record"
	"github.com/idem/idem/internal/job"
)

const ranksField = "{ranks}"

// solveArguments returns the command line that solves on one layout with cmd's settled options.
func solveArguments(cmd *cobra.Command, solve job.Solve, l layout) []string {
	args := []string{"solve", "--no-output", "--json", "--grid=" + l.grid.String(), "--block=" + strconv.Itoa(l.block)}
	for _, name := range reproOptions {
		args = append(args, fmt.Sprintf("--%s=%s", name, cmd.Flag(name).Value))
	}
	args = append(args, "--", solve.A)
	if solve.B != "" {
		args = append(args, solve.B)
	}
	return args
}

// launch runs this program under a launcher, whose words no shell sees.
func (s *session) launch(launcher string, l layout, args []string) (trial, error) {
	self, err := os.Executable()
	if err != nil {
		return trial{}, err
	}
	launcher = strings.ReplaceAll(launcher, ranksField, strconv.Itoa(l.grid.Ranks()))
	words := append(append(strings.Fields(launcher), self), args...)
	child := exec.Command(words[0], words[1:]...)
	var out, errOut bytes.Buffer
	child.Stdout, child.Stderr = &out, &errOut
	if err := child.Start(); err != nil {
		return trial{}, fmt.Errorf("--launcher: %w", err)
	}
	s.child.Store(child.Process)
	exitErr := child.Wait()

	run, err := record.Read(&out)
	// A solve that ends with 3 has a record, which says why.
	if err != nil || exitErr != nil && run.Status == record.OK {
		_, _ = errOut.WriteTo(s.errOut)
		return trial{}, fmt.Errorf("the run under %q failed: %w", launcher, cmp.Or(exitErr, err))
	}
	if l.grid.Ranks() > 1 && run.Settings.Transport != record.OverMPI {
		return trial{}, fmt.Errorf("%q started one process, not %d MPI ranks", launcher, l.grid.Ranks())
	}
	return trial{run: run}, nil
}
