#!/usr/bin/env bash
# Joins idem's own routines and the pinned LAPACK behind the gate of cmd/libidem_blas/gate/gate.h.
# It reads DIRECTORY/whole.o, and writes DIRECTORY/gated.o. With LAPACK it also leaves DIRECTORY/LAPACK, the licence.
#
# usage: packaging/link-blas.sh DIRECTORY CFLAGS..., from the root, with CC, LD, AR, NM, OBJCOPY and the variables of lapack.sh
#
#   LAPACK  0 leaves it out, and 1 insists on it
set -euo pipefail
export LC_ALL=C

directory=$1 sources=$PWD/cmd/libidem_blas
flags=("${@:2}")
read -ra cc <<<"${CC:-cc}"

# defined_in OBJECT lists its global functions.
defined_in() { "${NM:-nm}" -g --defined-only "$1" | awk '$2 == "T" { print $3 }' | sort -u; }

# renaming PREFIX turns a list of names into objcopy's list of new ones.
renaming() { awk -v prefix="$1" '{ print $1, prefix $1 }'; }

find_lapack() {
	[[ ${LAPACK:-} != 0 ]] || return 0
	packaging/lapack.sh objects && return
	[[ ${LAPACK:-} != 1 ]] || return 1
	echo "WARNING: libidem_blas.so is built WITHOUT LAPACK, for the reason above. Only LU and Cholesky will be idem's." >&2
}

# set_aside ROUTINE... gives each the prefix reference_, so that a file in lapack/ can stand in front of it.
set_aside() (
	local routine
	cd "$work"
	for routine; do
		"${AR:-ar}" x liblapack.a "$routine.o"
		"${OBJCOPY:-objcopy}" --redefine-sym "${routine}_=reference_${routine}_" "$routine.o"
	done
	"${AR:-ar}" r liblapack.a "${@/%/.o}"
)

# pin_lapack OBJECTS leaves pinned*.o, whose calls of each other and of the BLAS pass no gate.
# But ilaenv is LAPACK's way for a program to choose block sizes, so a program's own must be found.
pin_lapack() {
	local tuning=(ilaenv.o ilaenv2stage.o) replaced
	cp "$1/LICENSE" "$directory/LAPACK"
	cp "$1/liblapack.a" "$work"
	mapfile -t replaced < <(sed 's/_$/.o/' "$work/own" | grep -Fxf <("${AR:-ar}" t "$work/liblapack.a"))
	"${AR:-ar}" d "$work/liblapack.a" xerbla.o "${replaced[@]}"
	(cd "$work" && "${AR:-ar}" x liblapack.a "${tuning[@]}" && "${AR:-ar}" d liblapack.a "${tuning[@]}")
	set_aside {s,d,c,z}stein
	"${LD:-ld}" -r "${tuning[@]/#/$work/}" -o "$work/pinned_tuning.o"
	"${LD:-ld}" -r --whole-archive "$work/liblapack.a" -o "$work/pinned_routines.o"
	"${cc[@]}" "${flags[@]}" -fno-tree-vectorize -r -nostdlib "$sources"/lapack/*.c -o "$work/pinned_support.o"

	{
		renaming own_ <"$work/own"
		defined_in "$work/pinned_routines.o" | renaming pinned_
		defined_in "$work/pinned_support.o" | sed 's/^pinned_//' | renaming pinned_
	} >"$work/names"
	"${OBJCOPY:-objcopy}" --redefine-syms "$work/names" "$work/pinned_routines.o"
	defined_in "$work/pinned_tuning.o" | renaming pinned_ >"$work/tuning"
	"${OBJCOPY:-objcopy}" --redefine-syms "$work/names" --redefine-syms "$work/tuning" "$work/pinned_tuning.o"

	# Each argument takes one word.
	awk -F , 'FILENAME != ARGV[ARGC - 1] { split($0, names, " "); pinned[names[2]]; next }
		{ split($1, head, " ") }
		"pinned_" head[2] in pinned { print "GATE " head[2] ", pinned_" head[2] ", " NF }' "$work/names" "$work/tuning" "$1/prototypes.h" >>"$work/gates.inc"
}

work=$directory/gating
rm -rf "$work" "$directory/LAPACK"
mkdir "$work"
lapack=$(find_lapack)

defined_in "$directory/whole.o" | grep -E '^(cblas_[a-z0-9_]+|[a-z0-9]+_)$' | grep -v xerbla >"$work/own"
renaming own_ <"$work/own" >"$work/names"
"${OBJCOPY:-objcopy}" --redefine-syms "$work/names" "$directory/whole.o" "$work/own.o"
awk '{ print "GATE " $1 ", own_" $1 ", -1" }' "$work/own" >"$work/gates.inc"
objects=("$work/own.o")
if [[ -n $lapack ]]; then
	pin_lapack "$lapack"
	objects+=("$work"/pinned_*.o)
fi

"${cc[@]}" "${flags[@]}" -I"$work" -Iinternal/cabi/tally -DHAS_LAPACK=$((${#lapack} > 0)) -r -nostdlib -o "$directory/gated.o" \
	"$sources"/gate/*.[cS] internal/cabi/tally/tally.c "${objects[@]}"
