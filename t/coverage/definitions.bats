#!/usr/bin/env bats
# A function of the source counts once, however often it was compiled.
# shellcheck disable=SC2016 # clang has a dollar sign in the names of lambdas

load ../lib/common

MAPS=(-fprofile-instr-generate -fcoverage-mapping)

# called FILE...: the covered and the total functions of the sum of some coverage.
called() {
	prof-merge "$@" | prof-fmt -t lcov |
		awk -F: '$1 == "FNH" { hit += $2 } $1 == "FNF" { all += $2 } END { print hit "/" all }'
}

# on_one_line SYMBOL...: how many functions a tracefile has, if these all start on one line.
on_one_line() {
	{ echo SF:a && printf 'FN:1,%s\n' "$@" && printf '%s\n' DA:1,0 end_of_record; } >line.info
	called line.info | cut -d / -f 2
}

# Of its seven functions, one lambda and one method never run.
write_source() {
	cat >a.cc <<-'EOF'
		template <class T> static T same(T x)
		{
			return x;
		}
		struct Base { virtual ~Base() {} };
		struct Pair { int first() { return 0; } int second() { return 1; } };
		int main(int argc, char **)
		{
			auto a = [](auto x) { return x; }; auto b = [](int x) { return x + 1; };
			Base base;
			if (argc > 5)
				return same(1.0) + a(1.0) + b(1) + Pair().second();
			return same(0) + a(0) + Pair().first();
		}
	EOF
}

cover_with_gcc() {
	g++-12 --coverage -c a.cc && g++-12 --coverage a.o -o g && ./g
	prof-parse a.gcda | prof-cov a.gcno -o gcc.prof
}

cover_with_clang() {
	clang++-22 "${MAPS[@]}" a.cc -o c && LLVM_PROFILE_FILE=c.profraw ./c
	prof-cov -p c.profraw c -o clang.prof
}

@test "GCC's instantiations and destructors count once, and are still listed" {
	need g++-12
	write_source && cover_with_gcc
	equal "$(called gcc.prof)" 5/7
	prof-fmt -t lcov gcc.prof -o gcc.info
	equal "$(grep -c ^FN: gcc.info)" 10
	equal "$(called gcc.info)" 5/7
}

@test "clang's functions are counted as llvm-cov counts them" {
	need clang++-22 llvm-cov-22 llvm-profdata-22
	write_source && cover_with_clang
	llvm-profdata-22 merge c.profraw -o c.profdata
	llvm-cov-22 export -format=lcov -instr-profile c.profdata c >llvm.info
	equal "$(grep '^FN[FH]' llvm.info | xargs)" 'FNF:7 FNH:5'
	prof-cov --functions -p c.profraw c -o functions.prof
	for input in clang.prof functions.prof llvm.info; do
		equal "$(called "$input")" 5/7
	done
	equal "$(called clang.prof functions.prof llvm.info)" 5/7
}

@test "GCC and clang have the same functions, on other lines and under other names" {
	need g++-12 clang++-22
	write_source && cover_with_gcc && cover_with_clang
	equal "$(called gcc.prof clang.prof)" 5/7
	equal "$(cat clang.prof gcc.prof | prof-fmt -t lcov | grep ,main | xargs)" 'FN:7,main FNDA:2,main'
}

@test "the functions that one use of a macro makes stay apart, and are the same for clang" {
	need gcc-12 clang-22
	printf '%s\n' '#define BOTH(n) int get_##n(void) { return 0; } int set_##n(void) { return 1; }' \
		'BOTH(x)' 'int main(void) { return get_x(); }' >a.c
	gcc-12 --coverage -c a.c && gcc-12 --coverage a.o -o a && ./a
	prof-parse a.gcda | prof-cov a.gcno -o gcc.prof
	equal "$(called gcc.prof)" 2/3
	clang-22 "${MAPS[@]}" a.c -o c && LLVM_PROFILE_FILE=c.profraw ./c
	prof-cov -p c.profraw c -o clang.prof
	equal "$(called gcc.prof clang.prof)" 2/3
}

@test "a static inline function counts once, and as run if any copy ran" {
	need clang-22
	echo 'static inline int zero(void) { return 0; }' >a.h
	printf '%s\n' '#include "a.h"' 'int idle(void) { return zero(); }' >b.c
	printf '%s\n' '#include "a.h"' 'int main(void) { return zero(); }' >a.c
	clang-22 "${MAPS[@]}" a.c b.c -o a && LLVM_PROFILE_FILE=a.profraw ./a
	equal "$(prof-cov -p a.profraw a | called)" 2/3
}

