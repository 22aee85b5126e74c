#!/usr/bin/env bash
# Runs idem gemm or solve with a GPU for each task, and saves the run's record as idem-gpu-JOBID.json.
# A defaults to a generated matrix, B to A (for solve, to ones), and OUT to gpu-JOBID.npy, which is also linked as gpu.npy.
# It needs make CUDA=1. The CPUs stage the tiles, factor the panels and finish the entries that a GPU leaves.
#
#   sbatch --nodes=2 --ntasks-per-node=4 --gres=gpu:4 jobs/gpu.sh solve A.npy b.npy x.npy
#
#SBATCH --job-name=idem-gpu
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --time=00:30:00
#SBATCH --signal=B:USR1@300
#SBATCH --open-mode=append

# sbatch runs a copy of this script, so its folder is sought in the checkout, then beside an installed idem.
for folder in "$(dirname "$0")" "${SLURM_SUBMIT_DIR:-.}/jobs" "$(dirname "$(realpath -m "$(type -P idem || echo .)")")/../share/idem/jobs"; do
	[[ -f $folder/idem-job.bash ]] && break
done
[[ -f $folder/idem-job.bash ]] || { echo "idem: submit from the project's root, or put an installed idem on the PATH" >&2; exit 2; }
job_name=gpu
# shellcheck source=jobs/idem-job.bash
source "$folder/idem-job.bash"
# shellcheck source=jobs/idem-requeue.bash
source "$folder/idem-requeue.bash"

routine=gemm
[[ ! ${1:-} =~ ^(gemm|solve)$ ]] || { routine=$1 && shift; }
parse_arguments 'gpu.sh [gemm|solve] [A [B [OUT]]] [--config FILE] [--checkpoint DIR]' 3 "$@"
((${#files[@]})) || files=(gen:normal:500)
[[ $routine == solve ]] || files[1]=${files[1]-${files[0]}}
run_on_all_tasks "${files[2]-}" gpu.npy "$routine" "${files[@]:0:2}" --device=gpu
