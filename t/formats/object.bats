#!/usr/bin/env bats
# The ELF and DWARF reader, against llvm-symbolizer and llvm-readelf.

load ../lib/common

# bare COMPILER FLAG...: links two units without any library, as prog.
bare() {
	need "$1" ld.lld-22
	"$@" -O2 -fno-exceptions -DENTRY=_start -c "$DATA/object/bare.cc" -o one.o
	"$@" -O2 -fno-exceptions -DENTRY=other -c "$DATA/object/bare.cc" -o two.o
	ld.lld-22 --build-id=0x0123456789abcdef one.o two.o -o prog
}

# reference FILE: llvm-symbolizer's stacks, in the form that the driver prints.
reference() {
	llvm-symbolizer-22 --verbose --no-demangle --obj="$1" | awk '
		function flush() {
			if (name != "")
				print name, file, start + 0, line, column, mark + 0
			name = start = mark = ""
		}
		/^$/ { flush(); print; next }
		/^[^ ]/ { flush(); name = $0 }
		/^  Filename:/ { file = substr($0, 13) }
		/^  Function start line:/ { start = $4 }
		/^  Line:/ { line = $2 }
		/^  Column:/ { column = $2 }
		/^  Discriminator:/ { mark = $2 }'
}

# Each byte of prog's code, 1,000 addresses or more, has LLVM's stack, and many are inlined.
agrees() {
	local start size
	need llvm-symbolizer-22 llvm-objcopy-22 llvm-size-22
	read -r size start < <(llvm-size-22 -A prog | awk '$1 == ".text" { print $2, $3 }')
	numbers "$start" $((start + (size > 1000 ? size : 1000))) >addresses
	# Without symbols, the outermost name too comes from DWARF.
	llvm-objcopy-22 --strip-all --keep-section='.debug*' -R .dynsym --allow-broken-links prog nameless
	reference nameless <addresses >expected
	symbolize stacks nameless <addresses | diff expected -
	[ "$(awk -v RS= -F '\n' 'NF > 2' expected | wc -l)" -gt 100 ]
}

# unchanged_by COMMAND...: the command turns prog into changed, which has the same stacks.
unchanged_by() {
	need "$1"
	"$@" prog changed
	run -1 cmp -s prog changed
	symbolize stacks prog <addresses >compared
	symbolize stacks changed <addresses | same_as cat compared
}

@test "clang's DWARF 4 and 5 give llvm-symbolizer's inline stacks" {
	need clang++-22
	for version in 4 5; do
		clang++-22 -O2 -gdwarf-$version -fdebug-info-for-profiling "$DATA/object/words.cc" -o prog
		agrees
	done
}

@test "gcc's DWARF 4 and 5 give llvm-symbolizer's inline stacks" {
	need g++
	for version in 4 5; do
		g++ -O2 -gdwarf-$version "$DATA/object/words.cc" -o prog
		agrees
	done
}

@test "32-bit and big-endian programs" {
	for target in i386 powerpc aarch64_be; do
		for version in 4 5; do
			bare clang++-22 --target=$target-linux-gnu -gdwarf-$version -ffunction-sections
			agrees
		done
	done
}

@test "DWARF 2 and 3, 64-bit DWARF, and references between units" {
	for flag in -gdwarf-2 -gdwarf-3 -gdwarf64 -flto; do
		bare clang++-22 -g $flag
		agrees
	done
}

@test "programs that have only line tables" {
	for target in x86_64 powerpc; do
		bare clang++-22 --target=$target-linux-gnu -gline-tables-only
		agrees
	done
}

@test "compressed sections and separate debug files" {
	bare clang++-22 --target=powerpc-linux-gnu -g
	agrees
	unchanged_by llvm-objcopy-22 --compress-debug-sections=zlib
	bare clang++-22 --target=x86_64-linux-gnu -g
	agrees
	unchanged_by llvm-objcopy-22 --compress-debug-sections=zlib
	unchanged_by llvm-objcopy-22 --compress-debug-sections=zstd
	unchanged_by llvm-objcopy-22 --only-keep-debug
	unchanged_by objcopy --compress-debug-sections=zlib-gnu
}

@test "the build id and the code segment, with or without section headers" {
	need llvm-readelf-22 llvm-objcopy-22
	for target in x86_64 powerpc; do
		bare clang++-22 --target=$target-linux-gnu
		read -r _ offset address _ _ size _ < <(llvm-readelf-22 -l prog | grep 'LOAD.*R E')
		llvm-objcopy-22 --strip-sections prog stripped
		for file in prog stripped; do
			run -0 symbolize headers $file
			equal "${lines[*]}" "id 0123456789abcdef code $((offset)) $((address)) $((size))"
		done
	done
}

@test "counter variables, with their functions and annotations" {
	need clang-22 ld.lld-22 llvm-nm-22 llvm-size-22
	printf '\nint f(int x) { return x ? 3 : x; }\n' >f.c
	for version in 4 5; do
		clang-22 -gdwarf-$version -fprofile-generate -mllvm -profile-correlate=debug-info -c f.c
		ld.lld-22 -e f --unresolved-symbols=ignore-all f.o -o prog
		counters=$(llvm-size-22 -A prog | awk '$1 == "__llvm_prf_cnts" { printf "%016x", $3 }')
		code=$(llvm-nm-22 prog | awk '$3 == "f" { print $1 }')
		run -0 symbolize counters prog
		equal "${lines[0]}" "$counters $code f $PWD/f.c 2"
		equal "${lines[1]}" $'\tFunction Name: f'
		contains "${lines[3]}" 'Num Counters: '
	done
}

@test "Mach-O and COFF are refused by name" {
	printf '\317\372\355\376....' >macho
	run -1 symbolize headers macho
	contains "$output" 'found a Mach-O file'
	printf 'MZ......' >coff
	run -1 symbolize headers coff
	contains "$output" 'found a COFF file'
}

@test "object files and stripped files are refused by name" {
	need llvm-objcopy-22
	bare clang++-22 -g
	run -1 symbolize counters one.o
	contains "$output" 'found a relocatable object file'
	llvm-objcopy-22 --strip-debug prog
	run -1 symbolize counters prog
	contains "$output" 'prog: no debug information'
}

@test "damage is reported with its place" {
	need llvm-objcopy-22
	bare clang++-22 --target=x86_64-linux-gnu -gdwarf-5
	head -c 2000 prog >short
	run -1 symbolize headers short
	contains "$output" 'section headers at offset 0: cut short'
	llvm-objcopy-22 --dump-section .debug_info=info prog
	poke info 4 '\011'
	llvm-objcopy-22 --update-section .debug_info=info prog
	run -1 symbolize counters prog
	contains "$output" '.debug_info at offset 12: expected DWARF version 2 to 5, found 9'
}
