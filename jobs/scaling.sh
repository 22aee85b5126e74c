#!/usr/bin/env bash
# Times a solve on a rising number of ranks: at one order (strong scaling), and at an order that
# keeps the memory per rank constant (weak). --size is the order on the fewest ranks.
# Writes scaling.csv, scaling.svg and the runs' records into idem-scaling-JOBID/.
# Without --cpus-per-task, a run on fewer ranks would take the idle CPUs as threads.
#
#   sbatch --ntasks=64 --exclusive jobs/scaling.sh --size 16000 --rank-counts 4,16,64
#
#SBATCH --job-name=idem-scaling
#SBATCH --mincpus=4
#SBATCH --cpus-per-task=1
#SBATCH --time=00:30:00

# sbatch runs a copy of this script, so its folder is sought in the checkout, then beside an installed idem.
for folder in "$(dirname "$0")" "${SLURM_SUBMIT_DIR:-.}/jobs" "$(dirname "$(realpath -m "$(type -P idem || echo .)")")/../share/idem/jobs"; do
	[[ -f $folder/idem-job.bash ]] && break
done
[[ -f $folder/idem-job.bash ]] || { echo "idem: submit from the project's root, or put an installed idem on the PATH" >&2; exit 2; }
job_name=scaling default_tasks=4
# shellcheck source=jobs/idem-job.bash
source "$folder/idem-job.bash"

parse_arguments 'scaling.sh [--size N] [--rank-counts LIST] [--config FILE]' 0 "$@"
size=${option[size]:-2000}
[[ $size =~ ^[1-9][0-9]{0,8}$ ]] || refuse "--size: want the order of a matrix, not '$size'"
choose_rank_counts "$tasks"
((${#rank_counts[@]} > 1)) || refuse "scaling needs two rank counts or more: raise --ntasks, or lengthen --rank-counts"
results=idem-scaling-$SLURM_JOB_ID
mkdir -p "$results"

# time_solve SERIES RANKS ORDER
time_solve() {
	echo "$1 scaling: ranks $2, order $3"
	run_idem "$results/$1-$2.json" "$2" solve "gen:normal:$3" --no-output --ranks=auto --grid=auto >/dev/null
}

for ranks in "${rank_counts[@]}"; do
	time_solve strong "$ranks" "$size"
done
for ranks in "${rank_counts[@]:1}"; do
	time_solve weak "$ranks" "$(awk "BEGIN { printf \"%.0f\", $size * sqrt($ranks / ${rank_counts[0]}) }")"
done

"$idem" scaling "$results"/*.json --plot="$results/scaling.svg" | tee "$results/scaling.csv"
echo "The table and the plot are in $results."
noting_messages "$idem" repro --compare "$results"/strong-*.json
