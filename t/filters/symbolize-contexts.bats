#!/usr/bin/env bats
# prof-symbolize: pseudo-probes, calling contexts and the pre-inliner.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

FILES=$DATA/contexts

# Addresses in both programs. In work, a call of rare returns to AFTER_RARE; in rare, CALL_IN_RARE
# calls leaf and returns to AFTER_LEAF. leaf goes from its entry to LEAF_JUMP, and on to LEAF_LOOP.
LEAF=201310 LEAF_JUMP=20131a LEAF_LOOP=20132c
RARE=201380 CALL_IN_RARE=201389 AFTER_LEAF=20138e END_OF_RARE=201395
CALL_OF_RARE=201436 AFTER_RARE=20143b
LIBRARY=7f0000001000

# contexts lines|probes [OPTION...]
contexts() {
	prof-symbolize -q --contexts "$FILES/$1.txt.gz" "${@:2}" "$FILES/$1.elf" 2>/dev/null
}

# as_llvm_wrote FILE: standard input is the profile in that file.
as_llvm_wrote() {
	prof-fmt -t text | diff <(prof-parse "$FILES/$1" | prof-fmt -t text) -
}

# keys_of NAME: the callers of each context of a function.
keys_of() {
	awk -v name="$1" '$1 == name { print $3 }' | xargs
}

mapping() {
	echo "PERF_RECORD_MMAP2 1/1: [0x201000(0x1000) @ 0 00:00 0 0]: r-xp /bin/$1.elf"
}

# sample 'FRAME...' FROM/TO...: the leaf and the newest branch come first.
sample() {
	local frames branch
	read -ra frames <<<"$1"
	echo
	printf '\t%16s\n' "${frames[@]}"
	for branch in "${@:2}"; do
		printf ' 0x%s/0x%s/P/-/-/0 ' "${branch%/*}" "${branch#*/}"
	done
	echo
}

# in_leaf 'FRAME...': a sample in leaf, which rare has called, with these frames outside rare's.
in_leaf() {
	sample "$LEAF_LOOP $AFTER_LEAF $1" $LEAF_JUMP/$LEAF_LOOP $CALL_IN_RARE/$LEAF
}

# unwind lines|probes [OPTION...]: the contexts of the samples on standard input.
unwind() {
	cat <(mapping "$1") - >made.txt
	prof-symbolize --contexts made.txt "${@:2}" "$FILES/$1.elf" 2>messages
}

@test "contexts are llvm-profgen's, by line and by probe" {
	contexts lines --as-llvm | as_llvm_wrote lines.contexts
	contexts probes | as_llvm_wrote probes.contexts
}

@test "the pre-inliner decides as llvm-profgen's does" {
	contexts lines --as-llvm --preinline | as_llvm_wrote lines.preinlined
	contexts probes --preinline | as_llvm_wrote probes.preinlined
}

@test "the pre-inliner leaves a cold call alone, and loses no counts" {
	contexts probes --preinline --no-nest >decided
	equal "$(keys_of rare <decided)" .
	equal "$(awk '$2 == "context+probe+preinlined" && $3 != "." && !/attr:[23]/' decided)" ""
	prof-layout flat decided | prof-merge | cut -f 1,4,5 |
		diff <(contexts probes | prof-layout flat | prof-merge | cut -f 1,4,5) -
	prof-layout nest decided | prof-merge | diff <(contexts probes --preinline | prof-merge) -
}

@test "a binary with probes gets a flat profile with checksums" {
	contexts probes --ignore-stacks | as_llvm_wrote probes.flat
	prof-parse "$FILES/probes.txt.gz" | prof-symbolize "$FILES/probes.elf" >flat
	grep ^rare flat |
		is_records 'rare sample+probe . 4 1:2,2:2 head:2 call:2:2:leaf cfg:h00010000ffffffff'
	prof-symbolize --no-probes -i "$FILES/probes.txt.gz" "$FILES/probes.elf" >by-line
	equal "$(awk '!/^[#-]/ { print $2 }' by-line | sort -u)" sample
}

@test "a timer's samples give probes too" {
	records "/bin/probes.elf ip ${LEAF_LOOP#201} 500 -" "/bin/probes.elf ip 320 500 -" |
		prof-symbolize "$FILES/probes.elf" >flat
	leaf=$(awk '$1 == "leaf" && $4 > 0 { print $2, $NF }' flat)
	[[ $leaf == sample+probe*" cfg:h00000028f2330135" ]]
}

