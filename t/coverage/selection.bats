#!/usr/bin/env bats
# What a stream says of its selection, and how reports, gates and merges treat it.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

# change PATH:LINE...: a diff that changes each of those lines.
change() {
	local place
	for place; do
		printf '%s\n' "--- a/${place%:*}" "+++ b/${place%:*}" "@@ -${place#*:} +${place#*:} @@" -old +new
	done
}

gate() {
	prof-fmt -t table --fail-under 80 "$@"
}

# Line 1 of each source ran, line 2 of the test did not, and line 3 has no code.
project() {
	records '/r/src/a.c line 1 1 - fn:1:f' '/r/src/a.c line 4 1 1.0:1,1.1:1' '/r/src/a.c line 5 1 -' \
		'/r/tests/t.c line 1 1 -' '/r/tests/t.c line 2 0 -' >cov
}

function_of_five_lines() {
	records "f function h0000000000000001 - $1 files:a.c map:1.1-5.2,3.1-3.9"
}

counts() {
	prof-fmt -t lcov "$@" | sed -n 's/^DA://p' | xargs
}

@test "every report says that it covers a patch or a selection, and names what no build has" {
	project
	change src/a.c:1 src/new--x.c:1 | prof-grep --diff - cov | prof-merge -o patch.prof
	prof-grep --path src cov -o paths.prof
	prof-grep src cov -o names.prof
	for type in table markdown cobertura; do
		run -0 prof-fmt -t $type patch.prof
		contains "$output" patch
		contains "$output" 'in no build'
		contains "$output" src/new-
		contains "$(prof-fmt -t $type paths.prof)" selection
		contains "$(prof-fmt -t $type names.prof)" selection
		lacks "$(prof-fmt -t $type cov)" selection
	done
	contains "$(prof-fmt -t cobertura patch.prof)" 'src/new-%2Dx.c -->'
}

@test "a gate on nothing fails" {
	project
	prof-grep --path scr cov -o nothing.prof
	run -3 gate nothing.prof
	contains "$output" 'there are no lines to judge'
	prof-grep --path tests cov -o tests.prof
	run -3 prof-fmt -t table --fail-under-branches 0 tests.prof
	run -3 prof-fmt -t table --fail-under-functions 0 tests.prof
}

@test "unless the patch changed no code" {
	project
	for place in README.md:1 src/a.c:3 src/a.h:1 tool.py:1; do
		change $place | prof-grep --diff - cov | prof-merge |
			gate --fail-under-branches 80 --fail-under-functions 80
	done
	: >empty.diff
	prof-grep --diff empty.diff cov | gate
	function_of_five_lines 1,0 | sed 's/3.1-3.9/s3.1-3.9/' >functions
	change a.c:3 | prof-grep --diff - functions | gate
}

@test "a patch may have no branches, if the coverage has some" {
	project
	change src/a.c:5 | prof-grep --diff - cov | gate --fail-under-branches 80 --fail-under-functions 80
	grep tests cov >lines-only
	change tests/t.c:1 | prof-grep --diff - lines-only -o patch.prof
	run -3 gate --fail-under-branches 80 patch.prof
}

@test "a patch that a mistake has emptied does not pass" {
	project
	change tests/t.c:2 >change.diff
	for stages in 'prof-grep --diff change.diff --path scr' 'prof-grep --diff change.diff --exclude-path r' \
		'prof-grep --path scr | prof-grep --diff change.diff' 'prof-grep --diff change.diff | prof-grep --path scr' \
		'prof-grep --diff change.diff | prof-grep scr' "prof-grep --diff change.diff | grep -v '^/'"; do
		sh -c "$stages" <cov >patch.prof
		run -3 gate patch.prof
	done
}

