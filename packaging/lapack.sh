#!/usr/bin/env bash
# Gets and compiles the pinned reference LAPACK, and keeps the results in a cache that checkouts share.
#
# usage: packaging/lapack.sh source    prints the path of the checked tarball
#        packaging/lapack.sh objects   prints the directory that has liblapack.a, prototypes.h and LICENSE
#
#   LAPACK_TARBALL  a local copy of the source; by default the one in vendor/, or else a download
#   LAPACK_CACHE    the cache; by default idem/ in the user's
#   FC, OBJDUMP     gfortran 10 or later, and the objdump for its code
set -euo pipefail
shopt -s inherit_errexit

version=3.11.0
checksum=4b9ba79bfd4921ca820e83979db76ab3363155709444a787979e81c22285ffa9
name=lapack-$version.tar.gz
upstream=https://github.com/Reference-LAPACK/lapack/archive/refs/tags/v$version.tar.gz
cache=${LAPACK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/idem}
fc=${FC:-gfortran}

# The vectorizer fuses complex products whatever -ffp-contract says. -frecursive keeps arrays off
# static storage, for threads.
flags='-O2 -fPIC -frecursive -ffp-contract=off -fno-tree-vectorize -fc-prototypes-external'

fail() {
	echo "lapack.sh: $*" >&2
	exit 1
}

is_pinned() { [[ -f $1 && $(sha256sum <"$1") == "$checksum "* ]]; }

# from_debian asks the system's own mirrors, in an apt state of its own, so it needs no root.
from_debian() {
	local state=(-qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts"
		-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache")
	command -v apt-get >/dev/null || return
	mkdir -p parts lists/partial cache
	# shellcheck disable=SC2016 # apt expands these
	apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' | grep ' main$' | sort -u >sources.list
	apt-get "${state[@]}" update || true # One mirror that answers is enough.
	apt-get "${state[@]}" source --download-only lapack && mv "lapack_$version.orig.tar.gz" "$name"
}

from_upstream() { curl --fail --silent --show-error --location --max-time 300 --output "$name" "$upstream"; }

download() (
	local scratch origin
	scratch=$(mktemp -d "$cache/download.XXXXXX")
	trap 'rm -rf "$scratch"' EXIT
	cd "$scratch"
	for origin in from_debian from_upstream; do
		if "$origin" >>log 2>&1 && is_pinned "$name"; then
			mv "$name" "$cache"
			exit
		fi
	done
	cat log >&2
	fail "neither Debian nor upstream gave LAPACK $version: get $upstream, and name it in LAPACK_TARBALL"
)

find_source() {
	local given=${LAPACK_TARBALL:-}
	[[ -n $given || ! -f vendor/$name ]] || given=vendor/$name
	if [[ -n $given ]]; then
		is_pinned "$given" || fail "$given is not LAPACK $version, whose SHA-256 is $checksum"
		realpath "$given"
		return
	fi
	is_pinned "$cache/$name" || download
	echo "$cache/$name"
}

compile() {
	local tree=$1/lapack-$version tarball
	tarball=$(find_source)
	echo "Compiling LAPACK $version into $1. That takes a few minutes, once." >&2
	rm -rf "$tree"
	tar -x -z -f "$tarball" -C "$1"
	printf '%s\n' "FC = $fc" "FFLAGS = $flags" "FFLAGS_NOOPT = $flags -O0" 'ARFLAGS = cr' 'RANLIB = ranlib' 'TIMER = INT_CPU_TIME' 'BUILD_DEPRECATED = Yes' \
		'LAPACKLIB = ../liblapack.a' >"$tree/make.inc"
	MAKEFLAGS='' make -s -C "$tree/SRC" la_constants.o la_xisnan.o >/dev/null # the modules
	MAKEFLAGS='' make -s -C "$tree/SRC" -j "$(nproc)" | grep -E '^[A-Za-z_][A-Za-z0-9_]* \w+_ \(.*\);$' | sort -u >"$1/prototypes.h"
	"${OBJDUMP:-objdump}" -d --no-show-raw-insn "$tree/liblapack.a" >"$tree/code"
	if grep -m 3 -E '\s(v?fn?m(add|sub|la|ls)|fcmla)\w*\s' "$tree/code" >&2; then fail "$fc has fused a product with a sum"; fi
	mv "$tree/LICENSE" "$tree/liblapack.a" "$1"
	rm -rf "$tree"
}

find_objects() {
	local compiler directory
	[[ $("$fc" --version 2>/dev/null) == "GNU Fortran"* ]] || fail "LAPACK needs gfortran, and FC is $fc"
	compiler=$("$fc" -dumpfullversion)
	((${compiler%%.*} >= 10)) || fail "LAPACK needs gfortran 10 or later, and $fc is $compiler"
	directory=$cache/lapack-$version-$("$fc" -dumpmachine)-$compiler-$(cksum <<<"$flags" | cut -d ' ' -f 1)
	mkdir -p "$directory"
	exec 9>"$directory/lock"
	flock 9
	[[ -f $directory/liblapack.a ]] || compile "$directory"
	echo "$directory"
}

mkdir -p "$cache"
cache=$(realpath "$cache")
case ${1:-} in
source) find_source ;;
objects) find_objects ;;
*) fail "usage: lapack.sh source|objects" ;;
esac
