#!/usr/bin/env bats
# prof-scale on instrumentation records.
load ../lib/common
load ../lib/instr

@test "counters and value counts scale; sizes, bitmaps and pseudo counts do not" {
	records "f ir $H1 4 4,0 bitmap:03 sites:icall:1 sites:memop:1 icall:0:2:g memop:0:4:8" \
		"g ir $H1 0 0 pseudo:hot" | prof-scale -w 3 | is_records \
		"f ir $H1 12 12,0 bitmap:03 sites:icall:1 sites:memop:1 icall:0:6:g memop:0:12:8" \
		"g ir $H1 0 0 pseudo:hot"
}

@test "a factor may be a fraction or a decimal" {
	for pair in 2/3:400 0.5:300 1.25:750 1:600; do
		records "f ir $H1 600 600" | prof-scale -w "${pair%:*}" |
			is_records "f ir $H1 ${pair#*:} ${pair#*:}"
	done
}

@test "large counts are scaled exactly" {
	records "f ir $H1 - 18000000000000000003" | prof-scale -w 2/3 |
		is_records "f ir $H1 12000000000000000002 12000000000000000002"
}

@test "an overflow saturates, with a warning" {
	records "f ir $H1 - 10000000000000000000,1" | prof-scale -w 2 2>errors |
		is_records "f ir $H1 $FULL $FULL,2"
	contains "$(cat errors)" "f: counter overflow"
}

@test "--total normalises" {
	records "f ir $H1 - 1,2" "g ir $H1 - 4" "f ir $H1 - 1,2" | prof-scale --total 1000 | prof-merge |
		is_records "f ir $H1 400 200,400" "g ir $H1 400 400"
	run -1 prof-scale --total 1000 <(records "f ir $H1 0 0")
}

@test "a bad factor is misuse" {
	for factor in -1 1/0 x ''; do
		run -2 prof-scale -w "$factor" </dev/null
	done
	run -2 prof-scale </dev/null
	run -2 prof-scale -w 2 --total 5 </dev/null
}

@test "a trace outlasts any factor but 0" {
	records '- trace f,g times:1' | prof-scale -w 0.1 | is_records '- trace f,g weight:1 times:1'
}

@test "the sum is rounded, and not its parts" {
	for _ in $(numbers 1 10); do records "f ir $H1 - 4,14"; done | prof-scale -w 0.1 |
		is_records "f ir $H1 14 4,14"
	for _ in $(numbers 1 10); do records 'f sample . 4 1:4 head:1'; done | prof-scale -d -w 0.1 |
		is_records 'f sample . 4 1:4 head:1'
}

@test "what ran does not become never-run" {
	records "f ir $H1 - 1,0,9000 sites:icall:1 icall:0:2:g" | prof-scale -w 0.001 |
		is_records "f ir $H1 9 1,0,9 sites:icall:1 icall:0:1:g"
	records 'f sample . 7 1:3,2:0 head:1' | prof-scale -w 0.001 | is_records 'f sample . 1 1:1,2:0 head:1'
	records 'a.c line 1 3 0.0:3,0.1:0 fn:3:f' | prof-scale -w 0.001 |
		is_records 'a.c line 1 1 0.0:1,0.1:0 fn:1:f'
}

@test "under -d, a function that keeps any count is still entered" {
	records "f ir+entry $H1 - 1,1,1000" "g ir+entry $H1 - 1,1" | prof-scale -d -w 0.9 |
		is_records "f ir+entry $H1 900 1,0,900" "g ir+entry $H1 0 0,0"
	records 'f sample . 100 1:100 head:1' 'g sample . 1 1:1 head:1' | prof-scale -d -w 0.9 |
		is_records 'f sample . 90 1:90 head:1' 'g sample . 0 1:0'
}

@test "--dither adds a fraction to every product before it is rounded down" {
	records "f ir $H1 - 10,0,1,2,4" >in
	prof-scale -d -w 0.9 --dither 0 in | is_records "f ir $H1 9 9,0,0,1,3"
	prof-scale -d -w 0.9 --dither 0.1999 in | is_records "f ir $H1 9 9,0,1,1,3"
	prof-scale -d -w 0.9 --dither 1/5 in | is_records "f ir $H1 9 9,0,1,2,3"
	prof-scale -d -w 0.9 --dither .999 in | is_records "f ir $H1 9 9,0,1,2,4"
	records "f ir $H1 - 18446744073709551611" | prof-scale -d -w 0.9 --dither 0.1 |
		is_records "f ir $H1 16602069666338596450 16602069666338596450"
	run -2 prof-scale -d -w 0.9 --dither 1 in
	run -2 prof-scale -w 0.9 --dither 0.5 in
	contains "$output" '--dither needs -d'
}

@test "clang finds a decayed function entered, though its first counter is a loop's" {
	need clang-22
	echo 'volatile int s; int main(void) { for (int i = 0; i < 100000; i++) s++; }' >a.c
	clang-22 -O1 -fprofile-generate a.c -o a
	LLVM_PROFILE_FILE=a.profraw ./a
	prof-scale -d -w 0.9 a.profraw | prof-fmt -t indexed -o a.profdata
	clang-22 -O1 -fprofile-use=a.profdata -S -emit-llvm a.c
	grep -q '"function_entry_count", i64 [1-9]' a.ll
}

@test "rounded counters of the front end say so, and reach a compiler but no coverage" {
	records '- format fe llvm:19' "f fe $H1 - 4,2,2" | prof-scale -w 0.7 -o scaled
	is_records '- format fe llvm:19 flag:rounded' "f fe $H1 3 3,1,1" <scaled
	prof-fmt -t indexed -o out.profdata scaled
	run -1 prof-cov "$DATA/gcov/gcc12/all" <scaled
	contains "$output" 'run prof-cov first, and then prof-scale'
}
