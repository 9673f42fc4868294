#!/usr/bin/env bats
# The exclusions that need a function's extent, a line's count, a branch's kind or a line's text.

load ../lib/common

setup_file() {
	command -v g++ >/dev/null && command -v clang++-22 >/dev/null || return 0
	cd "$BATS_FILE_TMPDIR" || return
	cat >a.cc <<-'END'
		int same_line(int n) { // GCOVR_EXCL_FUNCTION
		  auto inner = [](int m) {
		    return m;
		  };
		  return inner(n);
		}
		int next_line(int n) // GCOVR_EXCL_FUNCTION
		{
		  return n;
		}
		template <class T> T unused(T n) { // GCOVR_EXCL_FUNCTION
		  return n;
		}
		int main(int n, char **)
		{
		  if (n > 5)
		    return 5; // LCOV_UNREACHABLE_LINE
		  // LCOV_UNREACHABLE_START
		  if (n > 4)
		    return 4;
		  // LCOV_UNREACHABLE_STOP
		  return 0;
		}
	END
	mkdir gcc clang
	g++ --coverage a.cc -o gcc/a && gcc/a
	clang++-22 -fprofile-instr-generate -fcoverage-mapping a.cc -o clang/a
	LLVM_PROFILE_FILE=clang/a.profraw clang/a
}

# kept COV-OPTIONS GREP-OPTION...: the numbers of the lines that are left.
kept() {
	# shellcheck disable=SC2086
	(cd "$BATS_FILE_TMPDIR" && prof-cov $1) | sort -r | prof-grep "${@:2}" 2>warnings |
		prof-fmt -t lcov | sed -n 's/^DA:\([0-9]*\),.*/\1/p' | tr '\n' ' '
}

@test "a marked function goes but its lambda stays, and so does an unreachable line that ran" {
	need g++ clang++-22
	equal "$(kept '-p gcc' --exclusions)" "2 3 14 16 19 22 "
	lacks "$(<warnings)" GCOVR_EXCL_FUNCTION
	contains "$(<warnings)" "line 19: it is marked as unreachable, but it ran"
	equal "$(kept '-p clang' --exclusions)" "2 3 4 15 16 19 22 23 "
	equal "$(kept '-p clang --functions' --exclusions)" "2 3 4 15 16 19 22 23 "
}

@test "a pattern drops lines by their text, but no function with its opening brace" {
	need g++ clang++-22
	for options in '-p clang' '-p clang --functions'; do
		equal "$(kept "$options" --exclude-lines '^ *[{}];? *$' --exclude-lines return)" "1 2 8 15 16 19 "
	done
}

@test "patterns see a line without its CR, and may drop only its branches" {
	printf 'assert(a);\r\n}\r\nif (b)\r\n' >a.c
	records 'a.c line 1 1 1.0:1,1.1:0' 'a.c line 2 1 -' 'a.c line 3 1 1.0:1,1.1:0' |
		prof-grep --exclude-lines '^}$' --exclude-branches assert |
		is_records 'a.c line 1 1 -' 'a.c line 3 1 1.0:1,1.1:0'
	run -2 prof-grep --exclude-lines '(' a.c
	contains "$output" "--exclude-lines: bad pattern '('"
}

@test "the branches of exceptions go by marker, or all at once" {
	printf '%s\n' 'f(); // LCOV_EXCL_EXCEPTION_BR_LINE' '// LCOV_EXCL_EXCEPTION_BR_START' 'f();' \
		'// LCOV_EXCL_EXCEPTION_BR_STOP' 'f();' >a.cc
	for line in 1 3 5; do
		records "a.cc line $line 1 0.0:0,0.1:1,0.2:1,0.3:0 throw:0.3"
	done >cov
	prof-grep --exclusions cov | grep -v ^- |
		is_records 'a.cc line '{1,3}' 1 0.0:0,0.1:1' 'a.cc line 5 1 0.0:0,0.1:1,0.2:1,0.3:0 throw:0.3'
	prof-fmt -t lcov cov | prof-grep --exclude-throw-branches | prof-fmt -t lcov | grep -x BRF:9
}

@test "conditions go with their line's branches, and a patch knows that there were some" {
	need clang-22
	printf '%s\n' 'int main(int n, char **v) {' 'if (n > 1 && v[1]) return 1; // LCOV_EXCL_BR_LINE' \
		'if (n > 2 && v[2]) return 2;' 'return 0;' '}' >a.c
	printf '%s\n' '--- a.c' '+++ a.c' '@@ -3,0 +4 @@' '+return 0;' >a.diff
	clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc a.c -o a && ./a
	for option in -j1 --functions; do
		prof-cov $option -p . | prof-grep --root . -o cov
		run -3 prof-fmt --fail-under-conditions 50 cov
		contains "$output" "of conditions are covered (0 of 2)"
		prof-grep --diff a.diff cov | prof-fmt --fail-under-conditions 50
	done
}

