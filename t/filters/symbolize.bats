#!/usr/bin/env bats
# prof-symbolize: finding binaries, counts from branch stacks, lines and stacks.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

ID=0123456789abcdef0123456789abcdef01234567

# build OUTPUT [FLAG...]
build() {
	need clang-22 ld.lld-22 llvm-objdump-22
	cp "$DATA/symbolize/work.c" .
	clang-22 --target=x86_64-linux-gnu -O2 -g -fdebug-info-for-profiling -nostdlib \
		-fuse-ld=lld-22 -Wl,--build-id=0x$ID work.c -o "$@"
}

# The file offset and the address of a binary's code, in hexadecimal.
code_segment() {
	llvm-objdump-22 -p "$1" | awk '$1 == "LOAD" { place = $3 " " $5 } /flags r-x/ { print place }'
}

# offset_of BINARY FUNCTION [BYTES]: where in the file the function is, plus so many bytes.
offset_of() {
	local offset address start
	read -r offset address < <(code_segment "$1")
	start=$(llvm-objdump-22 -t "$1" | awk -v name="$2" '$NF == name { print $1 }')
	printf '%x\n' $((0x$start - address + offset + ${3-0}))
}

made_up_run() {
	local address
	address=$(code_segment "$1" | cut -d ' ' -f 2)
	llvm-objdump-22 -d --no-show-raw-insn "$1" |
		awk -v base="$(printf %x $((address / 4096 * 4096)))" -f "$TOP/t/lib/made-up-run.awk"
}

# entered BINARY FUNCTION COUNT [MODULE [FIELD...]]: records that say that it was called so often.
entered() {
	local at fields=("${@:5}")
	at=$(offset_of "$1" "$2")
	records "${4-/bin/app} ip $at $3 - ${fields[*]}" "${4-/bin/app} range $at-$at $3 - ${fields[*]}" \
		"${4-/bin/app} branch 0-$at $3 - ${fields[*]}"
}

heads() {
	awk '$3 == "." { for (i = 6; i <= NF; i++) if ($i ~ /^head:/) print $1, $i }' | sort | xargs
}

@test "a namesake of a sampled function gives its places a count of 0, as in llvm-profgen" {
	need clang-22 ld.lld-22 llvm-objdump-22
	echo 'static void step(void) {} void _start(void) { step(); }' >one.c
	printf '%s\n' 'static int step(int x) {' '' 'return x; } int f(void) { return step(1); }' >two.c
	clang-22 --target=x86_64-linux-gnu -g -nostdlib -static -fuse-ld=lld-22 one.c two.c -o app
	at=$(llvm-objdump-22 -t app | awk '$NF == "step" { sub(/^0*/, ""); print $1; exit }')
	records "[link-addresses] range $at-$at 100 -" | prof-symbolize app | cut -f 1,5 |
		is_records 'step 0:100,2:0'
}

@test "the profile is llvm-profgen's, however the program was built" {
	need llvm-profgen-22
	for flags in -pie '-static -gdwarf-4' '-O3 -mavx2' '-mllvm -enable-fs-discriminator' \
		'--target=aarch64-linux-gnu -Wl,-z,max-page-size=65536' -gsplit-dwarf; do
		# shellcheck disable=SC2086 # the flags are words
		build app $flags
		made_up_run app >ranges.txt
		llvm-profgen-22 --binary=app --unsymbolized-profile=ranges.txt -o llvm.afdo 2>/dev/null
		prof-parse ranges.txt | prof-symbolize app | prof-fmt -t text >ours.txt
		grep -q ' square:' ours.txt
		same_as prof-fmt -t text llvm.afdo <ours.txt
	done
}

@test "GCC's discriminators stay whole, and its cold pieces are no entries" {
	need gcc llvm-objdump-22
	printf '%s\n' 'volatile int v; __attribute__((cold, noinline)) void rare(void) { v = 1; }' \
		'void _start(void) {' 'for (int i = 0; i < v; i++) if (v > 2 && v < 9) { rare(); v++; }' '}' >a.c
	gcc -O2 -g -nostdlib -static a.c -o app
	llvm-objdump-22 -t app | grep -q _start.cold || skip_without 'a GCC that splits functions'
	{ entered app _start 500 && entered app _start.cold 70; } | prof-symbolize app >out
	equal "$(heads <out)" '_start head:500'
	# Clang's packing would halve it.
	grep -qE '[,	]1\.8:' out
}

@test "a binary is found by its build id, whatever its name, and in a directory" {
	mkdir -p tree/deep
	build tree/deep/renamed
	echo 'no binary' >tree/README
	entered tree/deep/renamed odd 900 /bin/app build-id:$ID >in
	equal "$(prof-symbolize tree/deep/renamed <in | heads)" 'odd head:900'
	equal "$(prof-symbolize -i in tree | heads)" 'odd head:900'
}

