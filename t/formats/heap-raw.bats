#!/usr/bin/env bats
# Raw heap profiles, and the finding of their binaries.

load ../lib/common

M=$DATA/heap
PROG=$M/heap22-prog.elf

# The contexts of one run of heap.cpp with the arguments 6 32: stack, bytes, allocations.
FIRST_RUN=(
	'^3.9:_Z5chaini,^2.23:_Z5chaini,^2.23:_Z5chaini,^9.17:main 16 1'
	'^3.9:_Z5chaini,^2.23:_Z5chaini,^9.17:main 16 1'
	'^3.9:_Z5chaini,^9.17:main 16 1'
	'~0.73:_ZL4grabi,^0.42:_Z6bufferi,^0.40:_Z7archivei,^5.15:main 512 1'
	'~0.73:_ZL4grabi,^0.42:_Z6bufferi,^2.21:_Z7scratchi,^8.10:main 240 6'
)

contexts() {
	prof-merge | awk -v OFS='\t' '$2 == "mem" { split($5, n, ","); print $3, $4, n[1] }'
}

# Prints the allocations and the bytes of a stream.
totals() {
	awk '$2 == "mem" { split($5, n, ","); split($NF, t, ":"); a += n[1] * t[2]; b += $4 }
	     END { print a, b }'
}

@test "versions 2, 4 and 5, position-independent or not, give the same contexts" {
	for run in heap16 heap19 heap22 pie22 hist22; do
		prof-parse --binary "$M/$run-prog.elf" "$M/$run-1.memprofraw" | contexts |
			is_records "${FIRST_RUN[@]}"
	done
}

@test "a context is one line, and sort finds the big allocators" {
	run -0 bash -c "prof-parse --binary '$PROG' '$M/heap22-2.memprofraw' | sort -k4,4nr"
	contains "${lines[0]}" "$(records '_ZL4grabi mem ~0.73:_ZL4grabi,^0.42:_Z6bufferi,^2.21:')"
	contains "${lines[0]}" "$(records ' 8936 43,8936,0,8600000,')"
	contains "${lines[1]}" "$(records ' 3200 1,3200,1100,0,')"
}

@test "a histogram follows the block's 27 numbers" {
	prof-parse --binary "$M/hist22-prog.elf" "$M/hist22-1.memprofraw" >stream
	equal "$(awk '$4 == 240 { print $5 }' stream | cut -d, -f26-)" 6,0,246,96,48,48,32,16
	run -0 prof-fmt -t indexed -o out stream
	contains "$output" 'cannot hold access histograms'
}

@test "dumps of one process are merged, and those of several are kept apart" {
	cat "$M/hist22-1.memprofraw" "$M/hist22-1.memprofraw" >twice
	prof-parse --binary "$M/hist22-prog.elf" twice >stream
	equal "$(awk '$4 == 480 { print $5 }' stream | cut -d, -f1,8,9,28-)" \
		12,32,48,492,192,96,96,64,32
	cat "$M"/{heap22-1,pie22-1,heap22-2}.memprofraw |
		prof-parse --binary "$PROG" --binary "$M/pie22-prog.elf" >stream
	equal "$(totals <stream)" '68 13800'
}

@test "a block that is allocated before the last one was freed counts as an overlap" {
	cat "$M/heap22-2.memprofraw" "$M/heap22-2.memprofraw" | prof-parse --binary "$PROG" >stream
	# The block of 3200 bytes lives for 1100 ms. The overlaps are a block's 17th number.
	equal "$(awk '$4 == 6400 { print $5 }' stream | cut -d, -f 17)" 1
}

@test "allocations add up across raw files, and when an indexed file is merged again" {
	prof-llvm merge -j 1 --profiled-binary="$PROG" "$M"/heap22-[12].memprofraw -o both
	equal "$(prof-parse both | totals)" '58 13000'
	prof-llvm merge both both -o again
	equal "$(prof-parse again | totals)" '116 26000'
}

@test "each file finds its own binary" {
	prof-parse --binary "$M/pie22-prog.elf" --binary "$M/heap19-prog.elf" --binary "$PROG" \
		"$M"/{heap22,heap19,pie22}-1.memprofraw >stream
	equal "$(totals <stream)" '30 2400'
	prof-llvm merge --profiled-binary="$M/pie22-prog.elf" --profiled-binary="$M/heap19-prog.elf" \
		--profiled-binary="$PROG" "$M"/{heap22,heap19,pie22}-1.memprofraw -o all
	equal "$(prof-parse all | totals | cut -d ' ' -f 2)" 2400
}

