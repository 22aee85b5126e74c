#!/usr/bin/env bash
# Installs a built checkout, from its root. DESTDIR stages the files elsewhere.
#
# usage: packaging/install.sh PREFIX MODULEDIR
#
#   VERSION     the release
#   WITH_LIB=1  installs the C libraries too
#   MPI=1       they were built with MPI
set -euo pipefail
umask 022

absolute() {
	case $1 in
	/*) echo "$1" ;;
	\~/*) echo "$HOME/${1#\~/}" ;;
	*) echo "$PWD/$1" ;;
	esac
}

prefix=$(absolute "${1:?give a prefix}")
stage=${DESTDIR:+$(absolute "$DESTDIR")}
root=$stage$prefix
modules=$stage$(absolute "${2:?give a directory for modulefiles}")

# Copies files and directories into the directory $1, readable by everyone.
install_into() {
	local destination=$1 file mode
	shift
	find "$@" -type f | while IFS= read -r file; do
		if [[ -x $file ]]; then mode=755; else mode=644; fi
		mkdir -p "$destination/$(dirname "$file")"
		install -m "$mode" "$file" "$destination/$file"
	done
}

install_into "$root" bin/idem
install_into "$root/share/idem" jobs configs examples
install_into "$root/share/doc/idem" README.md LICENSE docs

# Writes the template $1 in packaging/ to the file $2, with its @NAMES@ filled in.
fill_in() {
	local text
	text=$(<"packaging/$1")
	text=${text//@VERSION@/${VERSION:?}}
	text=${text//@MPI@/${MPI:-0}}
	[[ $text != *@PREFIX@* ]] || text=${text%%@PREFIX@*}$prefix${text#*@PREFIX@}
	mkdir -p "$(dirname "$2")"
	printf '%s\n' "$text" >"$2"
}

fill_in modulefile.lua.in "$modules/idem.lua"

if [[ ${WITH_LIB:-} == 1 ]]; then
	install_into "$root" lib/libidem*
	find lib -type l -exec cp -Pf --parents {} "$root" \;
	[[ ! -f build/libidem_blas/LAPACK ]] || (cd build/libidem_blas && install_into "$root/share/doc/idem/licences" LAPACK)
	(cd lib && install_into "$root" include)
	for template in packaging/*.pc.in; do
		fill_in "${template#*/}" "$root/lib/pkgconfig/$(basename "$template" .in)"
	done
	for file in idemConfig.cmake idemConfigVersion.cmake; do
		fill_in "$file.in" "$root/lib/cmake/idem/$file"
	done
fi
