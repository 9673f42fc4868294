#!/usr/bin/env bats
# The .gcno files that real builds leave: which counters are theirs, and who wrote them.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

text() {
	printf '%s\n' "$@"
}

# cover [OBJECT...]: joins all the counters here to the objects, into the file "lines".
cover() {
	prof-parse --include '*.gcda' . | prof-cov "${@-.}" >lines
}

# counts SOURCE: LINE:COUNT for each line of the source whose path ends so.
counts() {
	awk -v end="/$1\$" '$2 == "line" && $1 ~ end { print $3 ":" $4 }' lines | xargs
}

PICK='1:3 3:3 4:1 5:2'

pick_sources() {
	text 'int pick(int x)' '{' 'if (x > 1)' 'return 3;' 'return 1;' '}' >pick.c
	text 'int pick(int); int main(void) { return pick(1) + pick(1) + pick(2) - 5; }' >main.c
}

# run_pick CC FLAG...: builds and runs the program of pick_sources.
run_pick() {
	need "$1"
	pick_sources
	"$@" --coverage -c pick.c main.c && "$@" --coverage pick.o main.o -o app && ./app
}

@test "counters whose .gcno file is gone or empty are an error, but only in the searched tree" {
	run_pick gcc-12
	run -0 --separate-stderr cover main.gcno
	contains "$stderr" 'pick.gcda: none of the objects is the .gcno file of its build'
	: >pick.gcno
	run -1 cover
	contains "$output" 'pick.gcno: the file is missing or empty, but ./pick.gcda has counters'
	rm pick.gcno
	run -1 cover
	contains "$output" 'pick.gcno: the file is missing or empty'
}

@test "a .gcno file that is rebuilt meanwhile does not get the old counts" {
	run_pick gcc-12
	mkfifo counters
	prof-cov -p counters pick.gcno >lines 2>errors &
	# The pipe opens only once prof-cov has listed its objects.
	{ gcc-12 --coverage -c pick.c && prof-parse pick.gcda; } >counters
	wait $! && fail 'it succeeded'
	contains "$(cat errors)" 'pick.gcno: its source was compiled again meanwhile'
}

