#!/usr/bin/env bats
# prof-fmt -t allocations, and --skip and --skip-std.

load ../lib/common

# rows OPTION...: the rows for standard input, with blanks between the cells.
rows() {
	prof-fmt -t allocations "$@" | sed 1d | tr '\t' ' '
}

# verdict ALLOCATIONS,BYTES,MILLISECONDS,DENSITY OPTION...
verdict() {
	records "f mem ^1:f 8 $1" | rows "${@:2}" | cut -d ' ' -f 1
}

@test "a row has the sums and the means of every run of its context, and cold rows come first" {
	records 'f mem ^1.2:f,^3:m 100 2,100,500000,6 times:3' 'f mem ^1.2:f,^4:m 700 1,700,5,900' >in
	equal "$(rows <in)" "cold 30.00 300 6 250.000 0.030 f:1.2 < m:3
notcold 70.00 700 1 0.005 9.000 f:1.2 < m:4"
	equal "$(rows --function m:4 <in | count_lines) $(rows -n 1 <in | count_lines)" "1 1"
	run -1 prof-fmt -t allocations <<<"f ir h0000000000000001 - 1"
}

@test "the verdict changes exactly at each threshold" {
	equal "$(verdict 2,8,400000,9) $(verdict 2,8,399999,9) $(verdict 2,8,400000,10)" \
		"cold notcold notcold"
	equal "$(verdict 1,8,1000,50 --cold-lifetime 1 --cold-density 0.51)" cold
	equal "$(verdict 1,8,0,100001) $(verdict 1,8,0,100001 --hot-hints)" "notcold hot"
	equal "$(verdict 1,8,0,100000 --hot-hints) $(verdict 1,8,0,201 --hot-hints --hot-density 2)" \
		"notcold hot"
}

@test "skipped frames leave the user's code, and rows that then agree are added up" {
	local new=_ZN9__gnu_cxx13new_allocatorIiE8allocateEm push=_ZNSt6vectorIiSaIiEE9push_backEOi
	records "$new mem ~1:$new,^2:$push,^3:_Z4pooli,^4:main 8 1,8,0,0" \
		"$new mem ~1:$new,^7:$push,^3:_Z4pooli,^4:main 16 1,16,0,0" \
		"$new mem ~1:$new,^8:$push,^3:_Z4pooli,^4:main 4 1,4,900000,0" \
		"malloc mem ^1:malloc,^1:_ZN5alloc3vec4push17h0123456789abcdefE 1 1,1,0,0" >in
	equal "$(rows --skip-std <in | cut -d ' ' -f 1,3,7-)" "cold 4 _Z4pooli:3 < main:4
notcold 24 _Z4pooli:3 < main:4
notcold 1 malloc:1 < _ZN5alloc3vec4push17h0123456789abcdefE:1"
	contains "$(prof-fmt -t folded --skip-std --skip pool in)" "main 28"
	need c++filt
	contains "$(prof-fmt -t folded --demangle --skip '^(std::|__gnu|pool\(int)' in)" "main 28"
	run -1 prof-fmt -t top --skip '(' in
	run -0 prof-fmt -t top --skip-std <(prof-remap --md5 in)
	contains "$output" "known only by an MD5"
}

@test "--skip-std keeps a C++ namespace that is named like a crate of Rust's" {
	records 'malloc mem ^1:malloc,^1:_ZN4core6Buffer4growEi,^2:main 1 1,1,0,0' >in
	equal "$(rows --skip-std <in | cut -d ' ' -f 7-)" '_ZN4core6Buffer4growEi:1 < main:2'
}

@test "the verdicts are those of clang's remarks" {
	need clang++-22
	local n blocks=(
		'2,8,400000,9' '2,8,399999,9' '2,8,400000,10' '1,8,0,100001' '1,8,0,100000'
		'3,8,9000,20' '1,8,900000,0 1,8,5,0' '1,8,900000,0 1,9,900001,1' '1,8,0,200000 1,8,0,1')
	for n in "${!blocks[@]}"; do
		echo "extern \"C\" char *f$n() { return new char[8]; }" >>a.cc
		for block in ${blocks[n]}; do
			records "f$n mem ^0.32:f$n 8 $block"
		done
	done >in
	prof-fmt -t indexed -o a.profdata in
	compare() {
		clang++-22 -O1 -gmlt -fdebug-info-for-profiling -fmemory-profile-use=a.profdata \
			-Rpass=memory-profile-info -c a.cc "${@:2}" 2>&1 |
			sed -n 's/.* in function \(f[0-9]\) marked with memprof allocation attribute \([a-z]*\).*/\1 \2/p' |
			sort >remarks
		# shellcheck disable=SC2086 # several options
		rows $1 <in | awk '{ print substr($7, 1, 2), $1 }' | sort | same_as cat remarks
	}
	compare ''
	compare --hot-hints -mllvm -memprof-use-hot-hints
	compare '--cold-lifetime 3 --cold-density 0.07 --hot-hints --hot-density 1500' \
		-mllvm -memprof-ave-lifetime-cold-threshold=3 -mllvm -memprof-use-hot-hints \
		-mllvm -memprof-lifetime-access-density-cold-threshold=0.07 \
		-mllvm -memprof-min-ave-lifetime-access-density-hot-threshold=1500
}
