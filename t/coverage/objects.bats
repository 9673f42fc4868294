#!/usr/bin/env bats
# prof-cov reads the same program from every format of object. See t/data/coverage/objects.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

OBJECTS=$DATA/coverage/objects

# cover OBJECT...: the records for a run of small.c that was built for x86-64.
cover() {
	prof-cov -p "$OBJECTS/elf64.proftext" "$@"
}

counts() {
	awk '$2 == "line" { printf "%s:%s ", $3, $4 }'
}

@test "the lines of a program have their counts, branches and functions" {
	cover "$OBJECTS/elf64.obj" | sed $'s/\tdecision:.*//' | is_records \
		'/src/small.c line 1 2 -' \
		'/src/small.c line 4 6 - fn:6:pick extent:0.1:11:pick' \
		'/src/small.c line 5 6 6.0:4,6.1:2,16.0:1,16.1:3,21.0:1,21.1:2' \
		'/src/small.c line 6 2 10.0:2,10.1:0' \
		'/src/small.c line 10 4 -' \
		'/src/small.c line 11 6 -' \
		'/src/small.c line 14 0 - fn:0:idle extent:0.1:16:idle' \
		'/src/small.c line 15 0 -' \
		'/src/small.c line 16 0 -' \
		'/src/small.c line 19 1 - fn:1:main extent:0.1:25:main' \
		'/src/small.c line 20 1 -' \
		'/src/small.c line 22 7 18.0:6,18.1:1' \
		'/src/small.c line 23 6 -' \
		'/src/small.c line 24 1 -' \
		'/src/small.c line 25 1 -'
}

@test "every format gives the same functions" {
	cover --functions "$OBJECTS/elf64.obj" >expected
	grep -q 'vector:' expected
	for name in elf32.obj elf32-big.obj elf64-big.obj macho32.obj macho64.obj universal.obj coff.obj pe.exe \
		wasm.obj linked.wasm gnu.ar bsd.ar; do
		cover --functions "$OBJECTS/$name" >found
		cmp expected found || fail "$name differs"
	done
}

@test "the lines are those of llvm-cov" {
	need llvm-cov-22
	for pair in elf64:elf64 byte:byte clang11:elf64 clang12:elf64 clang18:clang18; do
		name=${pair%:*}
		prof-fmt -t indexed --llvm 18 "$OBJECTS/${pair#*:}.proftext" -o profile
		llvm-cov-22 export -format=lcov -instr-profile=profile "$OBJECTS/$name.obj" >tracefile
		equal "$(prof-cov -p profile "$OBJECTS/$name.obj" | counts)" \
			"$(awk -F '[:,]' '/^DA/ { printf "%s:%s ", $2, $3 }' tracefile)"
	done
}

@test "the bitmap of clang 18, which has another layout, gives the same test vectors" {
	cover --functions "$OBJECTS/elf64.obj" | grep -o '[TF-]*=[TF]' | sort >expected
	prof-cov --functions -p "$OBJECTS/clang18.proftext" "$OBJECTS/clang18.obj" |
		grep -o '[TF-]*=[TF]' | sort >found
	equal "$(xargs <expected)" 'F--=F TFF=F TFT=T TT-=T'
	cmp expected found
}

@test "maps of versions 4, 5 and 7 meet in one run" {
	prof-cov --empty-profile "$OBJECTS"/{clang11,clang12,elf64}.obj >lines
	equal "$(grep -c 'line	15	0' lines)" 2
}

@test "single-byte counters mark their functions" {
	prof-cov --functions -p "$OBJECTS/byte.proftext" "$OBJECTS/byte.obj" >functions
	grep -q '^pick	function+byte	' functions
}

@test "--arch picks a part of a universal file" {
	cover --arch arm64 "$OBJECTS/universal.obj" | grep -q fn:6:pick
	run -1 cover --arch x86_64 "$OBJECTS/universal.obj"
	contains "$output" 'universal.obj: the universal binary has no architecture x86_64'
	run -2 cover --arch a --arch b "$OBJECTS/universal.obj"
}

@test "a thin archive names its members relative to itself" {
	need ar
	mkdir lib
	cp "$OBJECTS/elf64.obj" lib/
	(cd lib && ar rcT thin.a elf64.obj)
	cover lib/thin.a | grep -q fn:6:pick
	rm lib/elf64.obj
	run -1 cover lib/thin.a
	contains "$output" 'lib/thin.a: lib/elf64.obj: No such file'
}

@test "a thin archive's member may have a name of any length" {
	need ar
	for name in 14-characters. 15-characters.o 16-characters..o; do
		cp "$OBJECTS/elf64.obj" $name
		ar rcT $name.a $name
		cover $name.a | grep -q fn:6:pick
	done
}

