package launch

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Slurm passes a step's variables on to all that the step starts: the commands of an interactive shell,
// other launchers, later steps, and even the jobs that it submits.

// A slurmPlugin is one of srun's ways to join tasks. It names its job and step in a variable.
type slurmPlugin struct {
	stepVar   string
	stepForm  *regexp.Regexp
	variables []string
}

var (
	slurmPMI2 = slurmPlugin{"PMI_JOBID", regexp.MustCompile(`^(\d+)\.(\d+)$`), []string{"PMI_JOBID", "PMI_FD", "PMI_RANK", "PMI_SIZE"}}
	slurmPMIx = slurmPlugin{"PMIX_NAMESPACE", regexp.MustCompile(`^slurm\.pmix\.(\d+)\.(\d+)$`), []string{"PMIX_NAMESPACE", "PMIX_RANK"}}
)

func (p slurmPlugin) hasSet(env environment) bool { return p.stepForm.MatchString(env[p.stepVar]) }

// servesThisStep lets the components of a heterogeneous job differ in their job's number.
func (p slurmPlugin) servesThisStep(env environment) bool {
	id := p.stepForm.FindStringSubmatch(env[p.stepVar])
	return id[2] == env["SLURM_STEP_ID"] && (id[1] == env["SLURM_JOB_ID"] || env["SLURM_HET_SIZE"] != "")
}

// hasCrayPlugin reports whether srun has set the variables of PALS and PMI, as its plugin cray_shasta does.
func (env environment) hasCrayPlugin() bool {
	return env[srun.mark] != "" && env["PALS_RANKID"] == env["SLURM_PROCID"] && env["PMI_SIZE"] == env[srun.countVar]
}

// speaksForSrun reports whether srun has set the variables of another launcher.
func (env environment) speaksForSrun(l launcher) bool {
	return l == pmi && slurmPMI2.hasSet(env) || l == pmix && slurmPMIx.hasSet(env) || (l == pmi || l == pals) && env.hasCrayPlugin()
}

// takeSlurmLeftovers deletes the variables of any step that this process is no task of, and returns their names.
func (env environment) takeSlurmLeftovers(inShell bool) (names []string) {
	underHydra := env[hydra.mark] != ""
	for _, p := range []slurmPlugin{slurmPMI2, slurmPMIx} {
		switch {
		case !p.hasSet(env):
		case underHydra && env[hydraByPort.mark] == "" && p.stepVar == slurmPMI2.stepVar:
			names = append(names, p.stepVar) // Hydra has overwritten the others.
		case underHydra || inShell || !p.servesThisStep(env):
			names = append(names, p.variables...)
		}
	}
	if inShell && env.hasCrayPlugin() && !underHydra {
		names = append(names, pals.mark, pmi.mark)
	}
	if inShell {
		names = append(names, srun.mark)
	}
	for _, name := range names {
		delete(env, name)
	}
	return names
}

// runsInSlurmShell reports whether Slurm's task is a batch script or an interactive shell, of which this process is one command.
func runsInSlurmShell(env environment) bool {
	self, task := readProcess(os.Getpid()), readProcess(env.number("SLURM_TASK_PID"))
	// Slurm runs a copy of a script, from a daemon that has the step in its title. Some systems hide the daemon.
	isScript := slices.ContainsFunc(task.args, func(arg string) bool { return strings.HasSuffix(arg, "/slurm_script") })
	if isScript || strings.Contains(strings.Join(readProcess(task.parent).args, " "), ".batch]") {
		return true
	}
	if env["SLURM_PTY_PORT"] == "" || self.id == task.id || !self.hasTerminal && !task.hasTerminal {
		return false
	}
	// Under srun --pty, the task may also be a script that all tasks run. That is an operand, and has no job control.
	hasOperand := len(task.args) > 1 && slices.ContainsFunc(task.args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	return !hasOperand || self.group != task.group
}

// A process is what Linux tells of one, or zero.
type process struct {
	id, parent, group int
	hasTerminal       bool
	args              []string
}

func readProcess(id int) (p process) {
	folder := "/proc/" + strconv.Itoa(id)
	status, _ := os.ReadFile(folder + "/stat")
	// After the program's name come the state, the parent, the group, the session and the terminal.
	fields := strings.Fields(string(status[strings.LastIndexByte(string(status), ')')+1:]))
	if len(fields) < 5 {
		return p
	}
	p.id, p.hasTerminal = id, fields[4] != "0"
	p.parent, _ = strconv.Atoi(fields[1])
	p.group, _ = strconv.Atoi(fields[2])
	line, _ := os.ReadFile(folder + "/cmdline")
	p.args = strings.FieldsFunc(string(line), func(c rune) bool { return c == 0 })
	return p
}