@test "a changed source that no build has fails the gate, with advice" {
	project
	records '/r/tool.py line 1 1 -' >>cov
	for source in src/new.c lib/new.CPP new.rs other.py; do
		change src/a.c:1 $source:1 | prof-grep --diff - cov -o patch.prof
		run -3 gate patch.prof
		contains "$output" "the patch changes $source, which no build has"
		contains "$output" --exclude-path
		prof-fmt -t table patch.prof
	done
	printf '%s\n' '--- a/old.c' '+++ /dev/null' '@@ -1 +0,0 @@' -x | prof-grep --diff - cov | gate
}

@test "what is excluded, at any stage, does not fail it" {
	project
	mkdir src
	change src/a.c:1 tests/t.c:2 tests/new.c:1 >change.diff
	for options in '--exclude-path tests' '--path src' '--path /r/src' '--exclude-path /r/tests'; do
		for stages in "prof-grep --diff change.diff $options" "prof-grep $options | prof-grep --diff change.diff" \
			"prof-grep --diff change.diff | prof-grep $options"; do
			sh -c "$stages" <cov | gate
		done
	done
	prof-grep --diff change.diff cov | prof-grep -v tests/ | gate
	change tests/t.c:2 | prof-grep --diff - cov | prof-grep --path src | gate
	change src/new.c:1 | prof-grep --diff - --path /r/src cov -o patch.prof
	run -3 gate patch.prof
}

@test "even if the functions that are left use a macro of an excluded file" {
	records 'f function h0000000000000001 - 1,1,1 files:src/a.c,tests/m.h map:1.1-5.2,x2.1-2.4:1,@1,1.1-1.9' >functions
	change src/a.c:1 tests/new.c:1 >change.diff
	prof-grep --exclude-path tests functions | prof-grep --diff change.diff | gate
}

@test "nor does what markers exclude" {
	echo '// LCOV_EXCL_LINE' | tee a.c >new.c
	records 'a.c line 1 0 -' 'a.c line 2 1 -' >cov
	change a.c:1 new.c:1 >change.diff
	prof-grep --exclusions --diff change.diff cov | gate
	prof-grep --exclusions cov | prof-grep --diff change.diff | gate
	prof-grep --diff change.diff cov | prof-grep --exclusions | gate
}

@test "the patches of two builds add up, and a source needs to be in only one" {
	records '/linux/a.c line 1 1 -' >linux
	records 'C:\w\win.c line 9 1 -' >windows
	change a.c:1 win.c:1 >change.diff
	prof-grep --diff change.diff linux -o linux.prof
	prof-grep --diff change.diff windows -o windows.prof
	run -3 gate linux.prof
	prof-merge linux.prof windows.prof | gate
}

@test "a merge spreads no selection to its other inputs" {
	function_of_five_lines 1,0 >all
	function_of_five_lines 10,10 >other
	change a.c:3 new.c:1 | prof-grep --diff - other -o three
	change a.c:4 | prof-grep --diff - other -o four
	equal "$(prof-merge all three | counts)" '1,1 2,1 3,11 4,1 5,1'
	equal "$(counts four three)" '3,10 4,10'
	equal "$(prof-merge three three | grep -cw function)" 1
	lacks "$(prof-merge all three | gate)" patch
	equal "$(prof-merge all three | prof-grep --diff <(change a.c:2) | counts)" 2,1
}

@test "nor does one input's pattern excuse another's source" {
	project
	change src/a.c:1 tests/new.c:1 >change.diff
	for options in '--exclude-path tests' '--path src'; do
		# shellcheck disable=SC2086
		prof-grep $options cov | prof-merge - cov | prof-grep --diff change.diff -o patch.prof
		run -3 gate patch.prof
	done
}

@test "an excluded fact without a hash applies to every function" {
	function_of_five_lines 1,0 >stored
	records '- excluded a.c lines:0.2 lines:5.4294967295' >>stored
	equal "$(prof-merge stored | counts)" '3,1 4,1'
}

