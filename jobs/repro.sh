#!/usr/bin/env bash
# Solves one system on several rank counts and grids, and exits with 0 if all give the same bits, else 1.
# A defaults to a generated matrix, and B to ones.
#
#   sbatch --ntasks=64 jobs/repro.sh A.npy b.npy --rank-counts 16,48,64 --config configs/repro.yaml
#
#SBATCH --job-name=idem-repro
#SBATCH --mincpus=4
#SBATCH --time=00:30:00

# sbatch runs a copy of this script, so its folder is sought in the checkout, then beside an installed idem.
for folder in "$(dirname "$0")" "${SLURM_SUBMIT_DIR:-.}/jobs" "$(dirname "$(realpath -m "$(type -P idem || echo .)")")/../share/idem/jobs"; do
	[[ -f $folder/idem-job.bash ]] && break
done
[[ -f $folder/idem-job.bash ]] || { echo "idem: submit from the project's root, or put an installed idem on the PATH" >&2; exit 2; }
job_name=repro default_tasks=4
# shellcheck source=jobs/idem-job.bash
source "$folder/idem-job.bash"

parse_arguments 'repro.sh [A [B]] [--rank-counts LIST] [--config FILE]' 2 "$@"
choose_rank_counts "$((tasks > 1 ? tasks - 1 : 1))" "$tasks"
noting_messages "$idem" repro "${files[@]}" "${config_flag[@]}" --launcher="$launcher" --rank-counts="$(IFS=, && echo "${rank_counts[*]}")"