@test "with -frandom-seed, a namesake's counters are not an object's own" {
	need gcc-12
	pick_sources
	mkdir lib other
	text 'int other(void) { return 0; }' >other/pick.c
	gcc-12 --coverage -frandom-seed=1 -c pick.c -o lib/pick.o
	gcc-12 --coverage -frandom-seed=2 -c other/pick.c -o other/pick.o
	gcc-12 main.c ./*/pick.o -lgcov -o app && ./app
	cover lib
	equal "$(counts pick.c)" "$PICK"
	prof-parse --include '*.gcda' . | prof-merge | prof-cov lib >lines
	equal "$(counts pick.c)" "$PICK"
}

@test "nor are those of another build of the same source, with the same checksums" {
	need gcc-12
	text 'int main(int n, char **v) {' '#ifdef TESTING' 'n += 1;' '#else' 'n *= 2;' '#endif' 'return 0; }' >a.c
	mkdir test prod
	gcc-12 --coverage -frandom-seed=1 -DTESTING -c a.c -o test/a.o
	gcc-12 --coverage -frandom-seed=1 -c a.c -o prod/a.o
	gcc-12 --coverage test/a.o -o app && ./app
	cover
	equal "$(counts a.c)" '1:1 3:1 5:0 7:1'
	run -1 cover prod
	contains "$output" 'nothing matched'
}

@test "counters that fit two builds are refused, unless it makes no difference" {
	need clang-22
	text 'int main(int n, char **v)' '{' '#ifdef T' 'n += 1;' '#else' 'n *= 2;' '#endif' 'return 0;' '}' >a.c
	mkdir x y also-x run
	clang-22 --coverage -DT -c a.c -o x/a.o && clang-22 --coverage -c a.c -o y/a.o
	clang-22 --coverage x/a.o -o app && ./app
	cover x y
	equal "$(counts a.c)" '1:1 4:1 6:0 8:1'
	cp x/a.gcda run && cp x/a.gcno also-x
	run -1 prof-cov -p run y x
	contains "$output" 'a.gcda fits both it and x/a.gcno'
	prof-cov -p run also-x x >lines
	equal "$(counts a.c)" '1:1 4:1 8:1'

	# The sum of two trees no longer says which of them ran what.
	rm -r run
	clang-22 --coverage y/a.o -o app && ./app
	run -1 bash -c "prof-parse --include '*.gcda' x y | prof-cov x y"
	contains "$output" 'fits both'
	cover x y
	equal "$(counts a.c)" '1:2 4:1 6:1 8:2'
}

@test "the empty and repeated .gcno files of LTO and precompiled headers are passed over" {
	for cc in gcc-11 gcc-12; do
		rm -f ./*
		run_pick $cc -flto=2 -flto-partition=1to1
		text 'int pick(int);' >all.h
		$cc --coverage -x c-header all.h -o all.h.gch
		cover
		equal "$(counts pick.c)" "$PICK"
		cover ./*.gcno
		equal "$(counts pick.c)" "$PICK"
	done
}

@test "Ada's .gcno files are GCC's, though they lack a flag as clang's do" {
	run_pick gcc-12
	cover
	mv lines expected
	# The flag follows the header's four words and the directory.
	poke pick.gcno $((20 + ${#PWD} + 1)) '\0'
	cover
	cmp expected lines
}

@test "a .gcda file without a summary is an error if it has lost functions" {
	need gcc-12
	text 'int f(void) { return 0; }' 'int main(void) { return f(); }' >a.c
	gcc-12 --coverage -c a.c && gcc-12 --coverage a.o -o a && ./a
	{ head -c 16 a.gcda && cut_short 4 a.gcda | tail -c +33; } >kernel
	cp kernel a.gcda
	cover
	equal "$(counts a.c)" '1:1 2:1'
	cut_short 36 kernel >a.gcda
	run -1 cover
	contains "$output" 'a.gcda is cut short: it has 1 of the 2 functions'
}

@test "conditions without arcs are branches, on lines that have no count" {
	need gcc-16
	text 'int main(int n, char **v)' '{' 'if (n > 0 && n > 5)' 'return 1;' 'return 0;' '}' >a.c
	gcc-16 -fcondition-coverage -ftest-coverage -c a.c && gcc-16 a.o -lgcov -o a && ./a
	run -0 cover --compilation-dir . .
	contains "$output" 'it has no counts of lines'
	is_records 'a.c uncounted 3 0 0.0:0,0.1:0,0.2:0,0.3:1' < <(sed 's/3000000002/0/g' lines | cut -f 1-5)
}

@test "a .. after a linked directory leads to the file that was compiled" {
	need gcc-12 clang-22
	mkdir -p project/src project/lib
	text 'static int zero(void) { return 0; }' >project/lib/zero.h
	text '#include "../lib/zero.h"' 'int main(void) { return zero(); }' >project/src/main.c
	ln -s project/src link && cd link
	gcc-12 --coverage -c main.c && gcc-12 --coverage main.o -o app && ./app
	cover
	[[ $(awk '$1 ~ /zero\.h$/ { print $1 }' lines) -ef ../lib/zero.h ]]
	clang-22 -fprofile-instr-generate -fcoverage-mapping main.c -o app && ./app
	[[ $(prof-cov -p default.profraw app | awk '$1 ~ /zero\.h$/ { print $1 }') -ef ../lib/zero.h ]]
}

@test "clang --coverage: recursive make keeps two util.c apart" {
	need clang-22
	mkdir a b
	text 'int used(void)' '{' 'return 0;' '}' >a/util.c
	text 'int unused(void)' '{' 'return 0;' '}' >b/util.c
	text 'int used(void); int main(void) { return used(); }' >main.c
	for d in a b; do (cd $d && clang-22 --coverage -c util.c); done
	clang-22 --coverage -c main.c && clang-22 --coverage main.o ./?/util.o -o app && ./app
	cover
	equal "$(counts a/util.c) $(counts b/util.c)" '1:1 3:1 1:0 3:0'
}

# two_utils OUTPUT-DIRECTORY FLAG...: src/util.c runs, and lib/util.c does not.
two_utils() {
	need clang-22
	mkdir -p src lib obj
	text 'int used(void)' '{' 'return 0;' '}' >src/util.c
	text 'int unused(void)' '{' 'return 0;' '}' >lib/util.c
	text 'int used(void); int main(void) { return used(); }' >main.c
	for d in src lib; do (cd $d && clang-22 --coverage "${@:2}" -c util.c -o "$1/$d.o"); done
	clang-22 --coverage -c main.c && clang-22 --coverage main.o obj/*.o -o app && ./app
}

@test "clang --coverage: the object file tells where two util.c were compiled" {
	two_utils ../obj
	cover
	equal "$(counts src/util.c) $(counts lib/util.c)" '1:1 3:1 1:0 3:0'
	rm ./*.gcda obj/*
	two_utils "$PWD/obj" -g
	cover
	equal "$(counts src/util.c) $(counts lib/util.c)" '1:1 3:1 1:0 3:0'
}

@test "clang --coverage: two util.c that nothing tells apart are refused" {
	two_utils "$PWD/obj"
	run -1 cover
	contains "$output" 'are of different sources that both seem to be'
	cp src/util.c .
	run -1 cover
	contains "$output" --compilation-dir
}

@test "clang --coverage: two util.c are refused though they share a function, unlike two headings" {
	need clang-22
	mkdir src lib
	text 'static int id(int n) { return n; }' 'int first(int n) {' 'return id(n); }' >src/util.c
	text 'static int id(int n) { return n; }' 'int second(int n) {' 'n++;' 'return id(n); }' >lib/util.c
	for dir in src lib; do (cd $dir && clang-22 --coverage -c util.c -o "$OLDPWD/$dir.o"); done
	run -1 prof-cov --empty-profile ./*.gcno
	contains "$output" 'are of different sources that both seem to be'
	text 'int id(int n) { return n; }' '#if WIDE' 'int wide(int n)' '#else' 'int narrow(int n)' '#endif' \
		'{ return id(n); }' >util.c
	for wide in 0 1; do clang-22 --coverage -DWIDE=$wide -c util.c -o $wide.o; done
	prof-cov --empty-profile [01].gcno >lines
	equal "$(counts util.c)" '1:0 3:0 5:0 7:0'
}

@test "clang --coverage: one source that is compiled under two names is one file" {
	need clang-22
	text 'int NAME(void)' '{' 'return 0;' '}' >util.c
	for name in narrow wide; do clang-22 --coverage -DNAME=$name -c util.c -o $name.o; done
	prof-cov --empty-profile . >lines
	equal "$(counts util.c)" '1:0 3:0'
}

@test "clang --coverage: a function ends on its last line of code" {
	run_pick clang-22
	cover
	grep fn:3:pick lines | cut -f 7 | is_records extent:0:6:pick
}

@test "clang --coverage: a file that has lost its end is an error" {
	run_pick clang-22
	cut_short 8 pick.gcno >short.gcno
	run -1 prof-cov --empty-profile short.gcno
	contains "$output" 'cut short'
}

@test "clang --coverage: dead lines in a function that never returns are not covered" {
	need clang-22
	text 'void exit(int); volatile int v;' 'static void step(int n) { if (n == 4) exit(0); }' 'int main(void) {' \
		'for (int n = 0;; n++) {' 'if (n == 50)' 'v++;' 'else' 'v--;' 'step(n);' 'if (n == 60)' 'v += 2;' '}' '}' >t.c
	clang-22 --coverage -c t.c && clang-22 --coverage t.o -o t && ./t
	cover
	equal "$(counts t.c | tr ' ' '\n' | grep ':0$' | xargs)" '6:0 11:0'
}

@test "clang --coverage: a function that ran and threw has run" {
	need clang++-22
	text 'volatile int v; static void check(int n) { if (n) throw n; }' 'static void f(int n) {' 'if (n >= 0)' 'v--;' \
		'while (n < 5) {' 'for (int i = 0; i < 2; i++)' 'check(n);' 'n++;' '}' '}' \
		'int main() { for (int n = 0; n < 3; n++) try { f(n); } catch (int) {} }' >t.cc
	clang++-22 --coverage -c t.cc && clang++-22 --coverage t.o -o t && ./t
	cover
	lacks "$(cat lines)" fn:0:
	contains "$(counts t.cc)" ' 10:0'
}

@test "clang --coverage: an arc that clang has lost spoils no count outside its condition" {
	need clang-22
	text 'static int check(const char *p) {' 'int n = 0;' 'for (;; p++) {' 'int c = *p;' 'if (!c)' 'break;' \
		'if (!(97 <= c && c <= 122) && !(65 <= c && c <= 90) && !(48 <= c && c <= 57) && c != 46 && c != 45)' \
		'return -1;' 'n++;' '}' 'return n; }' 'int main(void) { return check("1.0.A-") != 6; }' >t.c
	clang-22 --coverage -c t.c && clang-22 --coverage t.o -o t && ./t
	run -0 cover
	equal "$output" ''
	contains "$(counts t.c)" '1:1 2:1 '
	contains "$(counts t.c)" ' 4:7 5:7 6:1 7:6 8:0 9:6 '
}
