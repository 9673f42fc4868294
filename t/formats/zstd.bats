#!/usr/bin/env bats
# The zstd decoder, against the reference compressor.

load ../lib/common

# unzstd FILE: decompresses standard input, which must hold as many bytes as the file.
unzstd() {
	codec unzstd $(($(wc -c <"$1")))
}

@test "whatever zstd compresses comes back" {
	need zstd
	cat "$TOP"/man/*.1 >text
	head -c 700 text >short
	head -c 300000 /dev/zero >zeros
	head -c 300000 "$BUILD/prof-parse" >code
	zstd <text >dense
	: >empty
	for file in text short zeros code dense empty; do
		for options in -1 -12 --fast=5 '--no-check --no-content-size' --zstd=wlog=10; do
			# shellcheck disable=SC2086 # several words
			zstd -c $options "$file" | unzstd "$file" | cmp - "$file"
		done
	done
}

@test "frames may follow each other, and skippable ones are skipped" {
	need zstd
	printf 'one two ' >both
	{ printf 'one ' | zstd && printf '\120\052\115\030\1\0\0\0x' && printf 'two ' | zstd; } |
		unzstd both | cmp - both
}

@test "data that is cut, or not of the stated size, is refused" {
	need zstd
	numbers 1 500 >text
	zstd <text >packed
	cut_short 5 packed >short
	run -1 unzstd text <short
	run -1 unzstd short <packed
	contains "$output" 'does not hold'
}

@test "damage that only the checksum shows is refused" {
	need zstd
	# So few bytes are stored as they are. The sizes take each way through the checksum's end.
	for size in 7 15 32 45; do
		head -c $size "$TOP/README" >text
		zstd -c text >packed
		unzstd text <packed | cmp - text
		poke packed $(($(wc -c <packed) - 5)) '\1'
		run -1 unzstd text <packed
		contains "$output" 'does not match its checksum'
	done
}
