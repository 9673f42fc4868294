#!/usr/bin/env bats
# Selecting coverage by a diff, by markers and by paths, and comparing two coverages.
# shellcheck disable=SC2154 # bats sets stderr

load ../lib/common

# cover PATH...: records for lines 1 to 20 of each file.
cover() {
	local path
	for path; do
		numbers 1 20 | P=$path awk '{ print ENVIRON["P"], "line", $1, 1, "1.0:1,1.1:0" }'
	done
}

# Lists the lines of a stream as FILE:LINE words.
places() {
	awk '$2 == "line" { printf "%s%s:%s", gap, $1, $3; gap = " " }'
}

# change PATH...: a diff that changes line 2 of each file.
change() {
	local path
	for path; do
		printf '%s\n' "--- a/$path" "+++ b/$path" '@@ -2 +2 @@' -old +new
	done
}

# edit FILE SCRIPT
edit() {
	sed "$2" "$1" >edited && mv edited "$1"
}

commit() {
	git add src && git -c user.name=test -c user.email=test@example.com commit -qm "$1"
}

start_repository() {
	need git
	git init -q .
	mkdir src
	numbers 1 20 >src/a.c
	numbers 101 120 >src/old.c
	commit first
}

@test "git's diffs, in every style, select the added and changed lines" {
	start_repository
	edit src/a.c 's/^3$/++ three/; /^10$/d; s/^20$/twenty/'
	git mv src/old.c 'src/né w.c'
	edit 'src/né w.c' 's/105/five/'
	echo new >'src/q"b.c'
	git add src
	cover /ci/src/a.c /ci/src/n%C3%A9%20w.c /ci/src/q%22b.c /ci/test/a.c | prof-merge >cov
	expected=$(awk '$1 ~ /src.a/ && ($3 == 3 || $3 == 19) || $1 ~ /w.c/ && $3 == 5 || $1 ~ /b.c/ && $3 == 1' cov | places)
	for style in -U3 -U0 --no-prefix --color=always '--src-prefix=x/y/ --dst-prefix=z/' '--stat -p'; do
		# shellcheck disable=SC2086
		git diff --cached -M $style >change.diff
		equal "$(prof-grep --diff change.diff cov | places)" "$expected"
		equal "$(sed 's/$/@/' change.diff | tr -d '\r' | sed "s/@\$/$(printf '\r')/" | prof-grep --diff - cov | places)" "$expected"
	done
}

@test "in a mailed series, earlier lines move with later patches" {
	start_repository
	edit src/a.c 's/^5$/five/; s/^9$/nine/' && commit second
	git mv src/a.c src/b.c && edit src/b.c '/^[12]$/d; /nine/d; s/^15$/x/' && commit third
	edit src/b.c 's/^20$/y/' && commit fourth
	cover src/b.c >cov
	equal "$(git format-patch -M --stdout HEAD~3 | prof-grep --diff - cov | places)" 'src/b.c:3 src/b.c:12 src/b.c:17'
	git log -p -2 >backward.diff
	run -1 prof-grep --diff backward.diff cov
	contains "$output" 'src/b.c is changed twice, but not in order'
}

@test "diff -u, of files and of trees, with and without context" {
	mkdir -p v1/lib v2/lib
	numbers 1 9 >v1/lib/a.c
	sed 's/1/one/' v1/lib/a.c >v2/lib/a.c
	cover /x/lib/a.c >cov
	run -1 diff -ru v1 v2
	equal "$(prof-grep --diff - cov <<<"$output" | places)" /x/lib/a.c:1
	equal "$(prof-grep --with-context --diff - cov <<<"$output" | grep -c line)" 4
	printf '%s\n' '--- a.c.orig' '+++ a.c' '@@ -0,0 +1 @@' +x '\ No newline at end of file' >file.diff
	equal "$(prof-grep --diff file.diff cov | places)" /x/lib/a.c:1
}

