#!/usr/bin/env bats
# The stream's rules, on seeded random streams. PROF_SEEDS lists other seeds to try.
# shellcheck disable=SC2016
load ../lib/common
load ../lib/instr

# for_seeds CHECK [AWK-OPTION...]: runs CHECK with a stream in "in" and its sum in "sum".
for_seeds() {
	for seed in ${PROF_SEEDS:-1 2 3}; do
		echo "seed $seed"
		awk -v seed="$seed" -v lines=2000 "${@:2}" -f "$TOP/t/lib/streams.awk" >in
		merge in >sum
		"$1"
	done
}

# Overflows and mixed shapes are meant, so their warnings are kept out of a failure's report.
merge() {
	prof-merge "$@" 2> >(grep error >&2)
}

shuffle() {
	awk -v x="$seed" '{ x = (x * 16807 + 1) % 2147483647; printf "%d\t%s\n", x, $0 }' "$@" |
		sort -n | cut -f 2-
}

# deal N: spreads the lines of "in" over the files part0, part1, ...
deal() {
	rm -f part*
	shuffle in | awk -v n="$1" '{ print > ("part" NR % n) }'
}

is_canonical() {
	merge sum | cmp - sum
	merge -m sum | cmp - sum
	sed '/^#/d' sum | sort -cu
	awk '{ $1 = $1; print }' sum | tr ' ' '\t' | cmp - sum
}
@test "the sum is sorted, has no blank in a field, and is its own sum" { for_seeds is_canonical; }

ignores_order() {
	shuffle in | merge | cmp - sum
	sort -r in | merge | cmp - sum
	shuffle sum | merge --strict | cmp - sum
	awk '{ $1 = $1; print }' in | merge | cmp - sum
}
@test "the order of lines, and the blanks between fields, do not matter" { for_seeds ignores_order; }

ignores_grouping() {
	deal 5
	for part in part?; do merge "$part" >"$part.sum"; done
	cat part?.sum | merge --strict | cmp - sum
	merge -m part?.sum | cmp - sum
	merge part4 part0.sum | merge part3.sum - <(merge part2 part1) | cmp - sum
}
@test "any split, summed in any grouping or with -m, gives the same bytes" {
	for_seeds ignores_grouping
}

ignores_memory() {
	for size in 1K 64K 300K 1G; do
		merge -S $size in | cmp - sum
	done
	merge -S 1K --sparse in | same_as merge --sparse in
	merge -S 1K --first in | same_as merge --first in
	PROF_PORTABLE=1 merge in | cmp - sum
}
@test "every -S gives the same bytes" { for_seeds ignores_memory; }

# totals FILE: each function's counters added up, and its value counts, by awk.
totals() {
	functions <"$1" | awk '{
		n = split($5, counts, ",")
		for (i = 1; i <= n; i++) total[$1 " " $3 " " i] += counts[i]
		for (i = 6; i <= NF; i++)
			if (split($i, part, ":") > 3) total[$1 " " $3 " " part[1] part[2] part[4] part[5]] += part[3]
	} END { for (key in total) printf "%s %.0f\n", key, total[key] }' | sort
}

adds_up() {
	totals sum | same_as totals in
	merge in in in | cmp - <(prof-scale -w 3 sum | merge)
}
@test "the sum is what awk adds up" { for_seeds adds_up -v tame=1; }

filters_commute() {
	prof-grep 'f.*1' in | merge | cmp - <(prof-grep 'f.*1' sum | merge)
	prof-remap --md5 in | merge | cmp - <(prof-remap --md5 sum | merge)
	cat <(prof-grep 7 sum) <(prof-grep -v 7 sum | functions) | merge | cmp - sum
	# Half of the records by MD5 alone: the other half spells them.
	cat in <(prof-remap --md5 in) | merge | same_as merge in in
}
@test "selecting and hashing commute with summing" { for_seeds filters_commute; }

survives_files() {
	prof-fmt -t indexed -o indexed sum
	prof-parse indexed | merge | cmp - sum
	shuffle in | prof-fmt -t indexed | cmp - indexed
	prof-parse indexed | prof-fmt -t indexed | cmp - indexed
	prof-fmt -t text -o text sum
	shuffle in | prof-fmt -t text | cmp - text
	# Text has no binary ids, and names a vtable only where it is a value.
	prof-parse text | prof-fmt -t indexed | contents | diff - <(contents indexed | grep -v binary-id)
}
@test "indexed and text files lose nothing, whatever the order of lines" {
	for_seeds survives_files -v tame=1
}

ignores_jobs() {
	deal 6
	for part in part?; do prof-fmt -t indexed -o "$part.indexed" "$part"; done
	for jobs in 1 2 7; do
		prof-parse -j $jobs part?.indexed | merge | cmp - sum
	done
}
@test "any split into files, read with any -j, gives the same bytes" {
	for_seeds ignores_jobs -v tame=1
}

is_guarded() {
	local size
	size=$(wc -c <sum)
	for length in 3 9 $((size / 3)) $((size * 2 / 3 + seed)) $((size - 9)) $((size - 2)); do
		head -c $length sum >short
		run -1 prof-merge --strict -o out short
	done
	sed '$d' sum | cat - sum | shuffle >short
	run -1 prof-merge -o out short
	[ ! -e out ]
}
@test "a stream cut anywhere is refused, in any order" { for_seeds is_guarded; }

@test "the generator is the same in every awk" {
	need gawk mawk
	gawk -v seed=1 -v lines=500 -f "$TOP/t/lib/streams.awk" |
		same_as mawk -v seed=1 -v lines=500 -f "$TOP/t/lib/streams.awk"
}
