#!/usr/bin/env bats
# Compilers and llvm-cov do with our profile exactly what they do with llvm-profdata's.
load ../lib/common
load ../lib/instr

SOURCE=$DATA/demo/tally.c
CLANG_23=(clang-23 --target=x86_64-linux-gnu --no-default-config)
STRICT=(-Werror=profile-instr-out-of-date -Werror=profile-instr-unprofiled -Werror=backend-plugin)

# train COMPILER ARGUMENT...: builds ./program and runs it three times, into runs/.
train() {
	"$@" -o program
	rm -rf runs
	for seed in 1 2 3; do
		LLVM_PROFILE_FILE=runs/$seed.profraw ./program $seed >/dev/null
	done
}

# merge_both RELEASE [EARLIER]: writes ours.profdata and theirs.profdata, and if EARLIER is given,
# adds what they held.
merge_both() {
	prof-parse runs ${2:+ours.profdata} | prof-merge | prof-fmt -t indexed -o ours.profdata
	"llvm-profdata-$1" merge runs ${2:+theirs.profdata} -o theirs.profdata
}

# same_object COMPILER ARGUMENT...: the arguments name used.profdata.
same_object() {
	for side in ours theirs; do
		cp $side.profdata used.profdata
		"$@" -o object
		mv object $side.o
	done
	cmp ours.o theirs.o
}

# guides RELEASE GENERATE-OPTION
guides() {
	need "clang-$1" "llvm-profdata-$1"
	train "clang-$1" -O2 "$2" "$SOURCE"
	merge_both "$1"
	same_object "clang-$1" -O2 "${STRICT[@]}" -fprofile-instr-use=used.profdata -c "$SOURCE"
	"clang-$1" -O2 -c "$SOURCE" -o plain.o
	run -1 cmp -s ours.o plain.o
}

front_end() {
	guides "$1" -fprofile-instr-generate
	contents runs | grep -q '^classify	fe	h[^	]\{16\}	15000	15000,'
}

ir() {
	guides "$1" -fprofile-generate
	contents ours.profdata | grep -q 'icall:0:13534:count_vowels.*memop:0:13102:5'
}

@test "clang 14, front end" { front_end 14; }
@test "clang 16, front end" { front_end 16; }
@test "clang 19, front end" { front_end 19; }
@test "clang 22, front end" { front_end 22; }
@test "clang 14, IR" { ir 14; }
@test "clang 16, IR" { ir 16; }
@test "clang 19, IR" { ir 19; }
@test "clang 22, IR" { ir 22; }

@test "the second, context-sensitive round" {
	ir 22
	train clang-22 -O2 -fprofile-use=ours.profdata -fcs-profile-generate "$SOURCE"
	merge_both 22 earlier
	equal "$(contents ours.profdata | functions | cut -f 2 | sort -u | xargs)" "cs ir"
	same_object clang-22 -O2 "${STRICT[@]}" -fprofile-use=used.profdata -c "$SOURCE"
}

@test "llvm-cov, with MC/DC" {
	need clang-{19,22} llvm-{cov,profdata}-{19,22}
	for release in 19 22; do
		train clang-$release -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc "$SOURCE"
		merge_both $release
		for side in ours theirs; do
			llvm-cov-$release show --show-mcdc --show-branches=count program \
				-instr-profile=$side.profdata >$side.txt 2>&1
		done
		cmp ours.txt theirs.txt
		contains "$(cat ours.txt)" "MC/DC Coverage for Decision: 100.00%"
	done
}

# counts_taken PROFILE COMPILER...: prints the counts and call targets that the compiler took.
counts_taken() {
	"${@:2}" -O1 "${STRICT[@]}" -mllvm -pgo-warn-missing-function -fprofile-instr-use="$1" \
		-S -emit-llvm -o - "$SOURCE" | grep -E 'branch_weights|function_entry_count|"VP"'
}

@test "clang 23 takes the same counts from indexed 14 as from 13" {
	need clang-23
	for mode in -fprofile-generate "-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc"; do
		# shellcheck disable=SC2086
		train "${CLANG_23[@]}" -O1 $mode "$SOURCE"
		prof-parse runs | prof-fmt -t indexed -o 13.profdata
		prof-parse runs | prof-fmt -t indexed --llvm 23 -o 14.profdata
		equal "$(version_of 13.profdata) $(version_of 14.profdata)" "13 14"
		counts_taken 13.profdata "${CLANG_23[@]}" >want
		counts_taken 14.profdata "${CLANG_23[@]}" | diff want -
		grep -q 'function_entry_count", i64 3}' want
	done
	contents 14.profdata | grep bitmap: >got
	contents runs | grep bitmap: | diff got -
}

# One byte is stored alike in versions 13 and 14, so this takes a longer bitmap.
@test "clang 23 finds the functions of indexed 14 past a packed bitmap" {
	need clang-23
	cat >decide.c <<-'END'
		int f(int n) {
			if ((n & 1 || n & 2) && (n & 4 || n & 8) && (n & 16 || n & 32)) return 1;
			return (n & 1 && n & 2) || (n & 4 && n & 8) || (n & 16 && n & 32);
		}
		int main(void) { for (int n = 0; n < 64; n++) f(n); }
	END
	train "${CLANG_23[@]}" -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc decide.c
	prof-llvm --llvm 23 merge runs -o 14.profdata
	contents 14.profdata | grep 'bitmap:[0-9a-f]\{8\}'
	"${CLANG_23[@]}" "${STRICT[@]}" -fprofile-instr-use=14.profdata -S -emit-llvm decide.c
	contains "$(cat decide.ll)" 'function_entry_count", i64 192}'
}

@test "a clang finds every function in another's profile, if that is written for it" {
	need clang-{16,19,22}
	for row in 22:16:-fprofile-generate 16:22:-fprofile-generate 19:22:-fprofile-instr-generate; do
		IFS=: read -r maker user mode <<<"$row"
		train "clang-$maker" -O1 "$mode" "$SOURCE"
		prof-llvm --llvm "$user" merge runs -o theirs.profdata
		train "clang-$user" -O1 "$mode" "$SOURCE"
		prof-llvm --llvm "$user" merge runs -o own.profdata
		counts_taken own.profdata "clang-$user" >want
		counts_taken theirs.profdata "clang-$user" | diff want -
	done
}

@test "rustc" {
	need rustc
	release=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
	train rustc -O -Ccodegen-units=1 -Cprofile-generate "$DATA/instr/tally.rs"
	# The raw version has been 10 since LLVM 19, whose indexed files every later release reads.
	[ "$release" -lt 20 ] || [ "$release" -gt 21 ] || release=19
	need "llvm-profdata-$release"
	merge_both "$release"
	same_object rustc -O -Cprofile-use=used.profdata -Cllvm-args=-pgo-warn-missing-function \
		-Ccodegen-units=1 --emit=obj "$DATA/instr/tally.rs" 2>warnings
	equal "$(cat warnings)" ""
}
