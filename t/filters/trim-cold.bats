#!/usr/bin/env bats
# prof-trim-cold

load ../lib/common

# trim FILE OPTION...: columns 1, 3 and 4 of what is left
trim() {
	prof-parse "$DATA/sample/$1.txt" | prof-trim-cold "${@:2}" | prof-merge | grep -v '^-' | cut -f 1,3,4
}

@test "what is below the count is dropped" {
	trim contexts --cold-count 60 | is_records 'f ^2:main 800' 'g ^3.1:f,^2:main 60' 'main . 1000'
}

@test "a cutoff takes the count from the summary" {
	trim contexts --cold-cutoff 900000 | is_records 'f ^2:main 800' 'main . 1000'
}

@test "cold contexts fold to their innermost frames" {
	trim contexts --cold-count 100 -m | is_records 'f ^2:main 800' 'g . 110' 'k . 4' 'main . 1000'
	trim contexts --cold-count 100 --depth 2 -d | is_records 'f ^2:main 800' 'g ^3.1:f 110' 'main . 1000'
}

@test "cold inlined frames leave their ancestors' totals" {
	trim lines --cold-count 100 --inlined |
		is_records 'leaf . 5' 'main . 8972' 'main 4:step 2980' 'walk . 700'
}

@test "cold call targets go, and the counts stay" {
	records 'f sample . 9 1:9 call:1:7:a call:1:2:b x-mine' | prof-trim-cold --cold-count 5 --calls |
		is_records 'f sample . 9 1:9 call:1:7:a x-mine'
	records 'f ir h0000000000000001 9 9 sites:icall:1 icall:0:7:a icall:0:2:b' |
		prof-trim-cold --cold-count 5 --calls |
		is_records 'f ir h0000000000000001 9 9 sites:icall:1 icall:0:7:a'
}

@test "what has exactly the count is not cold" {
	trim contexts --cold-count 60 -m | is_records 'f ^2:main 800' 'g . 50' 'g ^3.1:f,^2:main 60' \
		'k . 4' 'main . 1000'
	records 'f sample . 9 1:9 call:1:5:a call:1:4:b' | prof-trim-cold --cold-count 5 --calls |
		is_records 'f sample . 9 1:9 call:1:5:a'
}

@test "the hottest functions are kept with all their contexts" {
	trim contexts -n 3 |
		is_records 'f ^2:main 800' 'g ^3.1:f,^2:main 60' 'g ^3.1:f,^7:h 50' 'main . 1000'
}

@test "instrumented functions go by their largest counter, and -v counts them" {
	records '- format ir' 'a ir h0000000000000001 90 1,90' 'b ir h0000000000000001 5 5,4' \
		'c ir h0000000000000001 0 0 pseudo:hot' >in
	run -0 prof-trim-cold -v --cold-count 6 in -o out
	contains "$output" 'removed 1 of 3 records, and 9.0000% of the counts'
	cut -f 1 out | is_records - a c
	prof-trim-cold --cold-count 6 --contexts-only in | cut -f 1 | is_records - a b c
	prof-trim-cold -n 1 --kind sample in | cut -f 1 | is_records - a b c
}

@test "a size keeps all that fits, to the byte" {
	awk 'BEGIN { while (i++ < 50) print "f" i, "sample .", i, "1:" i }' >samples
	awk 'BEGIN { while (i++ < 50) print "f" i, "ir h0000000000000001", i, i }' >counters
	for job in samples:text samples:extbinary samples:gcc counters:indexed; do
		input=${job%:*} type=${job#*:}
		size=$(($(tail -n 20 "$input" | prof-fmt -t "$type" | wc -c)))
		equal "$(prof-trim-cold -s "$size" -t "$type" "$input" | grep -c '^f')" 20
		equal "$(prof-trim-cold -s $((size - 1)) -t "$type" "$input" | grep -c '^f')" 19
	done
	run -1 prof-trim-cold -s 5 -t text samples
	contains "$output" 'expected 5 bytes at most, but the smallest file has 16'
}

@test "misuse" {
	run -2 prof-trim-cold --depth 0
	run -2 prof-trim-cold -s 1K -t nothing
}

@test "a size limit says what it cost" {
	records 'f sample . 60 1:60' 'g sample . 40 1:40' >in
	run -0 prof-trim-cold -t text -s 20 -o out in
	contains "$output" 'the size limit removed 1 of 2 records, and 40.0000% of the counts'
	run -0 prof-trim-cold -t text -s 1K -o out in
	equal "$output" ''
}

@test "GCC's counters are refused" {
	run -1 prof-trim-cold --cold-count 10 "$DATA/gcov/gcc12/1"
	contains "$output" "GCC's counters cannot be trimmed"
}
