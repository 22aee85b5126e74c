#!/usr/bin/env bash
# Leaves a record of every job, however it ends. idem's own record of a run takes the place of this one.
#
# Sets record, the file's name, and recorded_status, idem's exit code once that file is the run's record.

# save FILE TEXT
save() {
	if ! { printf '%s\n' "$2" >"$1.tmp" && mv -f -- "$1.tmp" "$1"; }; then
		rm -f -- "$1.tmp"
		refuse "cannot write $1"
	fi
}

json_string() { printf '"%s"' "$(printf '%s' "$1" | tr -d '\000-\037' | iconv -c -f UTF-8 -t UTF-8 | sed 's/["\\]/\\&/g')"; }

# save_status STATUS EXIT_CODE MESSAGE
save_status() {
	save "$record" "{
  \"format\": \"idem-job\",
  \"version\": 1,
  \"job\": $(json_string "$SLURM_JOB_ID"),
  \"status\": \"$1\",
  \"exit_code\": $2,
  \"message\": $(json_string "$3")
}"
}

# Runs a command, and keeps a copy of its stderr for the record.
noting_messages() { { "$@" 2>&1 >&3 3>&- | tee -a "$messages" >&2; } 3>&1; }

# Slurm may end the step before it signals this script.
was_cancelled() {
	[[ $signalled ]] || [[ $(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%T 2>/dev/null) =~ COMPLETING|CANCELLED|TIMEOUT|PREEMPTED ]]
}

end_record() {
	local status=$? message
	message=$(sed -n 's/^\( *[0-9]*: \)\{0,1\}idem: //p' "$messages" | tail -n 1)
	rm -f -- "$messages"
	messages=
	if [[ $status == "$recorded_status" ]]; then
		return
	elif ((status == 0)); then
		save_status ok 0 ''
	elif was_cancelled; then
		save_status cancelled "$status" 'the job was cancelled, was preempted, or met its time limit'
	else
		save_status failed "$status" "${message:-see the log of the job}"
	fi
}

# begin_record FILE
begin_record() {
	local signal
	record=$1 recorded_status='' signalled=''
	save_status unfinished null 'the job is running, or was killed with no warning'
	messages=$(mktemp)
	trap end_record EXIT
	for signal in HUP INT TERM USR1 USR2; do
		# shellcheck disable=SC2064 # The code is settled now.
		trap "signalled=yes && exit $((128 + $(kill -l "$signal")))" "$signal"
	done
}
