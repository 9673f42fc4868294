#!/usr/bin/env bats
# Version 1 streams of samples and heaps, which every release must read. Never change them.

load ../lib/common

FROZEN=$DATA/frozen

@test "they are canonical" {
	for stream in "$FROZEN"/*.prof; do
		prof-merge --strict "$stream" | cmp - "$stream"
		sort -r "$stream" | prof-parse | prof-merge | cmp - "$stream"
	done
}

@test "they give the same text" {
	for name in sample flagged context; do
		prof-fmt -t text "$FROZEN/$name.prof" | cmp - "$FROZEN/$name.txt"
	done
	prof-fmt -t yaml "$FROZEN/heap.prof" | cmp - "$FROZEN/heap.yaml"
}

# Not the same bytes, which a better compressor would change.
@test "they give binary files that hold the same" {
	for file in "$FROZEN"/*.extbinary "$FROZEN/heap.profdata"; do
		prof-fmt -t auto "${file%.*}.prof" | prof-parse | prof-merge >found
		prof-parse "$file" | prof-merge | diff - found
	done
}

@test "and those files give back the sample streams, less the user's fields" {
	for name in sample context; do
		prof-parse "$FROZEN/$name.extbinary" | prof-merge >found
		sed $'s/\tx-.*//' "$FROZEN/$name.prof" | diff - found
	done
	prof-parse "$FROZEN/flagged.extbinary" | prof-merge >found
	prof-remap --md5 "$FROZEN/flagged.prof" | prof-merge | diff - found
}
