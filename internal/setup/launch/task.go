package launch

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A launcher is known by the variables in which it numbers its tasks.
type launcher struct {
	name         string
	rankVar      string
	countVar     string // empty, or unset, where only MPI can tell
	nodeCountVar string
	mark         string // must be set, and is unset for child processes
}

var (
	mpirun = launcher{"Open MPI's mpirun", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_SIZE"}
	// Hydra is MPICH's and Intel MPI's launcher.
	hydra       = launcher{"mpiexec", "PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", "MPI_LOCALNRANKS"}
	hydraByPort = launcher{"mpiexec -pmi-port", "PMI_ID", "", "MPI_LOCALNRANKS", "PMI_PORT"}
	pals        = launcher{"the PALS launcher", "PALS_RANKID", "", "PALS_LOCAL_SIZE", "PALS_RANKID"}
	pmix        = launcher{"a PMIx launcher", "PMIX_RANK", "", "", "PMIX_RANK"}
	pmi         = launcher{"a PMI launcher", "PMI_RANK", "PMI_SIZE", "PMI_LOCAL_SIZE", "PMI_SIZE"}
	srun        = launcher{"srun", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "", "SLURM_STEP_NUM_TASKS"}
)

// launchers has the innermost first: the others start their daemons through srun, and pass its variables on.
var launchers = []launcher{mpirun, hydraByPort, hydra, pmi, pals, pmix, srun}

// A Task is a process's place in a job, by its launcher's account.
type Task struct {
	Rank      int
	Count     int // 0 if the launcher tells only MPI
	NodeCount int // the tasks on this node, or 1 if the launcher does not tell

	launcher launcher
	foreign  []string // variables of other launches, which would mislead MPI
}

// ThisTask returns the process's task, if a launcher started it. It finds none for a plain
// command in a batch script or an interactive shell, or for a child of Main's body.
var ThisTask = sync.OnceValues(func() (Task, bool) {
	return findTask(currentEnvironment(), runsInSlurmShell)
})

type environment map[string]string

func currentEnvironment() environment {
	env := environment{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return env
}

// number returns -1 for a variable that is unset or not a number.
func (env environment) number(name string) int {
	n, err := strconv.Atoi(env[name])
	if err != nil {
		return -1
	}
	return n
}

// findTask takes from env the variables that an outer Slurm step has left.
func findTask(env environment, inSlurmShell func(environment) bool) (t Task, launched bool) {
	foreign := env.takeSlurmLeftovers(env[srun.mark] != "" && inSlurmShell(env))
	for _, l := range launchers {
		t = Task{Rank: env.number(l.rankVar), NodeCount: max(env.number(l.nodeCountVar), 1), launcher: l, foreign: foreign}
		if l.countVar != "" {
			t.Count = env.number(l.countVar)
		}
		if env[l.mark] == "" || env.speaksForSrun(l) || t.Rank < 0 || l.countVar != "" && t.Rank >= t.Count {
			continue
		}
		if l == srun {
			t.NodeCount = 1 + strings.Count(env["SLURM_GTIDS"], ",")
		}
		return t, true
	}
	return Task{}, false
}

// leastCount returns how many tasks the job has for certain.
func (t Task) leastCount() int { return max(t.Count, t.NodeCount, t.Rank+1) }

// fits reports whether the job may have so many tasks.
func (t Task) fits(ranks int) bool {
	return ranks == t.Count || t.Count == 0 && ranks >= t.leastCount()
}

func unset(names ...string) {
	for _, name := range names {
		_ = os.Unsetenv(name) // fails only for a malformed name
	}
}

// hideLauncher keeps child processes from taking themselves for tasks.
func hideLauncher() {
	for _, l := range launchers {
		unset(l.mark)
	}
}

// refusalDelay holds back the silent tasks, since a launcher may kill the one that speaks as
// soon as another fails.
const refusalDelay = 2 * time.Second

// explainRefusal prints, on one task, why the job cannot run. Without a count, task 0 may not know that there are others.
func (t Task) explainRefusal(cause, remedy string) {
	speaker, count := 0, strconv.Itoa(t.Count)
	if t.Count == 0 {
		speaker, count = 1, "several"
	}
	if t.Rank != speaker {
		time.Sleep(refusalDelay)
		return
	}
	report(fmt.Sprintf("idem: %s started %s tasks, but %s; %s", t.launcher.name, count, cause, remedy))
}
