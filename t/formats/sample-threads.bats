#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
# Of several extbinary files, threads decode the functions, which they find by the table of offsets.
load ../lib/common

# Each file has several batches of functions.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	for seed in 1 2 3 4 5 6; do
		awk -v seed=$seed 'BEGIN {
			for (f = seed; f < 12000; f++) {
				printf "f%d sample . %d 1:%d,2.3:7 call:1:1:f%d\n", f, f * seed % 977, seed, f % 50
				printf "f%d sample 4:f%d 3 %d:3\n", f, f % (seed + 1), seed
			}
		}' >$seed.prof
		prof-fmt -t extbinary -o $seed.afdo $seed.prof
	done
}

setup() {
	cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/[1-6].* .
}

# offset_of SECTION FILE: where that section starts.
offset_of() {
	prof-parse --each "$2" | prof-fmt --sections | sed -n "s/^$1 - Offset: \([0-9]*\),.*/\1/p"
}

@test "the stream does not depend on the number of threads" {
	prof-parse -j 4 -o many ./*.afdo
	same_as prof-parse -j 1 ./*.afdo <many
	prof-parse -j 4 ./*.afdo | prof-merge | grep -v '^-' >sum
	prof-merge -o expected ./*.prof
	grep -v '^#swept' sum | cmp - expected
}

@test "a damaged table of offsets loses no function" {
	table=$(offset_of FuncOffsetTableSection 2.afdo)
	for damage in "$table \\001" "$table \\200\\001" "$((table + 40)) \\001\\002\\003\\004\\005"; do
		cp 2.afdo damaged
		poke damaged "${damage% *}" "${damage#* }"
		prof-parse 1.afdo damaged | prof-merge | grep -v '^-' | same_as prof-merge [12].prof
	done
}

@test "a damaged function gives the same error on any number of threads" {
	poke 2.afdo $(($(offset_of LBRProfileSection 2.afdo) + 150000)) '\377\377\377\377\377\377\377\377\377\377\377'
	run -1 --separate-stderr prof-parse -j 1 ./*.afdo
	contains "$stderr" '2.afdo: LBRProfileSection at offset'
	expected=$stderr
	run -1 --separate-stderr prof-parse -j 4 ./*.afdo
	equal "$stderr" "$expected"
}
