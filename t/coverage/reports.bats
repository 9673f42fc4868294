#!/usr/bin/env bats
# prof-fmt's reports of source coverage.

load ../lib/common

small_project() {
	records '/p/src/a.c line 1 5 - fn:5:main' \
		'/p/src/a.c line 2 5 7.0:5,7.1:0' \
		'/p/src/a.c line 3 0 -' \
		'/p/src/a.c line 5 0 4.0:0,4.1:0' \
		'/p/src/a.c line 6 5 -' \
		'/p/src/a.c line 10 0 - fn:0:unused' \
		'/p/src/deep/er/b.c line 1 1 -' \
		'/p/src/deep/er/c.c line 1 0 -' \
		'/p/top.c line 1 2 -'
}

@test "lcov has functions, lines, branches and totals that agree" {
	small_project | grep a.c | prof-fmt -t lcov >got
	printf '%s\n' SF:/p/src/a.c FN:1,main FN:10,unused FNDA:5,main FNDA:0,unused FNF:2 FNH:1 \
		DA:1,5 DA:2,5 DA:3,0 DA:5,0 DA:6,5 DA:10,0 BRDA:2,7,0,5 BRDA:2,7,1,0 BRDA:5,4,0,- \
		BRDA:5,4,1,- BRF:4 BRH:1 LF:6 LH:3 end_of_record | diff - got
}

@test "records may come in any order, and more than once" {
	{ small_project | sort -r; small_project; } | prof-fmt -t lcov >twice
	small_project | prof-scale -w 2 | prof-fmt -t lcov >scaled
	grep -qx FNDA:10,main twice
	cmp twice scaled
}

@test "the table has a row for each file, and for each directory with several entries" {
	small_project | prof-fmt -t table --uncovered >got
	diff -b - got <<-'END'
		 lines branches functions file, and its uncovered lines
		4/8 50.00% 1/4 25.00% 1/2 50.00% src/
		3/6 50.00% 1/4 25.00% 1/2 50.00% src/a.c 3-5,10
		1/2 50.00% 0/0 - 0/0 - src/deep/er/
		1/1 100.00% 0/0 - 0/0 - src/deep/er/b.c
		0/1 0.00% 0/0 - 0/0 - src/deep/er/c.c 1
		1/1 100.00% 0/0 - 0/0 - top.c
		5/9 55.55% 1/4 25.00% 1/2 50.00% total in /p/
	END
}

@test "only full coverage reads as 100%" {
	awk 'BEGIN { for (i = 1; i <= 30000; i++) printf "a.c\tline\t%d\t%d\t-\n", i, (i > 1) }' >stream
	run -0 prof-fmt -t table stream
	contains "$output" "29999/30000  99.99%"
}

@test "the listing marks lines that never ran, and lines with an untaken branch" {
	printf 'one\r\ntwo\r\n\r\nfour' >a.c
	records 'a.c line 1 12 3.0:12,3.1:0' 'a.c line 2 0 -' 'a.c line 4 7 -' | prof-fmt -t source >got
	printf '%s\n' 'a.c: 66.66% of 3 lines' '~ 1  12  1/2  | one' '! 2   0       | two' \
		'  3           |' '  4   7       | four' | diff - got
}

@test "the listing says which source is missing or has changed, and keeps its counts" {
	echo one >short.c
	records 'gone.c line 3 4 -' 'short.c line 9 8 -' >stream
	run -0 prof-fmt -t source stream
	contains "$output" "gone.c: No such file or directory"
	contains "$output" "short.c: has changed since it was compiled"
	contains "$output" "  3  4  |"
	contains "$output" "  9  8  |"
}

@test "on a terminal the listing has colours, and source text cannot command it" {
	need script
	printf 'a \033[2J b\n' >a.c
	records 'a.c line 1 0 -' >stream
	run -0 env TERM=xterm NO_COLOR= script -qec 'prof-fmt -t source stream' /dev/null
	contains "$output" $'\033[31m! 1  0  | a \\x1b[2J b\033[m'
	run -0 env TERM=xterm NO_COLOR=1 script -qec 'prof-fmt -t source stream' /dev/null
	lacks "$output" $'\033'
}

@test "a line break in a name does not break the tracefile" {
	records 'a%0Ab%20c.c line 1 1 - fn:1:f%0Aend_of_record' | prof-fmt -t lcov >got
	equal "$(grep -c '^end_of_record' got)" 1
	grep -qx 'SF:a%0Ab c.c' got
	records 'a%0Db.c line 1 1 -' | prof-fmt -t lcov >got
	grep -qx 'SF:a%0Db.c' got
}

@test "counters are refused, with the way to coverage" {
	prof-parse "$DATA"/demo/*.profraw >stream
	run -1 prof-fmt -t lcov stream
	contains "$output" "prof-cov"
}

@test "lines and functions give one report, which has llvm-cov's counts and suits genhtml" {
	need clang++-22 llvm-profdata-22 llvm-cov-22 genhtml
	cp -R "$DATA/coverage/src/store" .
	clang++-22 -fprofile-instr-generate -fcoverage-mapping -w -std=c++17 -Istore/include \
		store/tests/words.cpp store/lib/fill.cpp -o app
	LLVM_PROFILE_FILE=run.profraw ./app
	prof-cov -p run.profraw app | prof-fmt -t lcov -o lines.info
	prof-cov -p run.profraw --functions app | prof-fmt -t lcov -o functions.info
	cmp lines.info functions.info
	llvm-profdata-22 merge run.profraw -o run.profdata
	llvm-cov-22 export -format=lcov -instr-profile=run.profdata app >theirs.info
	equal "$(grep -E '^(SF|DA):' lines.info)" "$(grep -E '^(SF|DA):' theirs.info)"
	run -0 genhtml --branch-coverage -o html lines.info
	lacks "$output" WARNING
	total=$(prof-cov -p run.profraw app | prof-fmt -t table | awk 'END { print $1 }')
	contains "$output" "(${total%/*} of ${total#*/} lines)"
}

@test "a report sums lines by the rules that prof-merge has for their fields" {
	records 'a.c line 1 18446744073709551610 0.0:1,0.1:0 fn:2:f fn:0:g extent:5:3:f throw:0.1 by:1:x' \
		'a.c line 1 9 0.1:2,0.2:0 fn:1:g fn:3:f extent:5:4:f extent:9:1:g by:2:x by:1:y' \
		'a.c line 2 0 - fn:0:h fn:0:i extents:0.3:2' 'a.c line 2 1 - fn:1:h fn:0:i extents:0.3:6' >apart
	prof-merge apart -o summed
	for type in 'lcov --last-lines all' html; do
		# shellcheck disable=SC2086
		prof-fmt -t $type apart | same_as prof-fmt -t $type summed
	done
}