@test "a function whose end is unknown stays, and an open range is an error" {
	echo 'int f() { // GCOVR_EXCL_FUNCTION' >a.c
	records 'a.c line 1 1 - fn:1:f' >cov
	run -1 prof-grep --exclusions cov
	contains "$output" "put GCOVR_EXCL_START and GCOVR_EXCL_STOP around it"
	printf '%s\n' 'int f() { // GCOVR_EXCL_FUNCTION' '#if A' 'if (a) {' '#else' 'if (b) {' '#endif' '}' '}' '}' >a.c
	run -1 prof-grep --exclusions cov
	contains "$output" "line 1: neither the coverage nor the braces show where this function ends"
	printf 'int f() { // GCOVR_EXCL_FUNCTION\n\nreturn \047\134' >a.c # cut inside a literal
	run -1 prof-grep --exclusions cov
	contains "$output" "line 1: neither the coverage nor the braces show where this function ends"
	printf '%s\n' 'int f() {' 'if (a) { // GCOVR_EXCL_FUNCTION' '}' '}' >a.c
	run -0 prof-grep --exclusions cov
	contains "$output" "line 2: GCOVR_EXCL_FUNCTION is on no function's heading"
	contains "$output" "fn:1:f"
	for marker in LCOV_UNREACHABLE_START LCOV_EXCL_EXCEPTION_BR_START; do
		echo "// $marker" >a.c
		run -1 prof-grep --exclusions cov
		contains "$output" "$marker is never closed"
	done
}

@test "an exception's marker drops the call's own return, also after a switch with three ways" {
	echo 'switch_then_call(); // LCOV_EXCL_EXCEPTION_BR_LINE' >a.cc
	records 'a.cc line 1 9 0.0:1,0.1:2,0.2:3,0.3:4,0.4:5,0.5:6,0.6:7 throw:0.4' |
		prof-grep --exclusions | grep ^a.cc | is_records 'a.cc line 1 9 0.0:1,0.1:2,0.2:3,0.5:6,0.6:7'
}

@test "a class of Perl's that would be taken for a letter is refused" {
	printf '%s\n' 'odd();' 'x = 1;' 'puts("\d");' >a.c
	records 'a.c line 1 1 -' 'a.c line 2 1 -' 'a.c line 3 1 -' >cov
	for pattern in '\d+' '^[\s}]*$' '[[:alpha:]\w]'; do
		run -2 prof-grep --exclude-lines "$pattern" cov
		contains "$output" "is not POSIX"
	done
	prof-grep --exclude-lines '\\d' --exclude-lines '[[:digit:]]\s*;' cov | grep ^a.c | is_records 'a.c line 1 1 -'
}

@test "a source that is there but cannot be read is not said to be deleted" {
	printf 'a;\rb;\r' >a.c
	records 'a.c line 1 1 -' >cov
	run -1 prof-grep --root . cov
	contains "$output" "found CR alone, so its exclusion markers are unknown; mend that"
}

@test "a marked function goes whatever its heading holds, also if the coverage lacks its end" {
	need g++ clang++-22
	cat >b.cc <<-'END'
		struct P { int x, y; };
		int braces(P p = {1, 2}, // GCOVR_EXCL_FUNCTION; and } in a comment
		           const char *s = "{;")
		{
		  return p.x + (*s == '}') + R"x(")})x"[0] + 1'000;
		}
		struct Q {
		  int x, y;
		  Q() // GCOVR_EXCL_FUNCTION
		    : x{braces()},
		      y{2}
		  {
		    x++; /* } */
		  }
		};
		__attribute__((always_inline)) inline int inlined(int n) // GCOVR_EXCL_FUNCTION
		{
		  return n + 1;
		}
		int guarded(int (*f)() = [] { return 1; }) // GCOVR_EXCL_FUNCTION
		try {
		  return f();
		} catch (...) {
		  return 0;
		}
		int main() { return !inlined(Q().x + guarded()); }
	END
	g++ --coverage b.cc -o gcc && ./gcc && prof-cov -p . -o gcc.prof
	clang++-22 -fprofile-instr-generate -fcoverage-mapping b.cc -o clang
	LLVM_PROFILE_FILE=b.profraw ./clang && prof-cov -p b.profraw clang -o clang.prof
	for name in gcc clang; do
		prof-fmt -t lcov $name.prof | prof-parse -o $name-without-ends.prof
	done
	for file in *.prof; do
		equal "$(prof-grep --exclusions "$file" 2>&1 | awk '/^prof-grep/ || $2 == "line" { print $3 }' | xargs)" 26
	done
}