@test "another build is an error that gives both ids, unless the right one ran too" {
	build app
	entered app odd 900 /bin/app build-id:feed >other
	echo old >out
	run -1 prof-symbolize -i other app -o out --force
	contains "$output" "/bin/app was recorded with build id feed, but app has $ID"
	equal "$(cat out)" old
	entered app odd 500 /bin/app build-id:$ID >right
	prof-symbolize -i other -i right app >out 2>err
	equal "$(heads <out)" 'odd head:500'
	contains "$(cat err)" '900 samples of /bin/app are left out'
}

@test "without ids the name decides, and addresses that do not fit are an error" {
	mkdir a b c
	build a/app -Wl,--build-id=none
	build b/app -Wl,--build-id=none -O0
	cp b/app c/app
	entered a/app odd 900 '/srv/a/app%20(deleted)' >in
	equal "$(prof-symbolize -i in b/app a/app 2>/dev/null | heads)" 'odd head:900'
	run -1 prof-symbolize -i in b c
	contains "$output" 'may be b/app or c/app'
	made_up_run a/app >ranges.txt
	run -1 prof-symbolize -i ranges.txt b/app
	contains "$output" 'b/app is not the build that was recorded'
}

@test "a stripped binary needs its debug file, which alone is not enough" {
	need llvm-objcopy-22
	build whole
	llvm-objcopy-22 --strip-all whole app
	llvm-objcopy-22 --only-keep-debug whole app.debug
	made_up_run whole >ranges.txt
	run -1 prof-symbolize -i ranges.txt app
	contains "$output" 'app: no debug information'
	run -1 prof-symbolize -i ranges.txt app.debug
	contains "$output" 'give its program too'
	prof-symbolize -i ranges.txt app.debug app | same_as prof-symbolize -i ranges.txt whole
	prof-symbolize -i ranges.txt app app.debug | same_as prof-symbolize -i ranges.txt whole
}

@test "the kernel's offsets count from its symbol" {
	build vmlinux -static -Wl,--defsym=_stext=odd,-Ttext=0xffffffff81000000,--image-base=0xffffffff80000000
	records '[kernel.kallsyms]_stext range 0-0 900 -' '[kernel.kallsyms]_stext branch 0-0 900 -' >in
	equal "$(prof-symbolize -i in vmlinux | heads)" 'odd head:900'
}

@test "one pass serves several binaries, and warns of one without samples" {
	build app
	build lib.so -fPIC -shared -Wl,--build-id=0xbeef
	build unused -Wl,--build-id=0xdead
	{ entered app odd 900 && entered lib.so sum 800 /lib/lib.so; } | prof-symbolize app lib.so unused >out 2>err
	equal "$(heads <out)" 'odd head:900 sum head:800'
	contains "$(cat err)" 'unused: the recording has no samples in it'
}

@test "every sample is accounted for, and an empty result is an error" {
	build app
	records '/lib/libc.so.6 ip 100 30 - event:cycles' '/bin/app ip 10 4 - event:cycles' \
		'- lost samples times:5' >rest
	run -1 prof-symbolize -i rest app
	contains "$output" 'the profile would be empty: of 39 samples, 0 used'
	{ entered app odd 900 /bin/app event:cycles && records '/bin/app ip 10 2000 - event:faults'; } >>rest
	run -0 --separate-stderr prof-symbolize -i rest app
	contains "$stderr" 'of 2939 samples, 900 used, 30 in modules that were not given (/lib/libc.so.6), 4 without debug information, 2000 of other events, 5 lost by the kernel'
	run -0 --separate-stderr prof-symbolize -q -i rest app
	equal "$stderr" ''
	run -1 prof-symbolize -i <(records '- format ip') app
	contains "$output" 'the recording has no samples'
}

@test "events add only if they are named" {
	build app
	{ entered app odd 900 /bin/app event:big:u && entered app odd 500 /bin/app event:small:u; } >in
	equal "$(prof-symbolize -q -i in app | heads)" 'odd head:900'
	equal "$(prof-symbolize -q -i in -e small app | heads)" 'odd head:500'
	equal "$(prof-symbolize -i in -e small -e big app | heads)" 'odd head:1400'
	run -1 prof-symbolize -i in -e cycles app
	contains "$output" 'has no cycles, but small:u, big:u'
}

@test "few samples draw a warning that says how many more to take" {
	build app
	run -0 --separate-stderr prof-symbolize -i <(entered app never 10) app
	contains "$stderr" 'take 10 times as many'
}

@test "--fill-zero and --symbol-list name the functions that did not run" {
	build app
	made_up_run app >ranges.txt
	lacks "$(prof-symbolize -i ranges.txt app)" never
	prof-symbolize -i ranges.txt --fill-zero app | grep -q '^never	sample	\.	0	'
	prof-symbolize -i ranges.txt --symbol-list app | grep -q '^-	symbol	never$'
}