@test "among namesakes, the diff's other files decide" {
	cover /r/util.c /r/lib/util.c /r/main.c /r/lib/io.c >cov
	equal "$(change util.c main.c io.c | prof-grep --diff - cov | places)" '/r/util.c:2 /r/main.c:2'
	cover /one/a.c /two/a.c >cov
	run -0 --separate-stderr prof-grep --diff - cov <<<"$(change a.c)"
	contains "$stderr" "the diff's a.c is taken to be /one/a.c, and not /two/a.c"
}

@test "so do the files in the current directory" {
	mkdir lib
	touch util.c lib/util.c
	cover "$(pwd -P)/lib/util.c" lib/util.c >cov
	equal "$(change util.c | prof-grep --diff - cov | places)" ''
	cover /a/util.c "$PWD/util.c" >cov
	equal "$(change util.c | prof-grep --diff - cov | places)" "$PWD/util.c:2"
}

@test "the coverage's paths may be shorter, lead out of a build directory, or be of Windows" {
	cover src/a.js ../lib/b.c 'C:\w\lib\c.c' >cov
	equal "$(change web/src/a.js lib/b.c lib/c.c | prof-grep --diff - cov | grep -c line)" 3
}

@test "it says so when no path matches" {
	cover /r/test/a.c >cov
	run -0 --separate-stderr prof-grep --bare --diff - cov <<<"$(change src/a.c)"
	equal "$output" ''
	contains "$stderr" 'no path of the diff matches a path of the coverage: it has src/a.c'
	run -0 prof-grep --diff /dev/null cov
	contains "$output" 'the diff changes no line'
}

@test "a bad diff is refused" {
	cover a.c >cov
	change a.c | sed '$d' >cut.diff
	run -1 prof-grep --diff cut.diff cov
	contains "$output" 'cut.diff: line 4: the diff is cut short'
	run -1 prof-grep --diff - cov <<<"$(change a.c | sed 's/^+new/noise/')"
	contains "$output" "line 5: expected 0 more old and 1 more new lines"
	run -1 prof-grep --diff - cov <<<'2c2'
	contains "$output" 'expected a unified diff'
	run -2 prof-grep --diff - <cov
	run -2 prof-grep -v --diff cut.diff cov
}

@test "markers drop lines and branches, in each tool's spelling" {
	cover a.c | sed 9q >cov
	for tool in LCOV GCOV GCOVR; do
		printf '%s\n' 1 "// ${tool}_EXCL_LINE" "/*${tool}_EXCL_START*/" 4 "# ${tool}_EXCL_STOP" \
			"${tool}_EXCL_BR_LINE" "${tool}_EXCL_BR_START" 8 "${tool}_EXCL_BR_STOP" >a.c
		prof-grep --exclusions cov | is_records 'a.c line 1 1 1.0:1,1.1:0' 'a.c line 5 1 1.0:1,1.1:0' \
			'a.c line 6 1 -' 'a.c line 7 1 -' 'a.c line 8 1 -' 'a.c line 9 1 1.0:1,1.1:0'
	done
	printf '%s\r\n' 1 GRCOV_EXCL_START 3 GRCOV_EXCL_STOP grcov-excl-line 6 grcov-excl-start grcov-excl-stop >a.c
	equal "$(prof-grep --exclusions cov | places)" 'a.c:1 a.c:6 a.c:9'
}

@test "faulty markers and missing sources draw warnings" {
	printf '%s\n' LCOV_EXCL_STOP LCOV_EXCL_START LCOV_EXCL_END >a.c
	cover a.c gone.c >cov
	run -0 --separate-stderr prof-grep --exclusions cov
	equal "$(grep -c '^a.c' <<<"$output") $(grep -c '^gone.c' <<<"$output")" '1 20'
	contains "$stderr" 'a.c: line 1: LCOV_EXCL_STOP closes nothing'
	contains "$stderr" 'a.c: line 2: LCOV_EXCL_START is never closed'
	contains "$stderr" 'a.c: line 3: LCOV_EXCL_END is not a marker'
	contains "$stderr" 'gone.c: '
}

