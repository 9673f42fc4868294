#!/usr/bin/env bats
# Raw profiles that hold only counters.

load ../lib/common

BY_DEBUG_INFO=(-g -fprofile-generate -mllvm -disable-vp -mllvm -profile-correlate=debug-info)
BY_SECTIONS=(-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc
	-mllvm -profile-correlate=binary)

# build NAME FLAG...: makes the program NAME, and runs it for NAME-1.profraw and NAME-2.profraw.
build() {
	local name=$1
	shift
	need clang-22
	cat >prog.c <<-'END'
		static int odd(int n) { return n > 0 && n % 2; }
		int main(int argc, char **argv) {
			int sum = 0;
			for (int i = 0; i < 10 * argc; i++)
				sum += odd(i);
			return !sum;
		}
	END
	clang-22 -Wl,--build-id "$@" prog.c -o "$name"
	LLVM_PROFILE_FILE=$name-1.profraw "./$name"
	LLVM_PROFILE_FILE=$name-2.profraw "./$name" x
}

counts() {
	prof-parse "$@" | prof-merge | awk '/^[^-#]/'
}

id_of() {
	symbolize headers "$1" | awk '$1 == "id" { print $2 }'
}

@test "debug info stands in for the records, and the runs are folded" {
	build plain -fprofile-generate -mllvm -disable-vp
	build prog "${BY_DEBUG_INFO[@]}"
	counts plain-?.profraw >want
	equal "$(cut -f1,4 want | xargs)" 'main 30 prog.c;odd 30'
	counts --binary prog prog-?.profraw | cmp - want
	equal "$(prof-parse --binary prog prog-?.profraw | grep -c '^main')" 1
	prof-llvm merge --debug-info=prog prog-?.profraw -o out
	counts out | cmp - want
}

@test "so do sections of the binary, bitmaps included" {
	build plain -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc
	build prog "${BY_SECTIONS[@]}"
	counts plain-?.profraw >want
	grep -q bitmap: want
	prof-llvm merge --binary-file=prog prog-?.profraw -o out
	counts out | cmp - want
}

@test "one merge covers several programs" {
	build one "${BY_DEBUG_INFO[@]}"
	build two "${BY_DEBUG_INFO[@]}" -Dodd=other
	equal "$(counts -j 2 --binary two --binary one ./*.profraw | cut -f1,4 | xargs)" \
		'main 60 prog.c;odd 30 prog.c;other 30'
	run -1 prof-parse --binary two one-1.profraw
	contains "$output" "wrong binary: the profile has build id $(id_of one), but two has $(id_of two)"
	run -1 prof-llvm merge one-1.profraw -o out
	contains "$output" 'needs its binary'
	[ ! -e out ]
}

@test "a directory of debug files is searched by build id" {
	need objcopy
	build prog "${BY_DEBUG_INFO[@]}"
	id=$(id_of prog)
	mkdir -p "debug/.build-id/${id:0:2}"
	objcopy --only-keep-debug prog "debug/.build-id/${id:0:2}/${id:2}.debug"
	prof-llvm merge --correlate=debug-info --debug-file-directory=debug prog-?.profraw -o out
	equal "$(counts out | cut -f1,4 | xargs)" 'main 30 prog.c;odd 30'
}

@test "without build ids, a sole binary is trusted if its counters fit" {
	build prog "${BY_SECTIONS[@]}" -Wl,--build-id=none
	build other "${BY_DEBUG_INFO[@]}" -Wl,--build-id=none
	equal "$(counts --binary prog prog-1.profraw | cut -f1,4 | xargs)" 'main 10 prog.c:odd 10'
	run -1 prof-parse --binary other prog-1.profraw
	contains "$output" 'bytes of counters, but other has'
}

@test "show --debug-info lists what the program describes" {
	build prog "${BY_DEBUG_INFO[@]}"
	run -0 prof-llvm show --debug-info=prog --show-prof-sym-list --detailed-summary
	equal "${lines[*]}" 'main prog.c;odd Counters section size: 0x20 bytes Found 2 functions'
	need llvm-profdata-22
	llvm-profdata-22 show --debug-info=prog --show-format=yaml >theirs
	prof-llvm show --debug-info=prog --show-format=yaml | cmp - theirs
	run -1 prof-llvm show --debug-info="$DATA/heap/heap22-prog.elf"
	contains "$output" 'it was not built for profiling'
}

@test "debuginfod is refused by name" {
	run -1 prof-llvm merge --debuginfod --correlate=binary any.profraw -o out
	contains "$output" '--debuginfod is not supported'
}

@test "debug info describes front-end counters too, in every form of address" {
	build plain -fprofile-instr-generate
	counts plain-?.profraw >want
	for form in Default Form; do
		build prog -g -fprofile-instr-generate -mllvm -profile-correlate=debug-info \
			-mllvm -minimize-addr-in-v5=$form
		counts --binary prog prog-?.profraw | cmp - want
	done
}

@test "clang 23's debug info describes MC/DC bitmaps" {
	need clang-23
	local flags=(--target=x86_64-linux-gnu --no-default-config -fprofile-instr-generate
		-fcoverage-mapping -fcoverage-mcdc)
	echo 'int main(int c, char **v) { return c > 1 && v[1][0]; }' >prog.c
	clang-23 "${flags[@]}" prog.c -o plain
	clang-23 "${flags[@]}" -g -mllvm -profile-correlate=debug-info prog.c -o prog
	LLVM_PROFILE_FILE=plain.profraw ./plain
	LLVM_PROFILE_FILE=prog.profraw ./prog
	counts plain.profraw >want
	contains "$(cat want)" bitmap:
	counts --binary prog prog.profraw | cmp - want
}

@test "prof-llvm keeps every --debug-info and --binary-file" {
	build one "${BY_DEBUG_INFO[@]}"
	build two "${BY_DEBUG_INFO[@]}" -Dodd=other
	prof-llvm merge --debug-info=one --debug-info=two ./*.profraw -o out
	equal "$(counts out | cut -f1,4 | xargs)" 'main 60 prog.c;odd 30 prog.c;other 30'
	build one "${BY_SECTIONS[@]}"
	build two "${BY_SECTIONS[@]}" -Dodd=other
	prof-llvm merge --binary-file=one --binary-file=two ./*.profraw -o out
	equal "$(counts out | cut -f1,4 | xargs)" 'main 60 prog.c:odd 30 prog.c:other 30'
}
