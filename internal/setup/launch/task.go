package launch

import (
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"
)

// A launcher is known by the variables in which it numbers its tasks.
type launcher struct {
	name              string
	countVar, rankVar string
}

// srun sets the count of a step, which a batch script does not have.
var srun = launcher{"srun", "SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}

// launchers ends with srun, since the others start their daemons through it and
// pass its variables on.
var launchers = []launcher{
	{"Open MPI's mpirun", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
	{"a PMI launcher (MPICH's mpiexec or srun --mpi=pmi2)", "PMI_SIZE", "PMI_RANK"},
	srun,
}

// task is a process's place in a job, by its launcher's account.
type task struct {
	launcher    launcher
	rank, count int
}

// thisTask keeps its first answer, which hideLauncher would change.
var thisTask = sync.OnceValues(findTask)

// Launched reports whether mpirun, mpiexec or srun started this process. It is
// false for a plain command in a batch script, and for a child of Main's body.
func Launched() bool {
	_, launched := thisTask()
	return launched
}

func findTask() (t task, launched bool) {
	for _, l := range launchers {
		count, rank := numberInEnv(l.countVar), numberInEnv(l.rankVar)
		if 0 <= rank && rank < count {
			return task{l, rank, count}, true
		}
	}
	return task{}, false
}

// hideLauncher keeps child processes from taking themselves for tasks.
func hideLauncher() {
	for _, l := range launchers {
		_ = os.Unsetenv(l.countVar) // fails only for a malformed name
	}
}

// numberInEnv returns -1 for a variable that is unset or not a number.
func numberInEnv(name string) int {
	n, err := strconv.Atoi(os.Getenv(name))
	if err != nil {
		return -1
	}
	return n
}

// refusalDelay holds back the silent tasks, since a launcher may kill task 0 as
// soon as another fails.
const refusalDelay = 2 * time.Second

// explainRefusal prints, on task 0, why the job cannot run.
func (t task) explainRefusal(cause, remedy string) {
	if t.rank != 0 {
		time.Sleep(refusalDelay)
		return
	}
	report(fmt.Sprintf("idem: %s started %d tasks, but %s; %s", t.launcher.name, t.count, cause, remedy))
}