@test "a selection of functions reports as the same selection of lines" {
	records 'f function h0000000000000001 4 4,1,3,3,3,1,2,1 files:a.c,m.h map:1.1-6.2,2.5-3.2,x4.1-4.4:1,@1,1.1-2.9;b2.1-2.2,b5.1-5.2' \
		'g function h0000000000000002 0 0 files:a.c map:8.1-9.2' >functions
	prof-fmt -t lcov functions | prof-parse >lines
	printf '%s\n' LCOV_EXCL_LINE 2 LCOV_EXCL_LINE 4 LCOV_EXCL_BR_LINE >a.c
	printf '%s\n' 1 LCOV_EXCL_LINE >m.h
	change a.c >change.diff
	for options in --exclusions '--diff change.diff' '--path m.h' '--exclude-path m.h'; do
		# shellcheck disable=SC2086
		prof-grep $options lines | prof-remap --prefix =/r >selected
		# shellcheck disable=SC2086
		prof-grep $options functions | prof-remap --prefix =/r | prof-merge | prof-fmt -t lcov |
			same_as prof-fmt -t lcov selected
	done
}

@test "patterns select files by any run of their parts" {
	records '/r/src/a.c line 1 1 -' '/r/src/a_test.c line 1 1 -' '/r/mysrc/usr/b.c line 1 1 -' '/usr/c.h line 1 1 -' >cov
	equal "$(prof-grep --path src --exclude-path '*_test.c' cov | places)" /r/src/a.c:1
	equal "$(prof-grep --exclude-path /usr/ --exclude-path './src/*' cov | places)" /r/mysrc/usr/b.c:1
	run -0 prof-grep --path lib cov
	contains "$output" "--path 'lib' matches no source file"
}

@test "the longest prefix of whole directories is rewritten, and only in paths" {
	records '/b/a.c line 1 1 - fn:1:/b/f' '/b/gen/g.c line 1 1 -' '/b2/c.c line 1 1 -' 'C:\w\x\d.c line 1 1 -' >cov
	prof-remap --prefix /b/= --prefix /b/gen=out --prefix 'C:\w=.' cov |
		is_records 'a.c line 1 1 - fn:1:/b/f' 'out/g.c line 1 1 -' '/b2/c.c line 1 1 -' 'x/d.c line 1 1 -'
	run -0 prof-remap --prefix /none=x cov
	contains "$output" "no source path starts with the prefix '/none'"
	run -2 prof-remap --prefix /b cov
}

@test "prof-diff lists the lines that were lost and gained" {
	records 'a.c line 2 0 -' 'a.c line 10 5 -' 'a.c line 11 1 -' 'b.c line 1 1 -' >before
	records 'a.c line 2 3 -' 'a.c line 10 0 -' 'a.c line 11 9 -' 'c.c line 1 0 -' >after
	prof-diff before after | is_records 'lost 5 0 a.c:10' 'untested - 0 c.c:1' 'gained 0 3 a.c:2' 'gone 1 - b.c:1'
}

@test "a prefix fits with or without a leading dot" {
	records './src/a.c line 1 1 -' 'src/b.c line 1 1 -' >cov
	for prefix in src ./src; do
		prof-remap --prefix "$prefix=x" cov | is_records 'x/a.c line 1 1 -' 'x/b.c line 1 1 -'
	done
}

@test "a diff that is cut after a file's names is an error" {
	cover a.c b.c >cov
	{ change a.c && echo 'diff --git a/b.c b/b.c' && change b.c; } >whole
	for count in 2 7 8; do
		head -n $count whole >part
		run -1 prof-grep --diff part cov
		contains "$output" "part: line $count: the diff is cut short"
	done
}

@test "a pattern may be a dot or a name with brackets, fits paths from Windows, and is not empty" {
	records 'app/[id]/a.js line 1 1 -' 'src\vendor\b.c line 1 1 -' '/c.c line 1 1 -' >cov
	equal "$(prof-grep --path 'app/[id]' cov | places)" 'app/[id]/a.js:1'
	equal "$(prof-grep --path . --exclude-path src/vendor cov | places)" 'app/[id]/a.js:1 /c.c:1'
	run -2 prof-grep --exclude-path '' cov
	contains "$output" 'the pattern of --exclude-path is empty'
}
