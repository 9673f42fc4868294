#!/usr/bin/env bats
# The files that prof-fmt -t html and the drop-in's show -format=html write. See also browser.bats.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

# pages DIR: the HTML files in it, on one line.
pages() {
	(cd "$1" && find . -name '*.html' | cut -c 3- | sort | tr '\n' ' ')
}

# Builds and runs a program of two directories, and leaves the words for llvm-cov in $covered.
build_program() {
	need clang++-22 llvm-profdata-22 llvm-cov-22 c++filt
	mkdir -p src/lib
	echo 'template <class T> T twice(T x) { return x + x; }' >src/lib/twice.h
	echo 'inline int half(int x) { return x / 2; }' >src/lib/half.h
	printf '%s\n' '#include "lib/twice.h"' '#include "lib/half.h"' \
		'int main(int n, char **) {' '	return half(twice(n)) - twice(0L) - 1;' '}' >src/main.cc
	clang++-22 -fprofile-instr-generate -fcoverage-mapping src/main.cc -o app
	LLVM_PROFILE_FILE=app.profraw ./app
	llvm-profdata-22 merge app.profraw -o app.profdata
	covered=(show -format=html -instr-profile=app.profdata app)
}

@test "html writes an index and a page for each source, the same every time" {
	mkdir src
	echo 'int a;' | tee src/a.c >src/b.c
	records 'src/a.c line 1 1 -' 'src/b.c line 1 0 -' >stream
	run -0 prof-fmt -t html -o one stream
	equal "$output" ''
	equal "$(pages one)" 'coverage/src/a.c.html coverage/src/b.c.html index.html '
	prof-fmt -t html -o two stream
	diff -r one two
	run -3 prof-fmt -t html --fail-under 51 --title 'A <b> title' -o three stream
	grep -q '<h1>A &lt;b&gt; title</h1>' three/index.html
}

@test "no path leads out of the directory, and no two sources share a page" {
	mkdir -p deep/er
	cd deep/er
	long=$(numbers 1 300 x | tr -d '\n')
	for path in ../../up.c up.c /up.c "$BATS_TEST_TMPDIR/absolute.c" a a.html/b .. "$long" n%00l %FF; do
		records "$path line 1 1 -"
	done | prof-fmt -t html -o out 2>/dev/null
	equal "$(find "$BATS_TEST_TMPDIR" -type f | grep -v /deep/er/out/)" ''
	equal "$(find out -name '*.html' | count_lines)" 11
}

@test "a link in the directory is not written through" {
	mkdir -p out/coverage elsewhere
	ln -s ../../elsewhere out/coverage/src
	echo precious >victim
	ln -s ../victim out/index.html
	records 'src/a.c line 1 1 -' >stream
	run -1 prof-fmt -t html -o out stream
	contains "$output" 'symbolic link'
	equal "$(ls elsewhere)" ''
	rm out/coverage/src
	run -0 prof-fmt -t html -o out stream
	equal "$(cat victim)" precious
}

@test "a page says that its source is missing, or has changed, and keeps the counts" {
	echo 'int a;' >short.c
	printf '\nint f() {}\n' >moved.c
	records 'gone.c line 7 123 -' 'short.c line 9 456 -' 'moved.c line 1 1 - fn:1:f' >stream
	run -0 prof-fmt -t html -o out stream
	contains "$output" 'gone.c: No such file'
	contains "$(cat out/coverage/gone.c.html)" 'The source is missing'
	contains "$(cat out/coverage/gone.c.html)" '<td>123</td>'
	contains "$(cat out/coverage/short.c.html)" 'has changed since it was compiled'
	contains "$(cat out/coverage/short.c.html)" '<td>456</td>'
	contains "$(cat out/coverage/moved.c.html)" 'the counts of line 1 do not fit'
}

@test "warnings about sources come in the order of the report, whichever thread finds them" {
	# The first page takes longest to make, and its source is found wanting last.
	echo 'int a;' >a.c
	awk 'BEGIN { for (n = 1; n <= 50000; n++) print "a.c line", n, 1, "-" }' >stream
	records 'b.c line 1 1 -' 'c.c line 1 1 -' >>stream
	for report in out -; do
		prof-fmt -t html -o "$report" stream >page 2>warnings
		equal "$(cut -d ' ' -f 3 warnings | tr -d '\n')" a.c:b.c:c.c:
	done
}

@test "function records show a change that keeps the lines" {
	build_program
	run -0 prof-llvm-cov "${covered[@]}"
	lacks "$output" 'has changed'
	sed 's/main(int n, char \*\*)/main()/' src/main.cc >edited
	mv edited src/main.cc
	run -0 --separate-stderr prof-llvm-cov "${covered[@]}"
	contains "$output" 'main.cc: has changed'
	contains "$stderr" 'main.cc: has changed'
}

