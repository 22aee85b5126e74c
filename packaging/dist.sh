#!/usr/bin/env bash
# Packs a built checkout, from its root, into two tarballs in dist/: the sources, with the Go
# modules and the LAPACK that they need, and an installed tree that runs from anywhere.
#
# usage: packaging/dist.sh, with GO and the variables of install.sh and link-blas.sh
set -euo pipefail
umask 022

go=${GO:-go}
source_name=idem-${VERSION:?}
binary_name=$source_name-$("$go" env GOOS)-$("$go" env GOARCH)
mkdir -p dist
stage=$(mktemp -d "$PWD/dist/stage.XXXXXX")
trap 'rm -rf "$stage"' EXIT

list_sources() {
	if [[ -e .git ]]; then
		git ls-files -z
	else
		find . -type f ! -path './bin/*' ! -path './build/*' ! -path './dist/*' ! -path './lib/*' ! -path './vendor/*' -print0
	fi
}

mkdir "$stage/$source_name"
list_sources | tar -c --null -T - -f - | tar -x -f - -C "$stage/$source_name"
"$go" -C "$stage/$source_name" mod vendor

# A modulefile names its prefix, so the tree has none.
DESTDIR='' packaging/install.sh "$stage/$binary_name" "$stage/modulefiles"
licences=$stage/$binary_name/share/doc/idem/licences
mkdir -p "$licences"
(cd "$stage/$source_name/vendor" && find . -type f \( -iname 'licen[cs]e*' -o -name 'NOTICE*' \) -print0 | tar -c --null -T - -f -) | tar -x -f - -C "$licences"
[[ ! -f $("$go" env GOROOT)/LICENSE ]] || install -m 644 "$("$go" env GOROOT)/LICENSE" "$licences/Go"

if [[ ${LAPACK:-} != 0 ]] && lapack=$(packaging/lapack.sh source); then
	vendor=$stage/$source_name/vendor
	tar -x -z -O -f "$lapack" --wildcards --no-wildcards-match-slash '*/LICENSE' >"$vendor/LAPACK-LICENSE"
	install -m 644 "$lapack" "$vendor/$(tar -t -z -f "$lapack" | sed -n '1s|/.*||p').tar.gz"
else
	echo "WARNING: the sources are packed WITHOUT LAPACK's." >&2
	[[ ${LAPACK:-} != 1 ]]
fi

for name in "$source_name" "$binary_name"; do
	tar -c -z --owner=0 --group=0 -f "$stage/$name.tar.gz" -C "$stage" "$name"
	mv "$stage/$name.tar.gz" dist/
	echo "dist/$name.tar.gz"
done
