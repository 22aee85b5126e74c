#!/usr/bin/env bash
# Tunes each node of the job, all at once, and leaves a profile, a log and a report for each.
# DIRECTORY defaults to where runs look for profiles. Submit it again to resume after a kill.
#
#   sbatch --nodelist=cpu001,big001 jobs/tune.sh /shared/idem-profiles --config configs/tune.yaml
#
#SBATCH --job-name=idem-tune
#SBATCH --exclusive
#SBATCH --time=00:15:00

# sbatch runs a copy of this script, so its folder is sought in the checkout, then beside an installed idem.
for folder in "$(dirname "$0")" "${SLURM_SUBMIT_DIR:-.}/jobs" "$(dirname "$(realpath -m "$(type -P idem || echo .)")")/../share/idem/jobs"; do
	[[ -f $folder/idem-job.bash ]] && break
done
[[ -f $folder/idem-job.bash ]] || { echo "idem: submit from the project's root, or put an installed idem on the PATH" >&2; exit 2; }
job_name=tune needs_launcher=no
# shellcheck source=jobs/idem-job.bash
source "$folder/idem-job.bash"

parse_arguments 'tune.sh [DIRECTORY] [--budget TIME] [--config FILE]' 1 "$@"
flags=("${config_flag[@]}" ${option[budget]:+"--budget=${option[budget]}"})
if ((${#files[@]})); then
	mkdir -p -- "${files[0]}" || refuse "cannot make the directory '${files[0]}'"
	flags+=("--profile=${files[0]}")
elif [[ ${IDEM_PROFILE:-} =~ \.(yaml|yml)$ && ! -d $IDEM_PROFILE ]]; then
	refuse "IDEM_PROFILE names one file, and each node needs its own: give a directory"
fi

# Each node works alone with all its CPUs. Without the count of the tasks, idem does not take them for ranks.
unset SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK
step=()
for component in "${components[@]}"; do
	nodes=$(printenv "SLURM_JOB_NUM_NODES$component")
	step+=(: ${component:+"--het-group=${component##*_}"} --nodes="$nodes" --ntasks="$nodes" --ntasks-per-node=1 --whole --cpu-bind=none
		--mpi=none --kill-on-bad-exit=0 --wait=0 --label)
done
noting_messages srun "${step[@]:1}" env -u SLURM_STEP_NUM_TASKS -u SLURM_CPUS_PER_TASK "$idem" tune "${flags[@]}" </dev/null