@test "--lines gives the samples of each line, from addresses or from a profile" {
	build app
	entered app odd 900 | prof-symbolize --lines app | awk '$4 { print $1, $3, $4 }' >out
	equal "$(cat out)" "$PWD/work.c 11 900"
	printf '%s\n' odd:90:1 ' 2: 20' ' 3: square:70' '  2: 70' gone:5:1 ' 1: 5' >profile.txt
	prof-symbolize --lines -i profile.txt app >out 2>err
	equal "$(awk '$4 { print $3, $4 }' out | xargs)" '6 70 11 20'
	grep -q '	4	0	-	fn:70:square$' out
	contains "$(cat err)" 'of 95 samples, 5 are in functions that the binaries lack'
	run -1 prof-symbolize -i profile.txt app
	contains "$output" 'expected the address records of a recording, found sample records'
}

@test "--stacks names the frames of a flame graph" {
	build app
	at=$(offset_of app odd)
	records "/bin/app ip $at 7 -" \
		"/bin/app stack $at,$(offset_of app _start 1),/lib/libc.so.6+100,200 7 -" >in
	equal "$(prof-symbolize --stacks -i in app | prof-fmt -t folded)" '[libc.so.6];_start;odd 7'
}

@test "without ids, a few addresses inside instructions show that the binary was rebuilt" {
	build app
	at=$(offset_of app odd 1)
	records "/bin/app ip $at 1 -" "/bin/app ip $(offset_of app never 1) 1 -" \
		"/bin/app ip $(offset_of app odd) 900 -" >in
	run -1 prof-symbolize -i in app
	contains "$output" 'app is not the build that was recorded: 2 of the 3 addresses'
	sed "/	ip	/s/\$/	build-id:$ID/" in | prof-symbolize app >out
	grep -q '^odd	' out
}

@test "line tables alone give lines but no profile, and symbols alone give stacks" {
	build app -gline-tables-only -fno-debug-info-for-profiling
	{ entered app odd 900 && entered app never 800; } >in
	run -1 prof-symbolize -i in app
	contains "$output" 'app: it has line tables only'
	equal "$(prof-symbolize --lines -i in app | awk '$4 { print $3, $4 }' | xargs)" '11 900 17 800'
	build app -g0
	entered app odd 900 | prof-symbolize --stacks app | prof-fmt -t folded >out
	equal "$(cat out)" 'odd 900'
}

@test "branches of only some kinds leave the counts to the samples" {
	build app
	entered app odd 900 | grep -v '	range	' >in
	prof-symbolize -i in app | same_as prof-symbolize --ignore-branches -i in app
}

@test "a flame graph shows the samples that had no call stack" {
	build app
	at=$(offset_of app odd)
	records "/bin/app ip $at 9 -" "/bin/app stack $at 7 -" >in
	equal "$(prof-symbolize --stacks -i in app | prof-fmt -t folded | sort -k2 | xargs)" '[no-call-stack] 2 odd 7'
}

@test "text without mappings, and a recording as an operand, are told what to type" {
	build app -pie
	build other -O0 -Wl,--build-id=none
	echo 'app 12 1.5: 1000 cpu-clock: 55d0c0de1040 odd (/bin/app)' >text
	run -1 prof-symbolize -i text app
	contains "$output" 'run perf script --show-mmap-events'
	run -1 prof-symbolize -i text app other
	contains "$output" 'run perf script --show-mmap-events'
	run -1 prof-symbolize app "$DATA/recordings/story.data" </dev/null
	contains "$output" 'found a recording; name that with -i'
}

@test "--lines writes no line that a stream cannot hold" {
	build app
	sed -i 's/^	sink = 0;/#line 4000000000\n&/' work.c
	clang-22 --target=x86_64-linux-gnu -O2 -g -nostdlib -fuse-ld=lld-22 work.c -o app
	{ entered app odd 900 && entered app never 800; } | prof-symbolize --lines app >out
	contains "$(prof-merge out)" '	11	900	'
}

@test "samples of time make no compiler's file" {
	build app
	entered app odd 900 | prof-symbolize --stacks app >stacks 2>/dev/null
	run -1 prof-fmt -o app.afdo stacks
	contains "$output" 'run prof-symbolize without --stacks'
}

@test "in a sum with branch stacks, the samples of hosts without them are not called used" {
	build app
	entered app odd 900 | sed '/	ip	/s/$/	branched:900/' >in
	records "/bin/app ip $(offset_of app odd) 50 -" >>in
	run -0 --separate-stderr prof-symbolize -i in app
	contains "$stderr" 'of 950 samples, 900 used, 50 without branch stacks'
}
