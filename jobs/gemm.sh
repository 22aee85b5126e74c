#!/usr/bin/env bash
# Computes OUT = A·B on all the job's tasks, and saves the run's record as idem-gemm-JOBID.json.
# A and B default to generated matrices, B to A if only A is given, and OUT to product-JOBID.npy,
# which is also linked as product.npy.
#
#   sbatch --ntasks=64 jobs/gemm.sh A.npy B.npy product.npy --config configs/gemm.yaml
#
#SBATCH --job-name=idem-gemm
#SBATCH --time=00:30:00

# sbatch runs a copy of this script, so its folder is sought in the checkout, then beside an installed idem.
for folder in "$(dirname "$0")" "${SLURM_SUBMIT_DIR:-.}/jobs" "$(dirname "$(realpath -m "$(type -P idem || echo .)")")/../share/idem/jobs"; do
	[[ -f $folder/idem-job.bash ]] && break
done
[[ -f $folder/idem-job.bash ]] || { echo "idem: submit from the project's root, or put an installed idem on the PATH" >&2; exit 2; }
job_name=gemm
# shellcheck source=jobs/idem-job.bash
source "$folder/idem-job.bash"

parse_arguments 'gemm.sh [A [B [OUT]]] [--trans-a T] [--trans-b T] [--config FILE]' 3 "$@"
((${#files[@]})) || files=(gen:normal:2000 gen:normal:2000:2)
run_on_all_tasks "${files[2]-}" product.npy gemm "${files[0]}" "${files[1]-${files[0]}}" \
	--trans-a="${option[trans-a]:-none}" --trans-b="${option[trans-b]:-none}"