@test "a Rust function counts once, in every crate and for every type" {
	need rustc
	printf '%s\n' 'pub fn one() -> i32 { 1 } pub fn two() -> i32 { 2 }' 'pub fn same<T>(x: T) -> T { x }' >lib.rs
	printf '%s\n' '#[test]' 'fn t() { k::same(k::one()); k::same("a"); }' >it.rs
	mkdir bin
	rustc -Cinstrument-coverage --crate-name k --crate-type lib -Cmetadata=a lib.rs
	rustc -Cinstrument-coverage --crate-name k --test -Cmetadata=b lib.rs -o bin/unit
	rustc -Cinstrument-coverage --edition 2021 --test --extern k=libk.rlib it.rs -o bin/it
	for program in bin/*; do LLVM_PROFILE_FILE=runs/%p.profraw "$program"; done
	prof-cov -p runs bin | prof-grep --path lib.rs -o lib.prof
	equal "$(called lib.prof)" 2/3
	equal "$(prof-fmt -t lcov lib.prof | called)" 2/3
}

@test "without columns, the symbols of one line tell instantiations from other functions" {
	equal "$(on_one_line _Z2idIiET_S0_ _Z2idISt6vectorIiSaIiEEET_S3_ _Z2idI5ArrayILi3EEET_S2_)" 1
	equal "$(on_one_line _ZN1VD0Ev _ZN1VD2Ev)" 1
	equal "$(on_one_line a.c:helper 'lib/b.c;helper' helper)" 1
	equal "$(on_one_line _ZN1SIiE3getEv _ZN1SIdE3getEv _ZN1SIiE3setEi)" 2
	equal "$(on_one_line _Z1fi _Z1fd)" 2
	equal "$(on_one_line '_ZZ4mainENK3$_0clIiEEDaT_' '_ZZ4mainENK3$_0clIdEEDaT_' '_ZZ4mainENK3$_1clEi')" 2
	equal "$(on_one_line _ZZ1fIiEvT_ENKUlvE_clEv _ZZ1fIdEvT_ENKUlvE_clEv _ZZ1fIdEvT_ENKUlvE0_clEv)" 2
	equal "$(on_one_line _RINvCs1_1k2idlEB2_ _RINvCs2_1k2idReECs3_2it)" 1
	equal "$(on_one_line _RNCNvCs1_1k3run0B3_ _RNCNvCs2_1k3run0B3_ _RNCNvCs1_1k3runs_0B3_)" 2
	equal "$(on_one_line '(anonymous_1)' '(anonymous_2)' 'A::f' 'B::f')" 4
}

@test "demangled instantiations are one function if they have the same lines" {
	printf '%s\n' SF:a.cc FNL:0,1,3 'FNA:0,0,int id<int>(int)' 'FNA:0,1,char id<char>(char)' DA:1,1 end_of_record >a.info
	equal "$(called a.info)" 1/1
}

@test "a function that prof-grep takes out does not come back by its extent" {
	equal "$(records 'a.c line 1 1 - fn:1:f fn:0:g extent:5:1:f extent:25:1:g' | prof-grep -v --deep -x g | called)" 1/1
}

@test "a symbol that is cut anywhere is still read" {
	for whole in _ZZN1SILi3EE1fIPFvvEEEvT_ENKUlvE0_clEv _RNvXs_Cs1_1kINtB4_1WDNtB4_1Tp1AhEL_FUKCEuKj1_ENtB4_1D4drop; do
		for ((n = 1; n < ${#whole}; n++)); do echo "${whole:0:n}"; done >symbols
		mapfile -t symbols <symbols
		(($(on_one_line other "${symbols[@]}") > 1))
	done
}

@test "tracefiles that start a function at its name and at its brace have one function" {
	printf '%s\n' SF:a.c FN:1,f FNDA:0,f DA:1,0 DA:3,0 end_of_record \
		SF:a.c FN:2,a.c:f FNDA:1,a.c:f DA:2,1 DA:3,1 end_of_record >both.info
	equal "$(called both.info)" 1/1
}

@test "the alternatives of an #ifdef are two functions, unless they share a body" {
	equal "$(records 'a.c line 2 1 - fn:1:f extent:5:9:f' 'a.c line 4 0 - fn:0:f extent:5:9:f' | called)" 1/1
	equal "$(records 'a.c line 2 1 - fn:1:f extent:5:2:f' 'a.c line 4 0 - fn:0:f extent:0.13:4:f' | called)" 1/2
}

@test "a stream without extents adds to one that has them" {
	records 'a.c line 1 1 - fn:1:_Z2idIiET_S0_ fn:0:g' >old.prof
	records 'a.c line 1 0 - fn:0:_Z2idIdET_S0_ fn:0:g extent:0.9:1:_Z2idIdET_S0_ extent:0.40:1:g' >new.prof
	equal "$(called old.prof new.prof)" 1/2
}

@test "an extent that instantiations share does not spread to their neighbours in a sum" {
	records 'a.c line 1 1 - fn:1:a1 fn:0:a2 extents:0.40:1' >one.prof
	records 'a.c line 1 1 - fn:1:a1 fn:0:b extent:0.40:1:a1 extent:0.9:1:b' >both.prof
	records 'a.c line 1 1 - fn:0:b fn:0:c extents:0.9:1' >other.prof
	equal "$(called one.prof)" 1/1
	equal "$(called one.prof both.prof)" 1/2
	equal "$(called one.prof other.prof)" 1/4
}

@test "the versions of a function do not hide each other's lines" {
	records 'f function h0000000000000001 1 1,0 files:a.c map:1.1-7.2,s4.1-6.7' \
		'f function h0000000000000002 2 2,0 files:a.c map:1.1-7.2,s2.1-4.6' | prof-fmt -t lcov >out.info
	equal "$(grep -E '^(DA|FNF)' out.info | xargs)" 'FNF:1 DA:1,3 DA:2,1 DA:3,1 DA:5,2 DA:6,2 DA:7,3'
}
