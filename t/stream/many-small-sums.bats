#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# A large frame or site that is built from many small lines, which come in no order.
load ../lib/common
load ../lib/instr

N=1500

# shuffled STATEMENT: runs awk's STATEMENT twice for each k below N, in a scattered order.
shuffled() {
	awk -v n=$N "BEGIN { for (i = 0; i < 2 * n; i++) { k = i * 7919 % n; $1 } }"
}

# ascending STATEMENT: runs it once for each k, in rising order.
ascending() {
	awk -v n=$N "BEGIN { for (k = 0; k < n; k++) { $1 } }"
}

@test "a frame gets its lines and calls one at a time" {
	shuffled 'printf "f sample . 5 %d:5 call:%d:2:g\n", k, k' >in
	samples=$(ascending 'printf "%s%d:10", k ? "," : "", k')
	calls=$(ascending 'printf " call:%d:4:g", k')
	prof-merge in | is_records "f sample . $((10 * N)) $samples$calls"
	prof-parse in in in in in | prof-scale -w 1/5 |
		prof-merge | is_records "f sample . $((10 * N)) $samples$calls"
	prof-merge -S 64K in | is_records "f sample . $((10 * N)) $samples$calls"
}

@test "a large line is added between small ones" {
	shuffled 'printf "f sample . 5 %d:5 call:%d:2:g\n", k, k' >small
	prof-merge --bare small >large
	{ head -n 1000 small && cat large && tail -n +1001 small; } | prof-merge >sum
	prof-scale -w 2 large | prof-merge | cmp - sum
}

@test "a site gets its targets one at a time" {
	shuffled 'printf "f ir '"$H1"' - 1 sites:icall:1 icall:0:%d:g%d\n", 9000 - k, k' >in
	targets=$(ascending 'printf " icall:0:%d:g%d", 2 * (9000 - k), k')
	prof-merge in | is_records "f ir $H1 $((2 * N)) $((2 * N)) sites:icall:1$targets"
	prof-merge in >sum
	contains "$(prof-overlap in sum)" 'IndirectCall profile overlap: 100.000%'
}

@test "shapes stay apart while their frames grow" {
	shuffled 'printf "f sample+probe . 1 1:1 call:1:1:g%d cfg:h%016d\n", k, k % 2
		if (i == n) print "a sample+probe . 1 1:1"' >in
	prof-merge --bare in 2>/dev/null | awk '{ print $1, $4, NF }' >got
	printf '%s\n' 'a 1 5' "f $N $((N / 2 + 6))" "f $N $((N / 2 + 6))" | diff - got
}

@test "a count that overflows in a large frame draws a warning" {
	shuffled 'printf "f sample . 0 %d:%s\n", k, (k == 7 ? "1e19" : "1")' >in
	run -0 --separate-stderr prof-merge in
	contains "$output" ',7:18446744073709551615,8:2,'
	contains "$stderr" 'f: counter overflow'
}

@test "a target that comes by MD5 in a later line meets its name" {
	records 'f sample . 5 1:5 call:1:5:g' >named
	prof-remap --md5 named | awk '/^#/ { next } { $1 = "f" } 1' >hashed
	prof-merge named hashed | is_records 'f sample . 10 1:10 call:1:10:g'
}

@test "flattening gathers a wrapper's targets from all its callers" {
	shuffled 'printf "f%d sample 2:wrap 5 1:5 call:1:5:t%05d\n", i, k' >in
	prof-layout flat in | grep '^wrap' | is_records \
		"wrap sample . $((10 * N)) 1:$((10 * N)) head:$((10 * N))$(ascending 'printf " call:1:10:t%05d", k')"
}

@test "folded contexts gather their lines and inlinees" {
	shuffled 'printf "wrap context ^1:f%d 3 %d:1\nwrap context ^1:f%d,%d:g 2 1:2\n", i, k, i, k' >in
	{
		echo "wrap context . $((6 * N)) $(ascending 'printf "%s%d:2", k ? "," : "", k')"
		ascending 'printf "wrap context %d:g 4 1:4\n", k'
	} | prof-merge >want
	prof-trim-cold -m --cold-count 100 in | prof-merge | cmp - want
}

@test "nesting takes each of very many calls from their caller" {
	{
		ascending 'printf "main context . 9 %d:%d call:%d:4:g call:%d:1:h\n", k, 4 + k % 2, k, k'
		shuffled 'printf "g context ^%d:main 3 1:3\n", k'
	} >in
	{
		echo "main sample . $((11 * N)) -"
		ascending 'if (k % 2) printf "main sample . 0 %d:1 call:%d:1:h\n", k, k'
		ascending 'printf "main sample %d:g 6 1:6\n", k'
	} | prof-merge >want
	prof-layout nest in | prof-merge | cmp - want
}

@test "a file keeps very many inlinees in order" {
	{ echo "f:$((2 * N)):0" && shuffled 'printf " %d: g:1\n  1: 1\n", k'; } >in
	{ echo "f:$((2 * N)):0" && ascending 'printf " %d: g:2\n  1: 2\n", k'; } >want
	prof-parse in | prof-fmt -t text | cmp - want
}

@test "a total that overflows in flattening or nesting draws a warning" {
	records 'f sample . 1e19 1:1' 'g sample 1:f 1e19 1:1' >inlined
	records 'f context . 1e19 1:1' 'g context ^1:f 1e19 1:1' >contexts
	records 'f sample 1:g 1e19 1:1' 'f sample 2:h 1e19 1:1' >rootless
	for arguments in 'flat inlined' 'nest contexts' 'nest rootless' 'flat rootless'; do
		# shellcheck disable=SC2086 # two words
		run -0 --separate-stderr prof-layout $arguments
		contains "$stderr" 'counter overflow'
	done
}

@test "more MD5s than fit in -S still meet their names" {
	ascending 'printf "f sample . 1 %d:1 call:%d:1:g%d\n", k, k, k' |
		prof-remap --md5 | awk '/^#/ { next } { $1 = "f" NR } 1' >hashed
	ascending 'if (k % 2) printf "g%d sample . 1 1:1\n", k' >named
	prof-merge hashed named >want
	equal "$(grep -c 'call:.*:g' want)" $((N / 2))
	prof-merge -S 32K hashed named | cmp - want
}

@test "more MD5s than fit in -S are summed, unless one of them also comes by name" {
	shuffled 'printf "g%d sample . 1 1:1\n", k' | prof-remap --md5 >hashed
	records 'other sample . 1 1:1' >other
	records 'g77 sample . 1 1:1' >named
	prof-merge -S 32K hashed | same_as prof-merge hashed
	prof-merge -S 32K hashed other | same_as prof-merge hashed other
	run -1 prof-merge -S 32K hashed named
	contains "$output" 'g77 comes both by name and by MD5'
}

@test "very many tied targets go by their MD5s" {
	shuffled 'printf "f ir '"$H1"' - 1 sites:icall:1 icall:0:5:g%d\n", k' |
		prof-merge | prof-remap --md5 | tr '\t' '\n' | grep '^icall' >targets
	equal "$(grep -c '^icall:0:10:%h' targets)" $N
	sort -c targets
}
