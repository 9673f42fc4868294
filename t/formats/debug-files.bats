#!/usr/bin/env bats
# Debug information that lies outside its program gives the same frames as if it lay within.

load ../lib/common

# build COMPILER FLAG...: links two units without any library, as prog.
build() {
	need "$1" ld.lld-22
	"$@" -O2 -fno-exceptions -DENTRY=_start -c "$DATA/object/bare.cc" -o one.o
	"$@" -O2 -fno-exceptions -DENTRY=other -c "$DATA/object/bare.cc" -o two.o
	ld.lld-22 --build-id=0x0123456789abcdef one.o two.o -o prog
}

# describe FILE [DIRECTORY...]: its functions, and the frames at each byte of its code.
describe() {
	local start size
	read -r _ _ start size < <(symbolize headers "$1" | grep ^code)
	symbolize functions "$@" && numbers "$start" $((start + size)) | symbolize stacks "$@"
}

# remember COMPILER FLAG...: builds prog, and keeps its description as "whole".
remember() {
	build "$@"
	describe prog >whole
	[ "$(awk -v RS= -F '\n' 'NF > 2' whole | wc -l)" -gt 100 ]
}

@test "functions have their symbols' ranges, and discarded copies are left out" {
	build clang++-22 -g
	symbolize symbols prog | while read -r address size kind name; do
		[ "$kind" != function ] || printf '%s %x-%x\n' "$name" "0x$address" $((0x$address + size))
	done | sort >expected
	grep -q ^_ZN4bare6shared expected
	symbolize functions prog | sort | diff expected -
}

@test "split DWARF 4 and 5, in .dwo files and in a package" {
	need llvm-dwp-22
	for compiler in clang++-22 g++; do
		for version in 4 5; do
			remember $compiler -gdwarf-$version -ffunction-sections
			build $compiler -gdwarf-$version -ffunction-sections -gsplit-dwarf
			describe prog | diff whole -
			llvm-dwp-22 one.dwo two.dwo -o prog.dwp
			rm one.dwo two.dwo
			describe prog | diff whole -
			rm prog.dwp
		done
	done
}

@test "split DWARF with type units, with 64-bit offsets, compressed, or in the objects" {
	remember clang++-22 -g
	for flag in -fdebug-types-section -gdwarf64 -gz -gsplit-dwarf=single; do
		build clang++-22 -g -gsplit-dwarf $flag
		describe prog | diff whole -
	done
}

@test ".dwo files may move with their program, and one that is missing or stale is an error" {
	remember clang++-22 -g
	build clang++-22 -g -gsplit-dwarf
	mkdir moved elsewhere
	mv prog one.dwo moved
	mv two.dwo elsewhere
	describe moved/prog elsewhere | diff whole -
	run -1 symbolize functions moved/prog
	contains "$output" "moved/prog: cannot find its split DWARF $PWD/two.dwo"
	cp moved/one.dwo moved/two.dwo
	run -1 symbolize functions moved/prog
	contains "$output" 'moved/two.dwo is of another build'
}

@test "damage deep in a .dwo file is an error that names that file" {
	need llvm-objcopy-22
	build clang++-22 -g -gsplit-dwarf
	llvm-objcopy-22 --dump-section .debug_info.dwo=info two.dwo
	poke info $(($(wc -c <info) - 40)) "$(numbers 1 40 '\\177%.0s' | tr -d '\n')"
	llvm-objcopy-22 --update-section .debug_info.dwo=info two.dwo
	run -1 symbolize functions prog
	contains "$output" 'two.dwo: .debug_info.dwo at offset'
}

@test "a separate debug file is found by build id, or by the program's link to it" {
	need llvm-objcopy-22
	remember clang++-22 -g
	llvm-objcopy-22 --only-keep-debug prog prog.debug
	llvm-objcopy-22 --strip-all prog bare
	llvm-objcopy-22 --add-gnu-debuglink=prog.debug bare linked
	describe linked | diff whole -
	mkdir -p .debug store/.build-id/01
	mv prog.debug .debug
	describe linked | diff whole -
	mv .debug/prog.debug store
	describe linked store | diff whole -
	mv store/prog.debug store/.build-id/01/23456789abcdef.debug
	describe bare store | diff whole -
	run -1 symbolize functions linked
	contains "$output" 'linked: no debug information'
}

@test "a linked debug file of another build is an error, with or without build ids" {
	need llvm-objcopy-22
	remember clang++-22 -g
	ld.lld-22 one.o two.o -o nameless
	for file in prog nameless; do
		llvm-objcopy-22 --only-keep-debug $file $file.debug
		llvm-objcopy-22 --strip-all --add-gnu-debuglink=$file.debug $file
		symbolize functions $file | grep -q '^_start '
		ld.lld-22 --build-id=0xfedcba98 two.o one.o -o $file.debug
	done
	run -1 symbolize functions prog
	contains "$output" 'prog has build id 0123456789abcdef, but its debug file'
	contains "$output" 'prog.debug has fedcba98'
	run -1 symbolize functions nameless
	contains "$output" 'nameless.debug is of another build'
}

@test "what dwz moved to a supplement is read from there" {
	cp "$DATA"/object/dwz-* .
	describe dwz-before.obj >whole
	describe dwz-after.obj | diff whole -
	rm dwz-common.obj
	run -1 symbolize functions dwz-after.obj
	contains "$output" 'cannot find dwz-common.obj of the same build'
}
