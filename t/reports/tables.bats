#!/usr/bin/env bats
# prof-fmt -t csv and json.

load ../lib/common

H=h000000000000000
R=$DATA/report

@test "csv has a row for each record" {
	records "f ir ${H}a - 3,4" | prof-fmt -t csv |
		diff - <(printf '%s\n' function,type,hash,sum,max,counters "\"f\",ir,${H}a,7,4,3 4")
	records 'g context ^1.2:m 5 1:1 head:2' 'g context ^1.2:m,3:h 2 1:1' | prof-fmt -t csv |
		diff - <(printf '%s\n' function,type,stack,self,total,head \
			'"g",context,"m:1.2 @ g",3,5,2' '"h",context,"m:1.2 @ g:3 @ h",2,2,0')
	records 'g mem ~1.5:g,^2:m 128 3,64,7,0,9 times:2' | prof-fmt -t csv |
		diff - <(printf '%s\n' function,type,stack,bytes,allocations,lifetime,accesses \
			'"g",mem,"m:2 @ g:1.5",128,6,14,18')
}

@test "in csv, names stay text" {
	for name in '=1+1' '+x' '%2Dx' '@x' 'a"%2Cb' 'a%0Ab%FF'; do
		records "$name ir ${H}1 - 1" | prof-fmt -t csv | sed '1d; s/,ir,.*//'
	done | diff - <(printf '"%s"\n' "'=1+1" "'+x" "'-x" "'@x" 'a"",b' 'a%0Ab%FF')
}

@test "json holds what the stream does" {
	records '- format ir llvm:22' '- trace f,g' \
		"f ir ${H}a - 3,18446744073709551613 sites:icall:1 sites:memop:1 icall:0:5:g memop:0:2:8 x-a:b" |
		prof-fmt -t json | diff - <(
		cat <<-EOF
			[
			{"type":"format","key":"ir","llvm":22},
			{"type":"trace","key":["f","g"],"weight":1,"times":1},
			{"type":"ir","name":"f","hash":"${H}a","heat":18446744073709551613,"counts":[3,18446744073709551613],"sites:icall":1,"sites:memop":1,"icall":[{"site":0,"count":5,"name":"g"}],"memop":[{"site":0,"count":2,"size":8}],"x-":["x-a:b"]}
			]
		EOF
	)
}

@test "jq reads the json of real profiles" {
	need jq
	for profile in "$R"/{ir,mcdc,temporal}-1.profraw "$DATA"/heap/heap22-1.memprofraw; do
		prof-parse --binary "$DATA"/heap/heap22-prog.elf "$profile" | prof-merge >in
		prof-fmt -t json in >out
		# shellcheck disable=SC2016 # for awk
		jq -r '.[] | select(.name) | "\(.name) \(.heat) \(.counts | join(","))"' out |
			same_as awk '!/^[#-]/ { print $1, $4, $5 }' in
	done
	jq -e 'map(select(.type == "mem") | .stack[0].name == .name and
		.block.TotalSize * .times == .heat) | all' out
}

@test "in json, names stay text" {
	need jq
	equal "$(records "a\"\\%20<é%0A%FF ir ${H}1 - 1" | prof-fmt -t json | jq -r '.[0].name')" \
		'a"\ <é%0A%FF'
}
