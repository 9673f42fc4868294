#!/usr/bin/env bats
load ../lib/common

H=h0000000000000001
UNIQUE=.__uniq.189702194130118823156495581805298510048 # of a.c

# changed OPTION...: the records that supplementing instr with samples makes.
changed() {
	prof-supplement --samples samples --min-counters 0 "$@" instr >result || return
	comm -13 <(prof-merge instr | sort) <(sort result)
}

# marked OPTION...: the names of those that get a pseudo count.
marked() {
	changed "$@" | awk '/pseudo/ { print $1 }' | xargs
}

# idle NAME...: makes instr of a busy main and these functions, which never ran.
idle() {
	printf "%s ir $H - 0,0\n" "$@" >instr
	echo "main ir $H - 100,100" >>instr
}

mixed() {
	records "main ir $H - 10000,1000" "hot ir $H - 1,7 sites:icall:1 icall:0:2:f" "warm ir $H - 2,4" \
		"hot0 ir $H - 0,0" "warm0 ir $H - 1,0,0,0" "unsampled ir $H - 0,0" >instr
	printf '%s sample . 0 1:%s\n' main 9000 hot 9000 hot0 9000 warm 10 warm0 10 >samples
}

@test "cold functions are scaled or marked, as hot or as warm" {
	mixed
	changed --cold-count 10 | is_records "hot ir $H 3000 428,3000 sites:icall:1 icall:0:857:f" \
		"hot0 ir $H 0 0,0 pseudo:hot" "warm ir $H 30 15,30" "warm0 ir $H 0 0,0,0,0 pseudo:warm"
	run -0 changed -v --cold-count 10
	contains "$output" 'hot: scaled to be hot'
	contains "$output" 'warm0: marked warm'
}

@test "the three thresholds" {
	mixed
	equal "$(changed | cut -f1 | xargs)" 'hot0 warm0'
	equal "$(changed --cold-count 6 | cut -f1 | xargs)" 'hot0 warm warm0'
	equal "$(marked --zero-ratio 0.75)" hot0
	equal "$(marked --min-counters 4)" warm0
	prof-supplement --samples samples instr | same_as prof-merge instr
}

@test "an inlinee counts for itself, or for its caller if it has no counters" {
	idle outer inner bystander
	records 'outer sample 1:early 500 1:500' 'bystander sample 1:inner 500 1:500' \
		'bystander sample . 500 0:0' >samples
	equal "$(marked)" 'inner outer'
}

@test "contexts count for their function" {
	idle leaf caller
	records 'leaf context ^1:caller 500 1:500' >samples
	equal "$(marked)" leaf
}

@test "static functions match with unique names on neither side, either or both" {
	for counted in '' $UNIQUE; do
		for sampled in '' $UNIQUE; do
			idle "a.c;f$counted"
			records "f$sampled sample . 500 1:500" >samples
			equal "$(marked)" "a.c;f$counted"
		done
	done
}

@test "static functions of one name need a unique name to tell them apart" {
	idle 'a.c;f' 'b.c;f'
	records "f$UNIQUE sample . 500 1:500" >samples
	equal "$(marked)" 'a.c;f'
	records 'f sample . 500 1:500' >samples
	run -0 marked
	equal "$output" 'prof-supplement: warning: f: several static functions have this name, so none is adjusted'
}

@test "MD5s, other languages and older names match, but not under --first" {
	idle 'a.cxx;f' 'a.c:g' %h5cf8c24cdb18bdac
	printf '%s sample . 500 1:500\n' f g %h5cf8c24cdb18bdac >samples
	equal "$(marked)" '%h5cf8c24cdb18bdac a.c:g a.cxx;f'
	run -0 marked --first
	equal "$output" ''
}

@test "a name with several records, or a pseudo count, is left alone" {
	idle twice
	records 'twice ir h0000000000000002 - 0' "done ir $H - 0 pseudo:warm" >>instr
	printf '%s sample . 500 1:500\n' twice 'done' >samples
	changed | is_records
}

@test "the profiles must be given, whole, and the right way round" {
	mixed
	run -2 prof-supplement instr
	run -2 prof-supplement --samples -
	run -1 prof-supplement --samples instr samples
	contains "$output" 'expected sample records, found instrumentation records'
	run -1 prof-supplement --samples - instr -o out <<<'#prof-1{'
	[ ! -e out ]
}

@test "prof-llvm supplements as llvm-profdata does" {
	need llvm-profdata-22
	mixed
	prof-fmt -t text instr -o instr.proftext
	prof-fmt -t text samples -o samples.txt
	for option in --instr --zero-counter-threshold=0.75 --instr-prof-cold-threshold=10; do
		for tool in prof-llvm llvm-profdata-22; do
			$tool merge --supplement-instr-with-sample=samples.txt --suppl-min-size-threshold=2 \
				$option instr.proftext -o $tool.profdata
		done
		llvm-profdata-22 merge --text prof-llvm.profdata |
			same_as llvm-profdata-22 merge --text llvm-profdata-22.profdata
	done
	run -1 prof-llvm merge --sample --supplement-instr-with-sample=samples.txt samples.txt -o out
}