@test "samples in a file that was compiled without probes are accounted for" {
	need clang-22 ld.lld-22 llvm-nm-22
	echo 'void _start(void) { for (;;) ; }' >plain.c
	echo 'int probed(int x) { return x + 1; }' >probed.c
	clang-22 --target=x86_64-linux-gnu -O2 -g -fpseudo-probe-for-profiling -c probed.c
	clang-22 --target=x86_64-linux-gnu -O2 -g -nostdlib -static -fuse-ld=lld-22 plain.c probed.o -o app
	llvm-nm-22 app | awk '{ sub(/^0*/, ""); printf "[link-addresses]\tip\t%s\t%d\t-\n", $1, 100 * NR }' >samples
	run -0 prof-symbolize -i samples app
	contains "$output" "of 300 samples, 200 used, 100 in code without pseudo-probes"
	run -1 prof-symbolize app < <(head -n 1 samples)
	contains "$output" "count its lines with --no-probes"
}

@test "a head count goes to the context of the callee's body" {
	contexts lines >all
	equal "$(awk '$1 == "leaf" && (!$4 || !/head:/)' all)" ""
	contains "$(grep ^work all)" "call:6.2:120:leaf"
}

@test "frames that tail calls hid are restored" {
	for places in lines probes; do
		keys=$(contexts $places | keys_of leaf)
		contains "$keys" ":forward,^2:work"
		lacks " $keys" " ^2:work"
		contains " $(contexts $places --no-tail-calls | keys_of leaf)" " ^2:work"
	done
}

@test "recursion of any depth is one context" {
	equal "$(contexts probes | keys_of descend)" "^3:descend,^3:work,^5:_start ^3:work,^5:_start"
	# A stack need not be one that the program can have: here two calls take turns.
	in_leaf "$AFTER_RARE $(numbers 1 400 "$AFTER_LEAF $AFTER_RARE%.0s" | xargs)" | unwind probes >deep
	equal "$(keys_of leaf <deep)" "^2:rare,^13:work"
}

@test "--max-depth keeps the innermost callers" {
	equal "$(contexts probes --max-depth 1 | keys_of descend)" "^3:descend ^3:work"
	equal "$(contexts lines --max-depth 0 | awk '!/^#/ { print $3 }' | sort -u)" .
}

@test "a context starts after other modules' code, and after a return address that follows no call" {
	equal "$(in_leaf $AFTER_RARE | unwind probes | keys_of leaf)" "^2:rare,^13:work"
	equal "$(in_leaf "$LIBRARY $AFTER_RARE" | unwind probes | keys_of leaf)" "^2:rare"
	equal "$(in_leaf "$LEAF_LOOP $AFTER_RARE" | unwind probes | keys_of leaf)" "^2:rare"
}

@test "a stack is not trusted if the branches have not reached its function" {
	sample "$AFTER_LEAF $AFTER_RARE" $LEAF_JUMP/$LEAF_LOOP $CALL_IN_RARE/$LEAF | unwind probes >late
	equal "$(keys_of leaf <late)" .
}

@test "a range that cannot have run is reported, and no caller is known before it" {
	sample "$LEAF_LOOP $AFTER_LEAF $AFTER_RARE" $LEAF_JUMP/$LEAF_LOOP $LEAF_JUMP/$LEAF_LOOP \
		$CALL_IN_RARE/$LEAF $CALL_OF_RARE/$RARE | unwind probes >broken
	equal "$(keys_of rare <broken)" .
	contains "$(<messages)" "of 3 ranges between branches, 1 cannot have run"
}

@test "samples that cannot be unwound are accounted for" {
	{
		in_leaf $AFTER_RARE
		sample "$LEAF $AFTER_LEAF" $CALL_IN_RARE/$LEAF
		sample "$LEAF_LOOP $AFTER_LEAF"
	} | unwind lines >profile
	contains "$(<messages)" "of 3 samples, 1 used, 1 without branch stacks, 1 in prologues"
}

