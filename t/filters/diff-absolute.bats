#!/usr/bin/env bats
# prof-diff --absolute, which compares weights and not shares.

load ../lib/common
load ../lib/instr

@test "three times the work shows, though every share is the same" {
	records "f ir $H1 - 10" "g ir $H1 - 90" >a
	prof-scale -w 3 a -o b
	prof-diff a b | is_records
	prof-diff --absolute a b | is_records 'hotter +180 90.00 90.00 90 270 g' 'hotter +20 10.00 10.00 10 30 f'
}

@test "a function whose work is the same is not listed, though its share fell" {
	records "f ir $H1 - 10" "g ir $H1 - 90" "h ir $H1 - 18446744073709551613" >a
	records "f ir $H1 - 10" "g ir $H1 - 30" >b
	prof-diff --absolute a b | cut -f 1,2,7 | is_records 'gone -18446744073709551613 h' 'colder -60 g'
	run -2 prof-diff --absolute --only a b
}
