#!/usr/bin/env bats
# prof-symbolize on damaged binaries.

load ../lib/common

@test "a unit that claims code but has no entries leaves it without debug information" {
	need readelf gzip
	cp "$DATA/symbolize/gcc-app.elf" gcc-app
	chmod u+w gcc-app
	gzip -dc "$DATA/symbolize/gcc-app.txt.gz" | prof-parse -o in
	prof-symbolize -i in gcc-app >whole
	section=$(readelf -SW gcc-app | sed -n 's/.* \.debug_info  *PROGBITS  *[0-9a-f]* \([0-9a-f]*\) .*/\1/p')
	# In DWARF 5, the first entry follows a header of 12 bytes.
	printf '\0' | dd of=gcc-app bs=1 seek=$((0x$section + 12)) conv=notrunc 2>/dev/null
	run -1 prof-symbolize -i in gcc-app
	contains "$output" 'without debug information'
}
