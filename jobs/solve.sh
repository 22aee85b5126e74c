#!/usr/bin/env bash
# Solves A·X = B on all the job's tasks, and saves the run's record as idem-solve-JOBID.json.
# A defaults to a generated matrix, B to ones, and X to x-JOBID.npy, which is also linked as x.npy.
# With --checkpoint, the job saves before its time limit and is requeued, until it finishes.
#
#   sbatch --ntasks=64 jobs/solve.sh A.npy b.npy x.npy --config configs/solve.yaml
#
#SBATCH --job-name=idem-solve
#SBATCH --time=00:30:00
#SBATCH --signal=B:USR1@300
#SBATCH --open-mode=append

# sbatch runs a copy of this script, so its folder is sought in the checkout, then beside an installed idem.
for folder in "$(dirname "$0")" "${SLURM_SUBMIT_DIR:-.}/jobs" "$(dirname "$(realpath -m "$(type -P idem || echo .)")")/../share/idem/jobs"; do
	[[ -f $folder/idem-job.bash ]] && break
done
[[ -f $folder/idem-job.bash ]] || { echo "idem: submit from the project's root, or put an installed idem on the PATH" >&2; exit 2; }
job_name=solve
# shellcheck source=jobs/idem-job.bash
source "$folder/idem-job.bash"
# shellcheck source=jobs/idem-requeue.bash
source "$folder/idem-requeue.bash"

parse_arguments 'solve.sh [A [B [X]]] [--config FILE] [--checkpoint DIR]' 3 "$@"
run_on_all_tasks "${files[2]-}" x.npy solve "${files[0]-gen:normal:2000}" "${files[@]:1:1}"