@test "a line that is added or removed is noticed, whichever compiler counted the lines" {
	need gcc-12 clang-22
	printf '%s\n' '#define GET(x) int get_##x(void) { return 0; }' 'GET(a)' 'static int' 'f(int n)' '{' \
		'	return get_a() + n;' '}' 'int main(void) {' '	int n = f(0);' '	return n;' '}' 'int end;' >built.c
	cp built.c a.c
	gcc-12 --coverage a.c -o a && ./a
	prof-parse a.gcda | prof-cov a.gcno >gcc.prof
	clang-22 -fprofile-instr-generate -fcoverage-mapping a.c -o b && ./b
	prof-parse default.profraw | prof-cov b >clang.prof
	prof-merge gcc.prof clang.prof >both.prof
	for stream in gcc.prof clang.prof both.prof; do
		cp built.c a.c
		equal "$(prof-fmt -t html $stream 2>&1 >page)" ''
		for edit in 1p 3p 6p 9p 2d 9d; do
			sed $edit built.c >a.c
			contains "$edit $stream: $(prof-fmt -t html $stream 2>&1 >page)" 'a.c: has changed'
		done
	done
}

@test "many instantiations are counted, and listed on request" {
	echo 'template' >t.h
	records "t.h line 1 8 - $(numbers 10 17 fn:1:_Z1fILi%dEEvv | xargs) $(numbers 20 26 fn:0:_Z1fILi%dEEvv | xargs) fn:0:g" >stream
	run -0 prof-fmt -t html --demangler cat stream
	contains "$output" '2 functions, 1 never called <small>(16 instantiations, 8 never called)'
	contains "$output" '<code>g</code>'
	contains "$output" 'and 5 more instantiations, 2 never called'
	run -0 prof-fmt -t html --demangler cat --all-functions stream
	contains "$output" Li17E
	lacks "$output" 'more instantiations'
}

@test "only a demangler that was asked for must work" {
	echo 'int f();' >a.c
	records 'a.c line 1 1 - fn:1:_Z1fv' >stream
	run -0 --separate-stderr env PATH=/nowhere "$BUILD/prof-fmt" -t html stream
	contains "$stderr" 'warning: cannot demangle'
	contains "$output" '<code>_Z1fv</code>'
	run -1 prof-fmt -t html --demangler false -o out stream
	[ ! -e out ]
}

@test "the drop-in writes its pages where llvm-cov does" {
	build_program
	llvm-cov-22 "${covered[@]}" -output-dir=theirs
	prof-llvm-cov "${covered[@]}" -output-dir=ours
	equal "$(pages ours)" "$(pages theirs)"
	grep -q 'long twice&lt;long&gt;(long)' "ours/coverage$PWD/src/lib/twice.h.html"
	llvm-cov-22 "${covered[@]}" -show-directory-coverage -o their-tree
	prof-llvm-cov "${covered[@]}" -show-directory-coverage -o our-tree
	equal "$(pages our-tree)" "$(pages their-tree)"
}

@test "the drop-in takes the flags that its callers pass with html" {
	build_program
	mv src moved
	run -0 prof-llvm-cov "${covered[@]}" -show-instantiations=false -show-line-counts-or-regions \
		-show-expansions -show-branches=count -show-mcdc -Xdemangler c++filt -Xdemangler -n \
		-ignore-filename-regex=half -path-equivalence="$PWD/src,moved" -project-title=Mine \
		-tab-size=3 -coverage-watermark=90,50 -use-color=0 -compilation-dir="$PWD" -output-dir=out
	equal "$output" ''
	equal "$(pages "out/coverage$PWD/src")" 'lib/twice.h.html main.cc.html '
	grep -q 'return half' "out/coverage$PWD/src/main.cc.html"
	grep -q '<h1>Mine</h1>' out/index.html
	grep -q 'tab-size: 3' out/style.css
	run -0 prof-llvm-cov "${covered[@]}" -name=twice -o named
	equal "$(pages "named/coverage$PWD/src")" 'lib/twice.h.html '
}

@test "the branches of a tracefile are not called true or false, and need no count" {
	numbers 1 2 'line %d' >a.js
	printf '%s\n' SF:a.js FN:2,f FNDA:1,f DA:1,1 BRDA:2,70,0,1 BRDA:2,70,1,0 end_of_record >a.info
	prof-parse a.info >stream
	run -0 prof-fmt -t html stream
	contains "$output" '<em>1 branch never taken</em>'
	contains "$output" '<code>f</code>'
	lacks "$output" 'has changed'
}
