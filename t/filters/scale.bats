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
