#!/usr/bin/env bash
# Builds the Go part of a C library, for internal/cabi/guest, whose guest.h tells how it runs.
# It leaves go.o, and go.h with the exported functions, in DIRECTORY.
#
# usage: packaging/go-part.sh PACKAGE DIRECTORY TAGS, from the root, with GO, CC, LD and OBJCOPY
set -euo pipefail

package=$1 directory=$2 tags=$3
guest=internal/cabi/guest
mkdir -p "$directory"

# Go lets no overlay change a toolchain in its module cache, so the toolchain goes by another name.
goroot=$PWD/build/goroot
[[ $(readlink "$goroot") == "$("${GO:-go}" env GOROOT)" ]] || ln -sfn "$("${GO:-go}" env GOROOT)" "$goroot"
replacements=()
while read -r file; do
	replacements+=("\"build/goroot/src/$file\": \"$guest/_overlay/$file\"")
done < <(find "$guest/_overlay" -name '*.go' -printf '%P\n')
(IFS=,; echo "{\"Replace\": {${replacements[*]}}}") >"$directory/overlay.json"

CGO_ENABLED=1 GOROOT=$goroot "$goroot/bin/go" build -overlay "$directory/overlay.json" -trimpath -tags "$tags" \
	-buildmode=c-archive -gcflags=all=-dwarf=false -ldflags=-w -o "$directory/go.a" "./$package"

"${LD:-ld}" -r -d -T "$guest/go-part.ld" --whole-archive "$directory/go.a" -o "$directory/go.o"
"${OBJCOPY:-objcopy}" --redefine-sym "_rt0_$("$goroot/bin/go" env GOARCH)_linux_lib=guest_start_go" \
	--globalize-symbol guest_start_go --globalize-symbol runtime.tlsg --globalize-symbol runtime.tls_g \
	--redefine-sym mmap=guest_mmap --redefine-sym pthread_create=guest_pthread_create \
	--redefine-sym pthread_key_create=guest_pthread_key_create "$directory/go.o"
