#!/usr/bin/env bats
# What holds for any stream of sample records, tried on seeded random ones.

load ../lib/common

TYPES=(sample sample+probe context context+probe)

# generate SEED TYPE [PLAIN]
generate() {
	awk -v seed="$1" -v type="$2" -v plain="${3-}" -f "$DATA/sample/random.awk"
}

canonical() {
	prof-merge | grep -v '^-'
}

# survives OPTION...: the stream in "lines", once missing parents are made, comes back from a file.
survives() {
	prof-trim-cold --cold-count 0 lines | canonical >want
	prof-fmt "$@" lines -o file
	prof-parse file | canonical | diff - want
}

@test "text and extbinary lose nothing" {
	for seed in 1 2 3; do
		for type in "${TYPES[@]}"; do
			generate $seed "$type" >lines
			survives -t text
			survives -t extbinary
			survives -t extbinary --compress --split
		done
	done
}

@test "binary loses nothing of a plain profile, and gcc only its totals" {
	for seed in 4 5 6; do
		generate $seed sample plain >lines
		survives -t binary
		for version in 3 704; do
			prof-fmt -t gcc --gcc-version $version lines -o file
			prof-parse file | canonical | grep -v '^-' | cut -f 1-3,5- |
				diff - <(grep -v '^-' want | cut -f 1-3,5-)
		done
	done
}

@test "MD5 names give the same profile whichever filter makes them" {
	for type in "${TYPES[@]}"; do
		generate 7 "$type" >lines
		prof-fmt -t extbinary --md5 lines -o file
		prof-parse file | canonical >got
		prof-trim-cold --cold-count 0 lines | prof-remap --md5 | canonical | diff - got
	done
}

@test "any order and split of the lines gives the same bytes" {
	for type in "${TYPES[@]}"; do
		generate 8 "$type" >lines
		awk '{ print NR * 7919 % 251, $0 }' lines | sort -n | cut -d ' ' -f 2- >shuffled
		awk '{ print >("part" NR * NR % 5) }' shuffled
		for part in part?; do
			prof-merge "$part" -o "$part"
		done
		prof-merge part? | same_as prof-merge lines
		for format in text extbinary show json; do
			prof-fmt -t $format part? | same_as prof-fmt -t $format lines
		done
		prof-layout nest shuffled | same_as prof-layout nest lines
		prof-trim-cold -m shuffled | same_as prof-trim-cold -m lines
	done
}

@test "folding contexts keeps every sample" {
	samples() {
		awk '!/^[#-]/ { n = split($5, p, /[:,]/); for (i = 2; i <= n; i += 2) s += p[i] } END { printf "%.0f\n", s }'
	}
	for seed in 9 10 11; do
		generate $seed context >lines
		prof-trim-cold --cold-count 1000000000 --depth 2 lines >folded
		[ "$(samples <lines)" -gt 0 ]
		equal "$(samples <folded)" "$(samples <lines)"
		run -1 cmp -s folded <(prof-trim-cold --cold-count 0 lines)
	done
}
