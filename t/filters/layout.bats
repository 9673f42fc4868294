#!/usr/bin/env bats
# prof-layout

load ../lib/common

# layout FILE ARGUMENT...: columns 1 and 3 to 5 of the result
layout() {
	prof-parse "$DATA/sample/$1.txt" | prof-layout "${@:2}" | prof-merge | grep -v '^-' | cut -f 1,3-5
}

@test "nest inlines a context into its caller's, which gives up the call" {
	layout contexts nest | is_records 'g . 50 1:25' 'k . 4 1:2' \
		'main . 1060 1:1' 'main 2:f 560 1:500' 'main 2:f,3.1:g 60 1:30'
}

@test "merged base profiles are not counted twice when flattened" {
	layout contexts nest -b | grep -v '^main' |
		is_records 'f . 560 1:500' 'f 3.1:g 60 1:30' 'g . 110 1:55' 'k . 4 1:2'
	prof-parse "$DATA/sample/contexts.txt" | prof-layout nest -b | prof-layout flat |
		grep '^g' | cut -f 4,5 | is_records '110 1:55'
}

@test "flat gives inlined frames to their functions, and leaves calls" {
	layout lines flat | is_records 'leaf . 25 0:25' 'main . 7000 1:1,2.1:400,4:1000,10:8' \
		'step . 3008 1:1008,2:20' 'walk . 700 1:300,3:400'
}

@test "flat sums contexts, but not those of different checksums" {
	layout contexts flat | is_records 'f . 800 1:500,3.1:300' 'g . 110 1:55' 'k . 4 1:2' \
		'main . 1000 1:1,2:500'
	records 'f context+probe ^1:a 1 1:1 cfg:h0000000000000001' \
		'f context+probe ^1:b 2 1:2 cfg:h0000000000000002' | prof-layout flat | is_records \
		'f sample+probe . 1 1:1 cfg:h0000000000000001' 'f sample+probe . 2 1:2 cfg:h0000000000000002'
}

@test "other records pass through" {
	records 'f ir h0000000000000001 9 9' | prof-layout flat | is_records 'f ir h0000000000000001 9 9'
}

@test "misuse" {
	run -2 prof-layout
	run -2 prof-layout sideways
	run -2 prof-layout -b flat
}