@test "a range of uncovered lines ends where the patch's lines do" {
	records 'a.c line 10 0 -' 'a.c line 12 0 -' 'a.c line 40 1 -' 'a.c line 80 0 -' >cov
	printf '%s\n' '--- a/a.c' '+++ b/a.c' '@@ -9,0 +10,3 @@' +x + +x '@@ -77 +80 @@' -x +y |
		prof-grep --diff - cov | prof-remap --prefix =/r >patch.prof
	contains "$(prof-fmt -t table --uncovered patch.prof)" ' 10-12,80'
	contains "$(prof-fmt -t markdown patch.prof)" ' 10-12, 80 '
}

@test "cobertura's names start here, by whatever link the compiler came" {
	mkdir disk && ln -s disk workspace
	records "$PWD/workspace/src/a.c line 1 1 -" "$PWD/disk/src/b.c line 1 1 -" >cov
	for directory in disk workspace; do
		equal "$(cd $directory && prof-fmt -t cobertura ../cov | grep -c 'filename="src/[ab].c"')" 2
	done
}

@test "a new file does not take the coverage of its namesake in a directory" {
	mkdir src && touch src/util.c src/main.c
	records '/ci/w/src/util.c line 1 1 -' '/ci/w/src/main.c line 1 1 -' >cov
	printf '%s\n' '--- /dev/null' '+++ b/util.c' '@@ -0,0 +1 @@' +x >new.diff
	for step in true 'touch util.c'; do
		$step
		prof-grep --diff new.diff cov -o patch.prof
		run -3 gate patch.prof
		contains "$output" 'the patch changes util.c, which no build has'
	done
	# The repository itself may have been checked out as src.
	records '/src/util.c line 1 7 -' '/src/src/util.c line 1 1 -' >cov
	equal "$(prof-grep --diff new.diff cov | counts)" 1,7
}

# add_lines PATH LINE...: a diff that makes a file of those lines.
add_lines() {
	printf '%s\n' '--- /dev/null' "+++ b/$1" "@@ -0,0 +1,$(($# - 1)) @@"
	printf '+%s\n' "${@:2}"
}

@test "a source that no build has passes if the patch gave it no code" {
	project
	add_lines src/lib.rs '//! A crate.' '#![deny(warnings)]' 'pub mod a;' '#[cfg(test)] pub(crate) mod b;' \
		'pub use a::{' '    One, // and a; remark' '};' '' | prof-grep --diff - cov | gate
	add_lines src/new.c '/* To' ' * do. */' | prof-grep --diff - cov | gate
	for line in 'pub mod a; pub fn f() {}' 'mod a { fn f() { g(); } }' '#[test] fn t() {}' \
		'/* f */ fn f() {}' 'use a::b; fn f() {}' '*p = 1;'; do
		add_lines src/lib.rs "$line" | prof-grep --diff - cov -o patch.prof
		run -3 gate patch.prof
	done
	add_lines src/new.c 'use (x);' | prof-grep --diff - cov -o patch.prof
	run -3 gate patch.prof
}

@test "a new link is no code" {
	project
	{ printf '%s\n' 'diff --git a/src/b.c b/src/b.c' 'new file mode 120000' 'index 0000000..6bc0e64' &&
		add_lines src/b.c a.c; } | prof-grep --diff - cov | gate
}

@test "so a stream that has such a fact is not joined to another" {
	function_of_five_lines 1,0 | prof-merge >all
	{ function_of_five_lines 1,0 && records '- excluded a.c lines:0.2 lines:5.4294967295'; } | prof-merge >stored
	for join in 'prof-merge all stored' 'prof-merge stored all' 'prof-merge -m all stored' \
		'prof-parse all stored' 'cat all stored | prof-fmt -t lcov'; do
		run -1 sh -c "$join"
		contains "$output" 'an older prof-grep selected these functions'
	done
	prof-fmt -t lcov stored -o stored.info
	equal "$(prof-merge all stored.info | counts)" '1,1 2,1 3,2 4,2 5,1'
}