@test "a stripped binary, or none, is made up for by a directory of debug files" {
	need objcopy
	mkdir -p debug/.build-id/e6
	objcopy --only-keep-debug "$PROG" \
		debug/.build-id/e6/49bb7c0d1348d57f21984fef085fee24f3780e.debug
	objcopy --strip-all "$PROG" stripped
	run -1 prof-parse --binary stripped "$M/heap22-1.memprofraw"
	contains "$output" 'stripped: no debug information'
	prof-parse --binary stripped --debug-file-directory debug "$M/heap22-1.memprofraw" |
		contexts | is_records "${FIRST_RUN[@]}"
	prof-parse --debug-file-directory none --debug-file-directory debug \
		"$M/heap22-1.memprofraw" | contexts | is_records "${FIRST_RUN[@]}"
}

@test "a wrong binary is an error with both ids, and a missing one says so" {
	run -1 prof-parse --binary "$M/heap19-prog.elf" "$M/heap22-1.memprofraw"
	contains "$output" 'wrong binary: the profile has build id e649bb7c0d1348d57f21984fef085fee24'
	contains "$output" 'heap19-prog.elf has a2c4b1a879e16970351420c0af67cabb9962ff37'
	run -1 prof-parse "$M/heap22-1.memprofraw"
	contains "$output" 'needs its binary'
	run -1 prof-parse --binary absent "$M/heap22-1.memprofraw"
	contains "$output" 'absent: No such file or directory'
	run -1 prof-parse --binary "$PROG" --binary "$M/heap16-prog.elf" "$M/heap16-1.memprofraw"
	contains "$output" 'the profile has no build id'
	run -1 prof-parse "$PROG"
	contains "$output" 'expected a profile, found a program'
}

@test "damage is reported with its place" {
	run -1 prof-parse "$M/heap14-1.memprofraw"
	contains "$output" 'unsupported version: expected 2 to 5, found 1'
	head -c 1900 "$M/heap22-1.memprofraw" >short
	run -1 prof-parse --binary "$PROG" short
	contains "$output" 'at offset 1640: cut short'
	cat "$M/heap22-1.memprofraw" >bad
	poke bad 576 '\x63'
	run -1 prof-parse --binary "$PROG" bad
	contains "$output" 'blocks at offset 584: expected the id of a stack, found 99'
}

@test "show prints what llvm-profdata prints of a program with deep inlining" {
	need clang++-22 llvm-profdata-22
	cat >prog.cpp <<-'END'
		#include <map>
		#include <string>
		#include <vector>
		int main() {
			std::map<std::string, std::vector<int>> m;
			for (int i = 0; i < 99; i++)
				m[std::string(20 + i % 7, 'a')].push_back(i);
			return m.size() != 7;
		}
	END
	clang++-22 -O2 -g -fno-omit-frame-pointer -fmemory-profile \
		-Wl,--build-id,-z,noseparate-code prog.cpp -o prog
	MEMPROF_OPTIONS=log_path=run ./prog
	cat run.* run.* >twice
	for raw in run.* twice; do
		llvm-profdata-22 show --memory --profiled-binary=prog "$raw" >theirs
		prof-llvm show --memory --profiled-binary=prog "$raw" | cmp - theirs
	done
}

@test "a library's frames count when it is named" {
	need clang-22
	echo 'void *malloc(unsigned long); void *get(void) { return malloc(77); }' >lib.c
	echo 'void *get(void); int main(void) { return !get(); }' >prog.c
	clang-22 -g -shared -fPIC -Wl,--build-id lib.c -o libget.so
	clang-22 -g -fmemory-profile -Wl,--build-id prog.c "$PWD/libget.so" -o prog
	MEMPROF_OPTIONS=log_path=run ./prog
	equal "$(prof-parse --binary prog run.* | awk '$4 == 77 { print $1 }')" main
	equal "$(prof-parse --binary prog --binary libget.so run.* |
		awk '$4 == 77 { print $3 }')" '^0.55:get,^0.43:main'
}
