#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# The abbreviated spelling of the stream: it means what the full one means, to every filter.
load ../lib/common
load ../lib/tangled

TYPES=(sample context sample+probe context+probe)

# abbreviated LINE...: a stream of that spelling, with tabs where the arguments have spaces.
abbreviated() {
	records '#prof-1-abbreviated{' "$@" '#prof-1}'
}

# refuses MESSAGE LINE...: prof-merge fails so on a stream of these lines.
refuses() {
	abbreviated "${@:2}" >bad
	run -1 --separate-stderr prof-merge bad
	contains "$stderr" "$1"
}

@test "a name is spelled once, and a key repeats no step of the last one" {
	records 'main sample . 9 1:2 call:1:2:leaf' 'main sample 2:mid 7 -' \
		'main sample 2:mid,3:leaf 4 1:4' 'main sample 2:mid,5:leaf 3 1:3' >in
	prof-merge --abbreviate in | same_as abbreviated '%+1 main' '%+2 leaf' \
		'%=1 sample . 9 1:2 call:1:2:%=2' '%+3 mid' '%=1 sample 2:%=3 7 -' \
		'%=1 sample =1,3:%=2 4 1:4' '%=1 sample =1,5:%=2 3 1:3'
}

@test "each writer's abbreviated stream expands to its full one" {
	for type in "${TYPES[@]}"; do
		tangled 1 "$type" >in
		for command in prof-merge 'prof-merge --first' 'prof-layout flat' 'prof-layout nest' \
			'prof-trim-cold --cold-count 20' 'prof-trim-cold --merge --cold-count 20'; do
			$command --abbreviate in >short
			grep -q '%=1' short
			# shellcheck disable=SC2086 # the command has options
			prof-grep '' short | same_as $command in
		done
	done
}

@test "prof-parse abbreviates one file, a few, and a sum of many" {
	for type in "${TYPES[@]}"; do
		for seed in 1 2 3 4 5 6; do
			tangled $seed "$type" | prof-fmt -t extbinary -o $seed.afdo 2>/dev/null
		done
		for words in 1.afdo '[12].afdo' '*.afdo' '-w 3,1.afdo [2-6].afdo'; do
			# shellcheck disable=SC2086 # the words are patterns
			set -- $words
			prof-parse --abbreviate "$@" >short
			grep -q '%=1' short
			prof-grep '' short | same_as prof-parse "$@"
		done
	done
}

@test "every filter reads it" {
	tangled 2 context | prof-merge -o full
	prof-merge --abbreviate -o short full
	for command in prof-merge 'prof-merge -m' 'prof-merge -S 1' 'prof-grep -v ff' \
		'prof-remap --md5' 'prof-scale -w 3' prof-trim-cold 'prof-layout nest' \
		'prof-fmt -t text' 'prof-fmt -t csv' 'prof-fmt -t folded' 'prof-fmt -a'; do
		# shellcheck disable=SC2086 # the command has options
		$command short 2>/dev/null | same_as $command full
	done
	prof-parse short | grep -v '^#' | same_as grep -v '^#' full
	prof-diff short full
	prof-overlap --fail-under 100 short full
	prof-check short
}

@test "streams of both spellings may be joined, though their numbers clash" {
	for seed in 1 2 3; do
		tangled $seed sample >full$seed
	done
	{
		prof-merge --abbreviate full1
		cat full2
		prof-merge --abbreviate full3
	} >joined
	prof-merge joined | same_as prof-merge full1 full2 full3
}

@test "references still hold after the trees are handed to the general table" {
	tangled 1 sample+probe | prof-merge --abbreviate -o first
	CONFLICT=1 tangled 2 sample+probe | prof-merge -o conflicting 2>/dev/null
	abbreviated '%+1 f' '%=1 sample+probe . 1 - cfg:h0000000000000099' \
		'%=1 sample+probe 1:%=1 1 - cfg:h0000000000000099,h0000000000000001' >late
	prof-grep '' first late conflicting >full
	prof-merge first late conflicting | same_as prof-merge full
}

