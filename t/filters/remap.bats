#!/usr/bin/env bats
# prof-remap on instrumentation records.
load ../lib/common
load ../lib/instr

FOO=%h5cf8c24cdb18bdac
BAR=%he413754a191db537

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	marked "- trace foo,bar weight:1 times:1" "bar ir $H1 2 2 sites:icall:1 icall:0:2:foo" \
		"foo ir $H1 1 1" >in
}

@test "a name changes in records, call targets and traces" {
	prof-remap --map <(text '# renamed' 'foo a,b') in | is_records \
		"- trace a%2Cb,bar weight:1 times:1" "bar ir $H1 2 2 sites:icall:1 icall:0:2:a%2Cb" \
		"a%2Cb ir $H1 1 1"
}

@test "two names can be swapped" {
	text 'foo bar' 'bar foo' >map
	prof-remap --map map in | functions |
		is_records "foo ir $H1 2 2 sites:icall:1 icall:0:2:bar" "bar ir $H1 1 1"
}

@test "names that become one are summed, at a site too" {
	records "a ir $H1 1 1 sites:icall:1 icall:0:2:a icall:0:1:b" "b ir $H1 2 2 sites:icall:1" |
		prof-remap --map <(text 'a b') | prof-merge | is_records "b ir $H1 3 3 sites:icall:1 icall:0:3:b"
}

@test "--md5 hashes every name, and --names brings them back" {
	prof-remap --md5 in >hashed
	is_records "- trace $FOO,$BAR weight:1 times:1" "$BAR ir $H1 2 2 sites:icall:1 icall:0:2:$FOO" \
		"$FOO ir $H1 1 1" <hashed
	prof-remap --md5 hashed | cmp - hashed
	prof-remap --names <(text foo bar) hashed | cmp - in
}

@test "a map finds a name by its MD5" {
	records "$FOO ir $H1 1 1" | prof-remap --map <(text 'foo new') | is_records "new ir $H1 1 1"
}

@test "a bad map is an error, and none is misuse" {
	text 'foo bar' lonely >map
	run -1 prof-remap --map map in
	contains "$output" "map: line 2"
	run -2 prof-remap in
}

@test "--first says that call targets keep the old name" {
	records 'f ir h0000000000000001 - 5 sites:icall:1 icall:0:5:g' >in
	run -0 prof-remap --first --map <(echo g h) -o out in
	contains "$output" 'g: a call target or trace keeps the old name'
}