@test "a recording that gives no contexts is an error that says why" {
	run -1 unwind lines < <(sample "$LEAF_LOOP $AFTER_LEAF")
	contains "$(<messages)" "made.txt: contexts need branch stacks"
	run -1 unwind lines <<<" $LEAF_LOOP 0x$LEAF_JUMP/0x$LEAF_LOOP/P/-/-/0"
	contains "$(<messages)" "made.txt: contexts need call stacks"
	run -1 unwind lines < <(sample "$LEAF $AFTER_LEAF" $CALL_IN_RARE/$LEAF)
	contains "$(<messages)" "would be empty: of 1 samples, 0 used, 1 in prologues"
	run -1 unwind lines --event cycles < <(in_leaf $AFTER_RARE)
	contains "$(<messages)" "made.txt: none of its samples is of an event that --event names"
}

@test "a recording of only some kinds of branch is refused" {
	need python3
	for kinds in 8 10; do
		python3 -S "$TOP/t/lib/forge-perf.py" >$kinds.data <<-END
			event cycles $kinds
			mmap 1 1 201000 1000 0 /bin/lines.elf
			sample 2 1 $LEAF_LOOP stack=$LEAF_LOOP,$AFTER_LEAF branches=$CALL_IN_RARE>$LEAF,$CALL_OF_RARE>$RARE
		END
	done
	run -0 prof-symbolize --contexts 8.data "$FILES/lines.elf"
	run -1 prof-symbolize --contexts 10.data "$FILES/lines.elf"
	contains "$output" "10.data: contexts need every branch"
}

@test "a binary of another build is refused, even without a build id" {
	# These samples are of a build whose code starts one byte later.
	gzip -dc "$FILES/lines.txt.gz" | sed '1s/0x201000/0x201001/' >moved.txt
	for option in --preinline --ignore-stacks; do
		run -1 prof-symbolize --contexts moved.txt $option "$FILES/lines.elf"
		contains "$output" "wrong binary"
	done
}

@test "a sample with a great many returns gives the contexts of a few" {
	for returns in 5 20000; do
		{
			printf '\n\t%16s\n' $LEAF_LOOP
			numbers 1 $returns " 0x$END_OF_RARE/0x$AFTER_LEAF/P/-/-/0%.0s" | tr '\n' ' '
			echo
		} | unwind lines | keys_of rare >$returns.keys
	done
	equal "$(<20000.keys)" ". ^2:rare"
	cmp 5.keys 20000.keys
}

@test "two binaries of one recording have contexts of their own" {
	cp "$FILES/lines.elf" one.elf
	cp "$FILES/probes.elf" two.elf
	{
		mapping one
		mapping two | sed 's/0x201000/0x301000/'
		in_leaf 30143b
		in_leaf 20143b | sed 's/201\(3..\)/301\1/g'
	} >both.txt
	prof-symbolize --no-probes --contexts both.txt one.elf two.elf >profile
	equal "$(keys_of leaf <profile)" "^2:rare ^2:rare"
	run -1 prof-symbolize --contexts both.txt one.elf two.elf
	contains "$output" "two.elf has pseudo-probes, and one.elf has none"
}

@test "several recordings add up" {
	contexts probes --contexts "$FILES/probes.txt.gz" | prof-merge |
		diff <(contexts probes | prof-scale -w 2 | prof-merge) -
}

@test "the order of the samples settles no tie in the pre-inliner, and no cycle of tail calls" {
	need clang-22 ld.lld-22
	# The functions start at 1000, 1100 and so on. _start has room for only one of a and b.
	cat >app.c <<-'END'
		#define FUNCTION(name) __attribute__((naked, aligned(256))) void name(void)
		FUNCTION(_start) {
			asm("call a");
			asm("call b");
			asm("call f");
			asm("call g");
		}
		FUNCTION(a) { asm(".fill 250, 1, 0x90"); }
		FUNCTION(b) { asm(".fill 250, 1, 0x90"); }
		FUNCTION(f) { asm("{disp32} jmp g; {disp32} jmp h"); }
		FUNCTION(g) { asm("jmp f"); }
		FUNCTION(h) { asm("nop; nop; nop; jmp h + 3"); }
	END
	clang-22 --target=x86_64-linux-gnu -g -nostdlib -static -fuse-ld=lld-22 -Wl,-Ttext=0x1000 \
		-Wl,--image-base=0 app.c -o app
	{ echo 1000 && sample "1108 1005" 1000/1100 | sed 1d; } >a
	{ echo 1000 && sample "1208 100a" 1005/1200 | sed 1d; } >b
	sample "1503 100f" 1503/1503 1305/1500 100a/1300 >f
	sample "1503 1014" 1503/1503 1305/1500 1400/1300 1300/1400 1400/1300 100f/1400 >g
	for options in --max-depth=9 --preinline; do
		prof-symbolize --contexts <(cat f g a b) $options app >profile$options
		prof-symbolize --contexts <(cat g f b a) $options app | diff - profile$options
	done
	equal "$(keys_of h <profile--max-depth=9)" "^0:f,^0:g,^4:_start ^0:f,^3:_start"
	equal "$(grep -cE '^_start.*(1:a|2:b).*attr:2' profile--preinline)" 1
}