@test "a name that only a dropped record had does not reach the file" {
	printf 'main:100:1\n 1: 100\n' >named
	printf '15822663052811949562:100:1\n 1: 100\n' >hashed
	run -0 prof-llvm merge --sample --extbinary hashed named -o sum
	equal "$output" ''
	prof-parse sum | grep -v '^-' | is_records 'main sample . 200 1:200 head:2'
}

@test "the manual's example is read, though it has spaces between its columns" {
	sed -n '/^#prof-1-abbreviated{/,/^#prof-1}/p' "$TOP/man/prof-stream.5" | prof-merge |
		is_records 'main sample . 9 1:2' 'main sample 2:mid 7 -' 'main sample 2:mid,3:leaf 7 1:7'
}

@test "names may be spelled out beside references, and defined anew" {
	abbreviated '%+1 a' '%+2 b%20c' '%=1 sample 1:x,2:%=2 1 1:1 call:1:1:y' 'a sample =1,3:%=1 2 -' \
		'%+1 d' '%=1 sample =2 3 -' '%=1 ir h0000000000000001 1 1' |
		prof-grep '' | is_records 'a sample 1:x,2:b%20c 1 1:1 call:1:1:y' 'a sample 1:x,3:a 2 -' \
		'd sample 1:x,3:a 3 -' 'd ir h0000000000000001 1 1'
}

@test "a reference to nothing is an error that names the line" {
	refuses "bad: line 3: expected the number of a name" '%+1 a' '%=2 sample . 1 -'
	refuses "line 2: expected the number of a name" '%=0 sample . 1 -'
	refuses "line 3: expected the next number" '%+1 a' '%+3 c'
	refuses "line 5: expected the number of a name" '%+1 a' '%+2 b' '%+1 c' '%=2 sample . 1 -'
	refuses "line 2: expected a blank and a name" '%+1'
	refuses "line 2: expected the end of the line" '%+1 a b'
	refuses "line 3: expected a number of steps" 'a sample 1:b 1 -' 'a sample =2,1:c 1 -'
	refuses "line 3: expected a number of steps" 'a context ^1:b 1 -' 'a sample =1 1 -'
	refuses "line 3: expected '.' or a step" 'a context 1:b 1 -' 'a context =1,^1:c 1 -'
}

@test "without its mark, or out of order, it is refused" {
	tangled 1 sample | prof-merge --abbreviate -o short
	grep -v '^#' short >unmarked
	run -1 prof-merge unmarked
	sort short >sorted
	run -1 prof-merge sorted
	awk '/^[#-]/ || $4 > 10' short >selected
	run -1 prof-merge selected
	run -2 prof-merge --abbreviate --bare short
	contains "$output" '--abbreviate is only for a stream that has its marks'
}

@test "a cut stream is found though a whole one follows it" {
	tangled 1 sample | prof-merge --abbreviate -o short
	{
		cut_short 12 short
		cat short
	} >joined
	run -1 prof-merge joined
	contains "$output" 'the stream is incomplete'
}

@test "a salvage gives no counts to the path or the name of another line" {
	abbreviated 'f sample 1:a 1 -' 'f sample 2:b oops -' 'f sample =1,3:c 5 -' 'g sample . 1 -' >bad
	prof-parse --failure-mode salvage bad 2>/dev/null | is_records 'f sample 1:a 1 -' 'g sample . 1 -'
	abbreviated '%+1 f' '%=1 sample . 1 -' '%+1 %oops' '%=1 sample . 5 -' >bad
	prof-parse --failure-mode salvage bad 2>/dev/null | is_records 'f sample . 1 -'
}

@test "references cannot make a line longer than the limit" {
	{
		echo '#prof-1-abbreviated{'
		printf '%%+1 %s\n' "$(numbers 1 100000 0123456789 | tr -d '\n')"
		printf 'f sample . 1 1:1%s\n' "$(numbers 1 600 ' call:%d:1:%%=1' | tr -d '\n')"
	} >huge
	run -1 prof-merge huge
	contains "$output" 'line 3: spelled out, the line is longer than the limit'
}

@test "prof-llvm passes it between the stages of a sample merge" {
	run -0 prof-llvm --explain merge --sample --sample-trim-cold-context a -o b
	equal "$(grep -o -e --abbreviate <<<"$output" | count_lines)" 2
}