@test "a thin archive of an archive is refused with the cause" {
	need ar
	ar --version | grep -q GNU || skip_without "GNU ar"
	ar rcT thin.a "$OBJECTS/gnu.ar"
	run -1 cover thin.a
	contains "$output" 'thin.a: a thin archive that lists another archive is not supported'
}

@test "--compilation-dir moves relative paths" {
	cover --compilation-dir /a/b/../c/. "$OBJECTS/elf64.obj" | grep -q '^/a/c/small.c	line	4	'
}

@test "a directory is searched, and a function in several objects counts once" {
	mkdir -p build/deep
	cp "$OBJECTS"/{elf64.obj,small.c} build/
	cp "$OBJECTS"/{pe.exe,gnu.ar} "$BUILD/prof-cov" build/deep/
	: >build/empty
	printf '\0asm\15\0\1\0' >build/component.wasm
	ln -s nowhere build/dangling
	printf '\312\376\272\276\0\0\0\64 a Java class' >build/A.class
	run -0 --separate-stderr cover build
	equal "$stderr" ''
	equal "$(grep -F /src/small.c <<<"$output" | counts)" "$(cover "$OBJECTS/elf64.obj" | counts)"
}

@test "a directory without maps is an error" {
	mkdir build
	run -1 cover build
	contains "$output" 'build: no object in this directory has coverage maps'
}

@test "a file that is no object, or is missing, is named with the cause" {
	run -1 cover "$OBJECTS/small.c"
	contains "$output" 'small.c: expected an object'
	run -1 cover missing
	contains "$output" 'missing: No such file'
	: >empty
	run -1 cover empty
	contains "$output" 'empty: the file is empty'
	run -1 cover /dev/null
	contains "$output" 'expected a regular file, found a pipe or a device'
	printf '\0asm\15\0\1\0' >component
	run -1 cover component
	contains "$output" 'found a WebAssembly component'
	printf '#!/bin/sh\n' >wrapper
	run -1 cover wrapper
	contains "$output" 'wrapper: expected an object, found a script'
}

@test "an object that was stripped, or built without coverage, says which" {
	need clang-22 llvm-objcopy-22
	clang-22 -c "$OBJECTS/small.c" -o plain.obj
	run -1 cover plain.obj
	contains "$output" 'plain.obj: it was built without coverage'
	clang-22 -fprofile-instr-generate -fcoverage-mapping "$OBJECTS/small.c" -o program
	llvm-objcopy-22 --strip-all program stripped
	run -1 cover stripped
	contains "$output" 'stripped: it has counters but no coverage maps: it was stripped'
	mkdir build
	cp stripped "$OBJECTS/elf64.obj" build/
	run -0 --separate-stderr cover build
	contains "$stderr" 'warning: build/stripped: it has counters but no coverage maps'
	llvm-objcopy-22 --remove-section __llvm_covfun program half
	run -1 cover half
	contains "$output" 'half: it has counters but no coverage maps: it was stripped'
	llvm-objcopy-22 --strip-sections program bare
	run -1 cover bare
	contains "$output" 'bare: it has no sections'
}

@test "an object that is cut short is refused, in every format" {
	for name in elf64.obj macho64.obj universal.obj coff.obj pe.exe wasm.obj gnu.ar; do
		for size in 200 700; do
			dd if="$OBJECTS/$name" of=cut bs="$size" count=1 2>/dev/null
			run -1 --separate-stderr cover cut
			contains "$stderr" 'prof-cov: error: cut: '
			contains "$stderr" 'at offset'
			lacks "$output" '#prof-1}'
		done
	done
}

@test "--failure-mode lets the other objects through" {
	dd if="$OBJECTS/elf64.obj" of=cut bs=300 count=1 2>/dev/null
	run -1 cover cut "$OBJECTS/elf64.obj"
	run -0 cover --failure-mode all cut "$OBJECTS/elf64.obj"
	contains "$output" 'warning: cut: '
	contains "$output" fn:6:pick
	run -1 cover --failure-mode all cut
	run -0 cover --failure-mode warn cut
}

@test "a compressed section is refused as such, with a remedy that works" {
	need llvm-objcopy-22
	llvm-objcopy-22 --compress-sections __llvm_covmap=zlib "$OBJECTS/elf64.obj" packed.obj
	run -1 cover packed.obj
	contains "$output" 'the section is compressed; llvm-objcopy --compress-sections __llvm_covmap=none'
	llvm-objcopy-22 --compress-sections __llvm_covmap=none packed.obj
	cover packed.obj | same_as cover "$OBJECTS/elf64.obj"
}
