#!/usr/bin/env bash
# Lets a job with --checkpoint outlast its time limit. The scripts that take it ask Slurm for a warning, as SIGUSR1 to this shell.
# shellcheck disable=SC2154,SC2034 # The variables are those of idem-job.bash.

stopped_by_warning=$((128 + $(kill -l USR1)))

# run_with_checkpoints COMMAND...
# Runs idem's launcher, passes the warning on to it, and sets text to its output. Only a shell that waits can hear a signal.
run_with_checkpoints() {
	local file pid status woken=yes
	file=$(mktemp)
	"$@" --checkpoint="${option[checkpoint]}" >"$file" 2> >(trap '' TERM && tee -a "$messages" >&2) </dev/null &
	pid=$!
	trap 'woken=yes; kill -USR1 "$pid" 2>/dev/null || true' USR1
	trap 'woken=yes signalled=yes' TERM # The ranks get it too, and would be killed with this shell while they save.
	while [[ $woken ]]; do
		woken='' status=0
		wait "$pid" || status=$?
	done
	trap : USR1
	text=$(<"$file")
	rm -f -- "$file"
	((status != stopped_by_warning)) || [[ $signalled ]] || requeue
	return "$status"
}

# Puts the job back in the queue, which ends this run of it.
requeue() {
	local job=$SLURM_JOB_ID
	[[ -z ${SLURM_ARRAY_TASK_ID:-} ]] || job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID # or it might name the whole array
	save_status requeued "$stopped_by_warning" 'the job saved a checkpoint before its time limit, and waits to go on'
	trap '' TERM
	scontrol update "JobId=$job" Requeue=1 || true # Sites may turn it off by default.
	scontrol requeue "$job" || refuse "the checkpoint is saved, but the job cannot be requeued; submit it again"
	recorded_status=$stopped_by_warning
	exit "$stopped_by_warning"
}

trap : USR1 # The warning is no reason to stop.
