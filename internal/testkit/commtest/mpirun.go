package commtest

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// oneMachine keeps Open MPI and MPICH to loopback and shared memory, lets their
// ranks outnumber the cores, and silences the launcher's own remarks.
var oneMachine = []string{
	"OMPI_ALLOW_RUN_AS_ROOT=1",
	"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
	"OMPI_MCA_pml=ob1",
	"OMPI_MCA_btl=self,vader",
	"OMPI_MCA_oob_tcp_if_include=lo",
	"OMPI_MCA_rmaps_base_oversubscribe=1",
	"OMPI_MCA_hwloc_base_binding_policy=none",
	"OMPI_MCA_mpi_yield_when_idle=1",
	"OMPI_MCA_orte_execute_quiet=1",
	"HYDRA_IFACE=lo",
	"UCX_TLS=self,sm",
	"MPIR_CVAR_ENABLE_HEAVY_YIELD=1",
}

// Outcome is how a process or a job ended.
type Outcome struct {
	ExitCode       int
	Stdout, Stderr string
}

// Launcher returns the command that starts the given number of MPI ranks:
// IDEM_TEST_MPIRUN if it is set, else mpirun. Without one the test is skipped,
// or fails if IDEM_REQUIRE_MPI is 1.
func Launcher(t testing.TB, ranks int) []string {
	t.Helper()
	command := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("IDEM_TEST_MPIRUN")), "mpirun"))
	if _, err := exec.LookPath(command[0]); err != nil {
		if os.Getenv("IDEM_REQUIRE_MPI") == "1" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	return append(command, "-n", strconv.Itoa(ranks))
}

// Reexecute runs the test binary with the given arguments and added environment,
// under launcher unless that is empty. A hang fails the test.
func Reexecute(t testing.TB, launcher, env []string, args ...string) Outcome {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	command := slices.Concat(launcher, []string{self}, args)
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	// Open MPI's jobs race to create a session directory that they share.
	cmd.Env = slices.Concat(os.Environ(), oneMachine, []string{"OMPI_MCA_orte_tmpdir_base=" + t.TempDir()}, env)
	// A killed launcher would leave its ranks running.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		t.Fatalf("%v: %v\n%s%s", command, cmp.Or(ctx.Err(), err), &stdout, &stderr)
	}
	return Outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}