@test "a bad recording is an error, or is left out whole, or is salvaged" {
	{ mapping probes && in_leaf $AFTER_RARE && in_leaf "$LIBRARY"; } >sound
	{ cat sound && echo " 0x$LEAF_JUMP/0x$LEAF_LOOP/P/-/-/0 0x2013"; } >bad
	run -1 prof-symbolize --contexts sound --contexts bad "$FILES/probes.elf"
	contains "$output" "bad: line "
	contexts probes >alone
	for mode in all warn; do
		contexts probes --contexts <(cat bad) --failure-mode $mode | cmp - alone
		run -1 prof-symbolize --contexts bad --failure-mode $mode "$FILES/probes.elf"
		contains "$output" "every recording is bad"
	done
	contexts probes --contexts bad --failure-mode salvage | same_as contexts probes --contexts sound
	run -2 prof-symbolize -i bad --failure-mode salvage "$FILES/probes.elf"
}

@test "the samples before the cut of a recording are salvaged" {
	need python3
	line="sample 2 1 $LEAF_LOOP stack=$LEAF_LOOP,$AFTER_LEAF branches=$LEAF_JUMP>$LEAF_LOOP,$CALL_IN_RARE>$LEAF"
	printf '%s\n' 'event cycles 8' 'mmap 1 1 201000 1000 0 /bin/lines.elf' "$line" "$line" |
		python3 -S "$TOP/t/lib/forge-perf.py" --pipe >whole
	cut_short 9 whole >short
	run -1 prof-symbolize --contexts short "$FILES/lines.elf"
	run -0 prof-symbolize -v --contexts short --failure-mode salvage "$FILES/lines.elf"
	contains "$output" "cut short; the rest is left out"
	contains "$output" "of 1 samples, 1 used"
}

@test "damaged probes are an error that names the place" {
	cat "$FILES/probes.elf" >probes.elf
	# The first tree of .pseudo_probe starts with a GUID.
	poke probes.elf 3216 '\xff'
	run -1 --separate-stderr prof-symbolize -i "$FILES/probes.txt.gz" probes.elf
	contains "$stderr" "probes.elf: .pseudo_probe at offset"
	contains "$stderr" "is not in .pseudo_probe_desc"
}

@test "options that do not go together are refused" {
	run -2 prof-symbolize --preinline -i "$FILES/lines.txt.gz" "$FILES/lines.elf"
	contains "$output" "need --contexts"
	run -2 prof-symbolize --contexts --preinline "$FILES/lines.txt.gz" "$FILES/lines.elf"
	run -2 contexts lines --no-nest
	run -2 contexts lines --lines
	run -2 contexts lines --ignore-stacks --preinline
}

@test "prof-trim-cold --initialisers drops those, and nothing else" {
	records '__cxx_global_var_init.3 context ^1:f 9 1:9' 'g context ^1:__tls_init 1 1:1' |
		prof-trim-cold --initialisers | is_records 'g context ^1:__tls_init 1 1:1'
}

@test "clang follows the pre-inliner" {
	need clang-22
	contexts probes --preinline | prof-fmt -o app.afdo
	sed 's/__attribute__((noinline))//' "$FILES/app.c" >app.c
	run -0 clang-22 --target=x86_64-linux-gnu -O2 -g -fpseudo-probe-for-profiling -c app.c \
		-fprofile-sample-use=app.afdo -Rpass=sample-profile-inline
	contains "$output" "'forward' inlined into '_start' to match profiling context"
}
