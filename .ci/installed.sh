#!/usr/bin/env bash
# Sourced by a stage: installs idem under $prefix, and goes to an empty directory. $root is the checkout.
set -euo pipefail

root=$PWD
scratch=$(mktemp -d)
prefix=$scratch/prefix
trap 'wait; rm -rf "$scratch"' EXIT

fail() {
	echo "$(basename "$0"): $*" >&2
	exit 1
}

# fails_with TEXT COMMAND...
fails_with() {
	local output
	if output=$("${@:2}" 2>&1); then fail "this should fail: ${*:2}"; fi
	[[ $output == *"$1"* ]] || fail "want '$1' from ${*:2}, and got: $output"
}

make -s ${IDEM_CI_KEEP_LIB:+--old-file=lib} -C "$root" install MPI=1 LAPACK=1 PREFIX="$prefix"
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig CMAKE_PREFIX_PATH=$prefix
mkdir "$scratch/work"
cd "$scratch/work"
