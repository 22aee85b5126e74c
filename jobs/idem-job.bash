#!/usr/bin/env bash
# What the job scripts share. Sourcing it finds idem and the launcher of its MPI.
#
#   IDEM_BINARY    the program (default: the checkout's bin/idem, else idem on the PATH)
#   IDEM_LAUNCHER  the command that starts {ranks} ranks, split at spaces (default: srun)
#
# A script first sets job_name, needs_launcher=no if it starts no ranks, and default_tasks if it wants several on one node.
set -euo pipefail

refuse() {
	printf 'idem: %s\n' "$*" | tee -a "${messages:-/dev/null}" >&2
	exit 2
}

find_idem() {
	local built=${BASH_SOURCE[0]%/*}/../bin/idem
	if [[ ${IDEM_BINARY:-} ]]; then
		type -P -- "$IDEM_BINARY" || refuse "IDEM_BINARY is '$IDEM_BINARY', which is no program"
	elif [[ -x $built ]]; then
		echo "$built"
	else
		type -P idem || refuse "bin/idem is missing: load your MPI module and run make, or put an installed idem on the PATH"
	fi
}

# Prints the launcher for the MPI library named by $1.
default_launcher() {
	# --kill-on-bad-exit would replace idem's exit code by a signal's; --wait ends the survivors of a killed rank.
	local srun='srun --ntasks={ranks} --kill-on-bad-exit=0 --wait=10' plugins
	((${#components[@]} == 1)) || srun='idem-srun-components {ranks} --kill-on-bad-exit=0 --wait=10'
	plugins=$(srun --mpi=list 2>&1 || true)
	case $1 in
	'not built in') echo "$srun --mpi=none" ;;
	'Open MPI'*) if [[ $plugins == *pmix* ]]; then echo "$srun --mpi=pmix"; else echo 'mpirun --bind-to none -n {ranks}'; fi ;;
	MPICH*) if [[ $plugins == *pmi2* ]]; then echo "$srun --mpi=pmi2"; else echo 'mpiexec -n {ranks}'; fi ;;
	*) echo "$srun" ;;
	esac
}

# parse_arguments USAGE MOST_FILES ARGUMENT...
# Sets files, option and config_flag. The options are those that USAGE names; any other argument is a file.
parse_arguments() {
	local usage=$1 most_files=$2
	shift 2
	files=() config_flag=()
	declare -gA option=()
	while (($#)); do
		if [[ $1 == --?* && $usage == *"[${1%%=*} "* ]]; then
			[[ $1 != *=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
			[[ ${2:-} ]] || refuse "$1 needs a value; usage: $usage"
			option[${1#--}]=$2
			shift
		elif [[ $1 == -* || $1 == : ]]; then
			files+=("./$1") # or a launcher might take it for its own
		else
			[[ $1 ]] || refuse "a file name is empty"
			files+=("$1")
		fi
		shift
	done
	((${#files[@]} <= most_files)) || refuse "too many arguments; usage: $usage"
	[[ -z ${option[config]:-} ]] || config_flag=("--config=${option[config]}")
}

# Sets rank_counts, in rising order: those of --rank-counts, else the powers of two below the job's tasks, and the arguments.
choose_rank_counts() {
	local list=${option[rank-counts]:-} ranks
	if [[ -z $list ]]; then
		for ((ranks = 1; ranks < tasks; ranks *= 2)); do list+=$ranks,; done
		list+=$(IFS=, && echo "$*")
	fi
	[[ $list =~ ^[1-9][0-9]{0,6}(,[1-9][0-9]{0,6})*$ ]] || refuse "--rank-counts: want a list such as 1,2,4, not '$list'"
	mapfile -t rank_counts < <(tr , '\n' <<<"$list" | sort -nu)
	((rank_counts[-1] <= tasks)) || refuse "--rank-counts: ${rank_counts[-1]} ranks need sbatch --ntasks=${rank_counts[-1]}; this job has $tasks"
}

# run_idem RECORD RANKS ARGUMENT...
# Runs idem on RANKS ranks, prints the run's record and saves it, and returns idem's exit code.
run_idem() {
	local file=$1 ranks=$2 words text status=0
	shift 2
	read -ra words <<<"${launcher//'{ranks}'/$ranks}"
	words+=("$idem" "$@" "${config_flag[@]}" --json)
	if [[ ${option[checkpoint]:-} ]]; then
		run_with_checkpoints "${words[@]}" || status=$?
	else
		text=$(noting_messages "${words[@]}" </dev/null) || status=$?
	fi
	if [[ $text ]] && ((status == 0 || status == 3)); then
		printf '%s\n' "$text"
		save "$file" "$text"
		[[ $file != "$record" ]] || recorded_status=$status
	fi
	return "$status"
}

# run_on_all_tasks OUTPUT DEFAULT_OUTPUT ARGUMENT...
# With an empty OUTPUT, the result takes the job's number into its name, and DEFAULT_OUTPUT becomes a second name for it.
run_on_all_tasks() {
	local output=$1 latest=$2 input status=0
	shift 2
	if [[ $output ]]; then
		run_idem "$record" "$tasks" "$@" --output="$output"
		return
	fi
	for input in "${files[@]}" "${option[@]}"; do
		[[ ! $input -ef $latest ]] || refuse "the default output $latest would replace the input $input; name another output"
	done
	[[ ! -e $latest || (-f $latest && -w $latest) ]] || refuse "$latest cannot be written"
	output=${latest%.npy}-$SLURM_JOB_ID.npy
	run_idem "$record" "$tasks" "$@" --output="$output" || status=$?
	[[ -z $recorded_status || ! -f $output ]] || link_or_copy "$output" "$latest" || refuse "cannot write $latest; the result is in $output"
	return "$status"
}

# link_or_copy FILE NAME: replaces NAME at once, through any symbolic link, and keeps its mode.
link_or_copy() {
	local target temporary
	target=$(realpath -m -- "$2")
	temporary=${target%/*}/.idem-$SLURM_JOB_ID.tmp
	[[ ! -e $target ]] || chmod --reference="$target" -- "$1"
	{ ln -f -- "$1" "$temporary" 2>/dev/null || cp -p -- "$1" "$temporary"; } && mv -f -- "$temporary" "$target" && return
	rm -f -- "$temporary"
	return 1
}

[[ ${SLURM_JOB_ID:-} ]] || refuse "this is a Slurm job: submit it with sbatch, or run it inside salloc"
shared=$(realpath -- "${BASH_SOURCE[0]%/*}")
# shellcheck source=jobs/idem-record.bash
source "$shared/idem-record.bash"
# shellcheck source=jobs/idem-slurm.bash
source "$shared/idem-slurm.bash"
begin_record "idem-${job_name:?}-$SLURM_JOB_ID.json"
forget_submitting_step
tasks=0
for component in "${components[@]}"; do
	tasks=$((tasks + $(tasks_of "$component")))
done
export PATH=$PATH:$shared # for idem-srun-components
# Since Slurm 22.05, srun does not inherit this from the job.
[[ -z ${SLURM_CPUS_PER_TASK:-} ]] || export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK
# The default barrier of Slurm 22.05's PMIx lets a node out of MPI_Init early, and its first message can crash a slower rank.
export SLURM_PMIX_FENCE=${SLURM_PMIX_FENCE:-ring}

idem=$(find_idem)
idem=$(realpath -- "$idem")
mpi=$("$idem" info | sed -n 's/^MPI  *//p') || refuse "$idem info failed; if a library is missing, load the MPI module that idem was built with"
[[ ${needs_launcher:-} != no ]] || return 0
[[ $mpi != 'not built in' || $tasks == 1 ]] ||
	refuse "$idem was built without MPI: load your MPI module and run make MPI=1, or submit with --ntasks=1"
launcher=${IDEM_LAUNCHER:-$(default_launcher "$mpi")}
[[ ${IDEM_LAUNCHER:-} || ${#components[@]} == 1 || $launcher == idem-srun-components* ]] ||
	refuse "only srun can start a heterogeneous job, and this Slurm has no plugin for $mpi"
[[ $launcher == *'{ranks}'* ]] || refuse "IDEM_LAUNCHER must have {ranks} in it, as in 'mpirun -n {ranks}'"
echo "Running $idem (MPI: $mpi) by: $launcher"
