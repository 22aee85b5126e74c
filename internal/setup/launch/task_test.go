package launch

import (
	"fmt"
	"strings"
	"testing"
)

// The variables are those that Slurm 22.05, PRRTE 3 and Hydra 5 set, and that PALS is reported to.
func TestFindTask(t *testing.T) {
	const (
		step     = "SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 SLURM_GTIDS=0,1 "
		pmi2Step = step + "PMI_JOBID=9.0 PMI_FD=11 PMI_RANK=0 PMI_SIZE=4 "
		pmixStep = step + "PMIX_NAMESPACE=slurm.pmix.9.0 PMIX_RANK=0 "
		crayStep = step + "PALS_RANKID=0 PMI_JOBID=9 PMI_RANK=0 PMI_SIZE=4 "
		nextJob  = "SLURM_JOB_ID=10 SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 SLURM_GTIDS=1 "
		byPort   = "PMI_PORT=node:4 PMI_ID=1 MPI_LOCALNRANKS=2"
	)
	for _, c := range []struct {
		env     string
		inShell bool
		want    string
	}{
		{step, false, "srun: 0 of 4, 2 here []"},
		{pmi2Step, false, "srun: 0 of 4, 2 here []"},
		{pmixStep, false, "srun: 0 of 4, 2 here []"},
		{crayStep, false, "srun: 0 of 4, 2 here []"},
		{pmixStep + "SLURM_JOB_ID=8 SLURM_HET_SIZE=2", false, "srun: 0 of 4, 2 here []"},
		{step, true, "none"},
		{pmi2Step, true, "none"},
		{pmixStep, true, "none"},
		{crayStep, true, "none"},
		{pmi2Step + nextJob + "PMIX_NAMESPACE=slurm.pmix.10.0 PMIX_RANK=1", false, "srun: 1 of 2, 1 here [PMI_JOBID PMI_FD PMI_RANK PMI_SIZE]"},
		{pmixStep + "SLURM_STEP_ID=1", false, "srun: 0 of 4, 2 here [PMIX_NAMESPACE PMIX_RANK]"},
		{pmi2Step + "PMI_RANK=1 PMI_SIZE=2 MPI_LOCALNRANKS=2", true, "mpiexec: 1 of 2, 2 here [PMI_JOBID SLURM_STEP_NUM_TASKS]"},
		{pmi2Step + byPort, false, "mpiexec -pmi-port: 1 of 0, 2 here [PMI_JOBID PMI_FD PMI_RANK PMI_SIZE]"},
		{pmixStep + "PMIX_NAMESPACE=prterun-a-7@1 PMIX_RANK=2", true, "a PMIx launcher: 2 of 0, 1 here [SLURM_STEP_NUM_TASKS]"},
		{step + "PMIX_NAMESPACE=prterun-a-7@1 PMIX_RANK=5", false, "a PMIx launcher: 5 of 0, 1 here []"},
		{step + "PMI_RANK=5 PMI_SIZE=8", false, "a PMI launcher: 5 of 8, 1 here []"},
		{"PALS_RANKID=3 PALS_LOCAL_SIZE=2 PMIX_RANK=3", false, "the PALS launcher: 3 of 0, 2 here []"},
		{"PMI_RANK=2 PMI_SIZE=2", false, "none"},
	} {
		env := environment{}
		for entry := range strings.FieldsSeq(c.env) {
			name, value, _ := strings.Cut(entry, "=")
			env[name] = value
		}
		got := "none"
		task, launched := findTask(env, func(environment) bool { return c.inShell })
		if launched {
			got = fmt.Sprintf("%s: %d of %d, %d here %v", task.launcher.name, task.Rank, task.Count, task.NodeCount, task.foreign)
		}
		if got != c.want {
			t.Errorf("%s, in a shell %v:\ngot  %s\nwant %s", c.env, c.inShell, got, c.want)
		}
	}
}
