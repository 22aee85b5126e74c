package launch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/idem/idem/internal/setup/launch"
	"github.com/idem/idem/internal/testkit/commtest"
)

func srunTask(rank, count int) []string {
	return []string{fmt.Sprint("SLURM_PROCID=", rank), fmt.Sprint("SLURM_STEP_NUM_TASKS=", count)}
}

func TestOneProcess(t *testing.T) {
	for name, test := range map[string]struct {
		program string
		env     []string
		want    commtest.Outcome
	}{
		"Plain":       {"example", nil, commtest.Outcome{Stdout: "no launcher\n"}},
		"BatchScript": {"example", []string{"SLURM_PROCID=0", "SLURM_NTASKS=4"}, commtest.Outcome{Stdout: "no launcher\n"}},
		"OneTask":     {"example", srunTask(0, 1), commtest.Outcome{Stdout: "1 in the job, 1 on this node\n"}},
		"MpirunInStep": {
			"example", append(srunTask(1, 2), "OMPI_COMM_WORLD_RANK=0", "OMPI_COMM_WORLD_SIZE=1"),
			commtest.Outcome{Stdout: "1 in the job, 1 on this node\n"},
		},
		"PALS":     {"example", []string{"PALS_RANKID=0", "PMI_RANK=0", "PMI_SIZE=1"}, commtest.Outcome{Stdout: "1 in the job, 1 on this node\n"}},
		"Child":    {"parent", srunTask(0, 1), commtest.Outcome{Stdout: "no launcher\n"}},
		"Threads":  {"threads", append(srunTask(0, 1), "SLURM_CPUS_PER_TASK=1"), commtest.Outcome{Stdout: "1\n"}},
		"ExitCode": {"slowExit3", srunTask(0, 1), commtest.Outcome{ExitCode: 3, Stdout: "done\n"}},
		"Abort":    {"allAbortAside", srunTask(0, 1), commtest.Outcome{ExitCode: 3, Stderr: "the cause\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := runProgram(t, nil, test.program, test.env...); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

// Each task finds itself alone: under srun without an MPI plugin, or under a
// launcher that speaks another library's protocol.
func TestTasksThatCannotJoinRefuse(t *testing.T) {
	for rank := range 2 {
		foreign := []string{fmt.Sprint("OMPI_COMM_WORLD_RANK=", rank), "OMPI_COMM_WORLD_SIZE=2", fmt.Sprint("PMIX_RANK=", rank)}
		if strings.Contains(launch.MPIVersion(), "Open MPI") {
			foreign = []string{fmt.Sprint("PMI_RANK=", rank), "PMI_SIZE=2"}
		}
		for _, env := range [][]string{srunTask(rank, 2), foreign} {
			t.Run(env[0], func(t *testing.T) {
				t.Parallel()
				got := runProgram(t, nil, "example", env...)
				if rank == 0 {
					requireRefusal(t, got)
				} else if got != (commtest.Outcome{ExitCode: 2}) {
					t.Errorf("got %+v, want a silent exit 2", got)
				}
			})
		}
	}
}

// A launcher that gives no count leaves the message to task 1.
func TestUncountedTasksDoNotRunAsCopies(t *testing.T) {
	t.Parallel()
	got := runProgram(t, nil, "example", "PALS_RANKID=1")
	if got.ExitCode != 2 || got.Stdout != "" || !strings.Contains(got.Stderr, "PALS launcher started several tasks") {
		t.Errorf("got %+v", got)
	}
}

func requireRefusal(t *testing.T, got commtest.Outcome) {
	t.Helper()
	remedy := "rebuild it with mpicc"
	if launch.HasMPI {
		remedy = "srun --mpi="
	}
	if got.ExitCode != 2 || got.Stdout != "" || strings.Count(got.Stderr, "\n") != 1 ||
		!strings.Contains(got.Stderr, "started 2 tasks") || !strings.Contains(got.Stderr, remedy) {
		t.Errorf("got %+v, want exit 2 and one line with %q", got, remedy)
	}
}
