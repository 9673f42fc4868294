#!/usr/bin/env bats
# Leaving a stage out of a pipeline must not change the result.

load ../lib/common
load ../lib/instr

@test "prof-fmt --sparse writes what prof-merge --sparse would give it" {
	records "!cold ir $H1 - 0" "- binary-id 0102" "f ir $H1 - 0,0" "g ir $H1 - 0" "g ir $H2 - 0,1" \
		"h ir $H1 - 0 bitmap:01" "i ir $H1 - 0 bitmap:00" "j ir $H1 - 0 pseudo:hot" >in
	for type in indexed text; do
		prof-merge --sparse in | prof-fmt --llvm 22 -t $type -o expected
		prof-fmt --sparse --llvm 22 -t $type in -o found
		cmp expected found
	done
	equal "$(prof-parse found | prof-merge | functions | cut -f1 | xargs)" 'g g h j'
}
