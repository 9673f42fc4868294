#!/usr/bin/env bats
# The layers that prof-internals(7) describes: who may include whom.

load ../lib/common

# The folders of common/, lowest first, as Makefile.am lists them.
layers() {
	sed -n 's,^include common/\(.*\)/local\.mk$,\1,p' "$TOP/Makefile.am"
}

# includes DIRECTORY: "FILE HEADER" for each include of a project header by a file under it.
includes() {
	(cd "$1" && find . -name '*.[ch]' -exec awk -F '"' '/^#include "/ { print substr(FILENAME, 3), $2 }' {} +)
}

# Reads the output of includes, and prints the lines that go to a higher or unlisted layer.
upward() {
	awk -v order="$(layers | xargs)" '
		function folder(path) { sub("/[^/]*$", "", path); return path }
		BEGIN { for (i = split(order, names); i; i--) rank[names[i]] = i }
		{ from = folder($1); to = folder($2) }
		!(from in rank) || !(to in rank) || rank[to] > rank[from]'
}

# The includes of filters that are not from common/, with each header's path below filters/.
own_includes() {
	includes "$TOP/filters" | while read -r file header; do
		[ -e "$TOP/common/$header" ] || echo "$file ${file%/*}/$header"
	done | sed 's,[^ /]*/\.\./,,'
}

@test "a layer includes only itself and the layers below it" {
	includes "$TOP/common" >edges
	grep -q '^stream/reader.h io/source.h$' edges
	equal "$(upward <edges)" ''
	equal "$(echo base/buf.c io/source.h | upward)" 'base/buf.c io/source.h'
}

@test "no data model includes another" {
	includes "$TOP/common" | tr / ' ' |
		awk '$1 != $3 && $1 ~ /^(samples|heap|coverage)$/ && $3 ~ /^(samples|heap|coverage)$/' >found
	equal "$(cat found)" ''
}

@test "only presum.h is included from outside presum/" {
	{ includes "$TOP/common" && includes "$TOP/filters"; } |
		awk '$1 !~ "^presum/" && $2 ~ "^presum/" { print $2 }' | sort -u >found
	equal "$(cat found)" presum/presum.h
}

@test "no module includes, even by way of others, one that includes it" {
	{
		includes "$TOP/common"
		own_includes
	} | sed -e 's/\.[ch] / /' -e 's/\.[ch]$//' >edges
	run -0 --separate-stderr tsort edges
	equal "${stderr-}" ''
}

@test "no filter includes another" {
	own_includes | awk '{ split($1, from, "/"); split($2, to, "/") } from[1] != to[1]' >found
	equal "$(cat found)" ''
}
