#!/usr/bin/env bats
# What "make fuzz" has found, each reduced to a few records.

load ../lib/common

H=h0000000000000001

# survives TYPE RECORD...: the records are in canonical order, and come back from a file.
survives() {
	records "${@:2}" | prof-fmt -t "$1" -o file
	prof-parse file | prof-merge | sed '/^-.format/d' | is_records "${@:2}"
}

# refuses TYPE MESSAGE RECORD...
refuses() {
	records "${@:3}" >stream
	run -1 prof-fmt -t "$1" -o refused stream
	contains "$output" "$2"
	[ ! -e refused ]
}

# unfit RECORD NAME...: text refuses the record with each name in place of its NAME.
unfit() {
	local name
	for name in "${@:2}"; do
		refuses text "cannot hold the name $name" "${1//NAME/$name}"
	done
}

@test "instrumentation text refuses names that it would read as something else" {
	unfit "NAME fe $H 1 1" a%00b \$0x10 \$%2012 %2012 %EF%BB%BFa %FF%FEa %1F%8Ba
	unfit "f fe $H 1 1 sites:icall:1 icall:0:5:NAME" a%00b '**%20External%20Symbol%20**'
	unfit '- trace NAME,f' a%00b
	survives text "\$s4main fe $H 1 1" "1a fe $H 1 1"
}

@test "so does sample text" {
	unfit 'NAME sample . 1 1:1' a%00b :a %EF%BB%BFa %1F%8Ba
	unfit 'f sample 1:NAME 1 1:1' 12%20a vtables%20a
	unfit 'f sample . 1 1:1 call:1:1:NAME' a%20 a:1%20b
	unfit 'NAME context ^1:f 1 1:1' a:1 a:-1.2 a%20@%20b @%20a
	unfit 'f context ^1:NAME,^2:g 1 1:1' a%0Ab a%20@%20b @%20a
	survives text 'f sample . 2 1:1 call:1:1:a%20b:2' 'f sample 1:12 1 1:1'
	survives text 'a::b context ^1:c:2 1 1:1'
}

@test "text that starts with a very long name is recognised" {
	name=$(printf '%070000d' 0 | tr 0 a)
	survives text "$name fe $H 1 1"
	survives text "$name sample . 1 1:1"
}

@test "no file is taken for a stream because of a name in it" {
	refuses text 'would pass for a stream' 'a%20ir%20h sample . 1 1:1'
	refuses text 'would pass for a stream' 'f context ^1:a%09context%09. 1 1:1'
	survives gcc 'a%20ir%20h sample . 1 1:1'
	survives binary 'a%20ir%20h sample . 1 1:1'
}

@test "nor is text taken for a format whose magic number starts a name" {
	local name profiles=(%81rforpl%FF %FFlprofR%81a %FFlprofi%81)
	unfit "NAME fe $H 1 1" "${profiles[@]}"
	for name in "${profiles[@]}" %7FELF %81rforpm%FF %2D--%20#; do
		refuses text 'would pass for another format' "$name sample . 1 1:1"
	done
	survives text "%7FELF fe $H 1 1"
}

@test "an indexed file refuses a vtable's name that would be split or lost" {
	for name in a%01b %; do
		refuses indexed "$name: a vtable's name cannot" "- vtable $name"
	done
}

@test "text counts a trace as dropped if it can name none of its functions" {
	records '- trace %h0000000000000001' "f ir $H 1 1" | prof-fmt -t text -o file
	prof-parse file | awk '$2 ~ /^trace/' | is_records '- traces-dropped . times:1'
}

@test "heap data goes in an indexed version of a release that can read it" {
	records '- format ir llvm:15' 'f mem ^1.1:f 1 1,1,1,1' | prof-fmt -t indexed -o file
	equal "$(prof-parse --info file | cut -f3)" 12
}

@test "heap blocks that a brief schema makes equal keep their sums when they are folded" {
	records 'f mem ^1:f 88 1,8,0,0,1 times:11' 'f mem ^1:f 88 1,8,0,0,2 times:11' |
		prof-fmt -t indexed --heap-schema brief | prof-parse | prof-fmt -t indexed -o file
	prof-parse file | prof-remap --md5 | awk '$2 == "mem" { print $4, $5, $6 }' >got
	equal "$(cat got)" '176 22,176,0,0 times:1'
}

@test "two records of one call site keep the callees of both" {
	records '- mem-call ^1:f callee:0:a' '- mem-call ^1:f owner:f callee:0:b' |
		prof-fmt -t yaml | prof-parse | prof-fmt -t yaml -o file
	prof-parse file | prof-merge |
		is_records '- format mem' '- mem-call ^1:f owner:f callee:0:a callee:1:b'
}

@test "YAML reads the empty name of a variable that it writes" {
	survives yaml '- mem-cold %'
}

@test "YAML refuses the name of a variable that it would read as another's" {
	refuses yaml 'cannot hold the name a.1' '- mem-data a accesses:1' '- mem-data a.1 accesses:2'
	refuses yaml 'cannot hold the name a.__uniq.1.b' '- mem-cold a.__uniq.1%2Eb'
	survives yaml '- mem-cold .L.str' '- mem-cold a.__uniq.1'
	survives indexed '- mem-cold a.1'
}

@test "an indexed file reads the empty name of a variable, when that is its only name" {
	survives indexed '- mem-cold %'
	survives indexed '- mem-cold %' '- mem-cold a'
	survives indexed '- mem-data % accesses:1'
}

@test "sample text refuses a line offset that it could not read, wherever it stands" {
	refuses text 'line offset below 65536, found 70000' 'f sample 70000:g 1 1:1'
	refuses text 'line offset below 65536, found 70000' 'f sample . 0 - type:70000:1:t'
	survives text 'f sample . 1 -' 'f sample 70000.1:g 1 1:1'
}

@test "attributes have 32 bits, in a stream and in a file" {
	refuses text 'attributes of 32 bits, found 4294967296' 'f sample . 1 1:1 attr:4294967296'
	survives extbinary 'f sample . 1 1:1 attr:4294967295'
	poke file $(($(wc -c <file) - 2)) '\x1f'
	run -1 prof-parse file
	contains "$output" 'attributes of 32 bits, found 8589934591'
}
