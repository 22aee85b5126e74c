#!/usr/bin/env bash
# Searches for the fastest version of your program that keeps to a tolerance, on a node of its own.
# CONFIG defaults to a small example, and DIRECTORY to oat-results. Submit it again to resume after a kill.
#
#   sbatch --time=04:00:00 jobs/precision.sh examples/precision/cloud/variables.yaml cloud-results
#
#SBATCH --job-name=idem-precision
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --time=01:00:00

# sbatch runs a copy of this script, so its folder is sought in the checkout, then beside an installed idem.
for folder in "$(dirname "$0")" "${SLURM_SUBMIT_DIR:-.}/jobs" "$(dirname "$(realpath -m "$(type -P idem || echo .)")")/../share/idem/jobs"; do
	[[ -f $folder/idem-job.bash ]] && break
done
[[ -f $folder/idem-job.bash ]] || { echo "idem: submit from the project's root, or put an installed idem on the PATH" >&2; exit 2; }
job_name=precision needs_launcher=no
# shellcheck source=jobs/idem-job.bash
source "$folder/idem-job.bash"

parse_arguments 'precision.sh [CONFIG [DIRECTORY]] [--config FILE]' 2 "$@"
[[ ! ${option[config]:-} ]] || files=("${option[config]}" "${files[@]}")
((${#files[@]} <= 2)) || refuse 'give the config once'
noting_messages "$idem" oat tune --config="${files[0]-$folder/../examples/precision/shock/variables.yaml}" --output="${files[1]-oat-results}"
