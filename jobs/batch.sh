#!/usr/bin/env bash
# Runs idem batch on all the job's tasks, and saves the run's record as idem-batch-JOBID.json.
# The routine is gemm (the default), trsm or solve. A and B default to generated stacks, B to A if
# only A is given (for solve, to ones), and OUT to batch-JOBID.npy, which is also linked as batch.npy.
# The options are those of idem batch.
#
#   sbatch --ntasks=64 jobs/batch.sh solve A.npy B.npy X.npy --config configs/fast.yaml
#
#SBATCH --job-name=idem-batch
#SBATCH --time=00:30:00

# sbatch runs a copy of this script, so its folder is sought in the checkout, then beside an installed idem.
for folder in "$(dirname "$0")" "${SLURM_SUBMIT_DIR:-.}/jobs" "$(dirname "$(realpath -m "$(type -P idem || echo .)")")/../share/idem/jobs"; do
	[[ -f $folder/idem-job.bash ]] && break
done
[[ -f $folder/idem-job.bash ]] || { echo "idem: submit from the project's root, or put an installed idem on the PATH" >&2; exit 2; }
job_name='batch'
# shellcheck source=jobs/idem-job.bash
source "$folder/idem-job.bash"

routine=gemm
[[ ! ${1:-} =~ ^(gemm|trsm|solve)$ ]] || { routine=$1 && shift; }
usage='batch.sh [gemm|trsm|solve] [A [B [OUT]]] [--config FILE] [--alpha a] [--beta b] [--add C]'
parse_arguments "$usage [--trans-a T] [--trans-b T] [--side S] [--uplo U] [--trans T] [--diag D]" 3 "$@"
((${#files[@]})) || files=(gen:normal:20000x16x16 gen:normal:20000x16x16:2)
[[ $routine == solve ]] || files[1]=${files[1]-${files[0]}}
flags=()
for name in "${!option[@]}"; do
	[[ $name == config ]] || flags+=("--$name=${option[$name]}")
done
run_on_all_tasks "${files[2]-}" batch.npy batch "$routine" "${files[@]:0:2}" "${flags[@]}"
