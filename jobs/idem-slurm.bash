#!/usr/bin/env bash
# Reads what Slurm has given a job.
#
# Sets components: what ends the names of the variables of each component of a heterogeneous job, or else one empty word.

components=('')
# shellcheck disable=SC2034 # for the scripts that source this one
for ((component = 0; component < ${SLURM_HET_SIZE:-0}; component++)); do
	components[component]=_HET_GROUP_$component
done

# tasks_of COMPONENT: prints its number of tasks.
tasks_of() {
	local nodes total=0 part parts
	nodes=$(printenv "SLURM_JOB_NUM_NODES$1")
	# The form is 2(x3),1. Where the job asked for no number of tasks, it has one for each CPU.
	IFS=, read -ra parts < <(printenv "SLURM_TASKS_PER_NODE$1" || echo "1(x$nodes)")
	for part in "${parts[@]}"; do
		[[ $part =~ ^([0-9]+)(\(x([0-9]+)\))?$ ]] && total=$((total + BASH_REMATCH[1] * ${BASH_REMATCH[3]:-1}))
	done
	if [[ $(printenv "SLURM_NTASKS$1" SLURM_NTASKS_PER_{GPU,SOCKET,CORE}"$1") ]]; then
		echo "$total"
	elif [[ $(printenv "SLURM_NTASKS_PER_NODE$1") ]]; then
		echo $((nodes * $(printenv "SLURM_NTASKS_PER_NODE$1")))
	elif ((nodes == 1)); then
		echo $((total < ${default_tasks:-1} ? total : ${default_tasks:-1}))
	else
		echo "$nodes"
	fi
}

# A job that a step has submitted, as from the shell of srun --pty, inherits that step's variables, which srun would take for requests.
forget_submitting_step() {
	[[ ${SLURM_STEP_NUM_TASKS:-} ]] || return 0
	unset "${!SLURM_STEP_@}" "${!SLURM_PTY_@}" "${!SLURM_CPU_BIND@}" "${!SLURM_MEM_PER_@}" "${!PALS_@}" SLURM_TRES_PER_TASK \
		PMI_{FD,JOBID,RANK,SIZE} PMIX_{NAMESPACE,RANK} {SLURM,SRUN}_CPUS_PER_TASK
	if [[ $(scontrol show job "$SLURM_JOB_ID") =~ CPUs/Task=([0-9]+) ]]; then
		export SLURM_CPUS_PER_TASK=${BASH_REMATCH[1]}
	fi
	# The script may also run in that shell itself, whose step holds the CPUs.
	export SLURM_OVERLAP=1
}
