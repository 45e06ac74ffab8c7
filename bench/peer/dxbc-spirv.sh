#!/bin/sh
# Makes a peer of dxbc-spirv's dxbc_compiler, which DXBC_COMPILER names. Of the requests in peer.h
# it answers only this one: try DIR FILE...
set -eu
[ "$1" = try ]
command -v "$DXBC_COMPILER" >/dev/null
folder=$2 n=0
shift 2
for file; do
	"$DXBC_COMPILER" --no-debug --spv "$folder/$n.spv" "$file" >/dev/null 2>&1 || rm -f "$folder/$n.spv"
	n=$((n + 1))
done
