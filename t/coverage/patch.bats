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
	equal "$(prof-grep --with-context --diff - cov <<<"$output" | grep -cw line)" 4
	printf '%s\n' '--- a.c.orig' '+++ a.c' '@@ -0,0 +1 @@' +x '\ No newline at end of file' >file.diff
	equal "$(prof-grep --diff file.diff cov | places)" /x/lib/a.c:1
}

@test "among namesakes, the diff's other files decide" {
	cover /r/util.c /r/lib/util.c /r/main.c /r/lib/io.c >cov
	equal "$(change util.c main.c io.c | prof-grep --diff - cov | places)" '/r/util.c:2 /r/main.c:2'
	cover /one/a.c /two/a.c >cov
	run -1 prof-grep --diff - cov <<<"$(change a.c)"
	contains "$output" "the diff's a.c may be /one/a.c or /two/a.c; prof-remap --prefix"
	cover src/a.js >cov
	run -1 prof-grep --diff - cov <<<"$(change web/src/a.js app/src/a.js)"
	contains "$output" "the coverage's src/a.js may be web/src/a.js or app/src/a.js"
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
	equal "$(change web/src/a.js lib/b.c lib/c.c | prof-grep --diff - cov | grep -cw line)" 3
}

@test "it says so when no path matches" {
	cover /r/test/a.c >cov
	run -0 --separate-stderr prof-grep --bare --diff - cov <<<"$(change src/a.c)"
	equal "$(places <<<"$output")" ''
	contains "$stderr" 'the diff changes src/a.c, which the coverage lacks'
	: >empty.diff
	run -0 prof-grep --diff empty.diff cov
	contains "$output" 'the diff changes no line'
}

@test "an empty pipe is what a failed git leaves, so it is refused" {
	cover a.c >cov
	run -1 sh -c 'false | prof-grep --diff - cov'
	contains "$output" 'the diff is empty, as it is when its command fails'
	: >empty.diff
	run -0 prof-grep --diff - cov <empty.diff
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
			'a.c line 6 1 -' 'a.c line 7 1 -' 'a.c line 8 1 -' 'a.c line 9 1 1.0:1,1.1:0' \
			'- selection markers'
	done
	printf '%s\r\n' 1 GRCOV_EXCL_START 3 GRCOV_EXCL_STOP grcov-excl-line 6 grcov-excl-start grcov-excl-stop >a.c
	equal "$(prof-grep --exclusions cov | places)" 'a.c:1 a.c:6 a.c:9'
}

@test "a marker without effect draws a warning" {
	printf '%s\n' LCOV_EXCL_STOP LCOV_EXCL_END >a.c
	cover a.c >cov
	run -0 --separate-stderr prof-grep --exclusions cov
	equal "$(grep -c '^a.c' <<<"$output")" 20
	contains "$stderr" 'a.c: line 1: LCOV_EXCL_STOP closes nothing'
	contains "$stderr" 'a.c: line 2: LCOV_EXCL_END is not a marker'
}

@test "a range that is not closed, and a source that is missing, are errors" {
	cover a.c >cov
	for rest in LCOV_EXCL_END 'LCOV_EXCL_START LCOV_EXCL_STOP'; do
		printf '%s\n' 1 LCOV_EXCL_START "$rest" >a.c
		run -1 prof-grep --exclusions cov
		contains "$output" 'a.c: line 2: LCOV_EXCL_START is never closed'
	done
	rm a.c
	run -1 prof-grep --exclusions cov
	contains "$output" 'so its exclusion markers are unknown'
	prof-grep --exclusions --exclude-path a.c cov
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
	equal "$(prof-grep --exclude-path /usr/ --exclude-path 'src/*' cov | places)" /r/mysrc/usr/b.c:1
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

@test "a prefix from Windows fits either separator" {
	records 'C:/w/a.c line 1 1 -' 'c:\w\b.c line 1 1 -' >cov
	prof-remap --prefix 'C:\w=x' cov | is_records 'x/a.c line 1 1 -' 'x/b.c line 1 1 -'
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
	equal "$(prof-grep --path . --exclude-path src/vendor cov | places)" 'app/[id]/a.js:1'
	for pattern in 'src\vendor' src//vendor src/./vendor/ '.\src'; do
		equal "$(prof-grep --path "$pattern" cov | places)" 'src\vendor\b.c:1'
	done
	run -2 prof-grep --exclude-path '' cov
	contains "$output" 'the pattern of --exclude-path is empty'
}

@test "a pattern that starts with a dot is anchored here, by whatever link" {
	mkdir -p 'disk[1]/include' 'disk[1]/build'
	ln -s 'disk[1]' workspace
	top=$PWD
	records "$top/workspace/include/a.h line 1 1 -" "$top/disk[1]/include/b.h line 1 1 -" \
		'/usr/include/c.h line 1 1 -' "$top/workspace/lib/include/d.h line 1 1 -" >cov
	expected="$top/workspace/include/a.h:1 $top/disk[1]/include/b.h:1"
	for directory in workspace 'disk[1]'; do
		cd "$top/$directory"
		for pattern in ./include './inc*' "$PWD/include"; do
			equal "$(prof-grep --path "$pattern" ../cov | places)" "$expected"
		done
		equal "$(prof-grep --exclude-path . ../cov | places)" /usr/include/c.h:1
		equal "$(records 'include/e.h line 1 1 -' | prof-grep --path "$PWD/include" | places)" include/e.h:1
		cd build
		equal "$(prof-grep --path ../include "$top/cov" | places)" "$expected"
	done
}

@test "a diff's paths start at the repository's top, wherever the job runs" {
	mkdir -p lib build/include
	touch util.c lib/util.c lib/api.h
	ln -s ../../lib/api.h build/include/public.h
	cover "$PWD/lib/util.c" "$PWD/build/include/public.h" >cov
	cd build
	equal "$(change util.c lib/api.h | prof-grep --diff - ../cov | places)" "$PWD/include/public.h:2"
}

@test "thousands of files of one name each get their own lines" {
	numbers 1 3000 | awk '{ print "/ci/p" $1 "/index.ts line", $1, "1 -\n/ci/p" $1 "/index.ts line 9999 1 -" }' >cov
	numbers 1 3000 | awk '{ printf "--- a/p%d/index.ts\n+++ b/p%d/index.ts\n@@ -%d +%d @@\n-a\n+b\n", $1, $1, $1, $1 }' |
		prof-grep --diff - cov >selected
	equal "$(awk '$2 == "line" { n += $1 == "/ci/p" $3 "/index.ts" ? 1 : 9999 } END { print n }' selected)" 3000
}

@test "a prefix need not end in a slash" {
	start_repository
	mkdir lib && numbers 1 5 >lib/a.c && numbers 1 5 >top.c && git add lib top.c && commit second
	edit src/a.c 's/^3$/x/' && edit lib/a.c 's/^4$/x/' && edit top.c 's/^5$/x/'
	cover /ci/src/a.c /ci/lib/a.c /ci/top.c >cov
	for prefixes in 'old- new-' 'a b' 'x/1: y/2:' 'old-tree/ new-tree/'; do
		git diff --src-prefix="${prefixes% *}" --dst-prefix="${prefixes#* }" >change.diff
		equal "$(prof-grep --diff change.diff cov | places)" '/ci/src/a.c:3 /ci/lib/a.c:4 /ci/top.c:5'
		equal "$(cd / && prof-grep --diff "$OLDPWD/change.diff" "$OLDPWD/cov" | places)" '/ci/src/a.c:3 /ci/lib/a.c:4 /ci/top.c:5'
	done
}

@test "git's diff is refused wherever it is cut, but after a whole file" {
	start_repository
	echo gone >src/gone.c && touch src/mode.c && printf '\0' >src/blob && commit second
	edit src/a.c 's/^3$/x/' && git mv src/old.c src/new.c && edit src/new.c 's/105/x/'
	rm src/gone.c && touch src/empty.c && chmod +x src/mode.c && printf '\0\0' >src/blob
	git add src && git diff --cached -U1 -M >whole
	cover src/a.c >cov
	for count in $(numbers 1 "$(count_lines <whole)"); do
		head -n "$count" whole >part
		case $(sed -n "$((count + 1))p" whole) in
		diff* | '--- a/src/gone.c' | '') run -0 prof-grep --diff part cov ;;
		*) run -1 prof-grep --diff part cov ;;
		esac
	done
	cut_short 2 whole >part
	run -1 prof-grep --diff part cov
	contains "$output" 'its last line has no newline'
}

@test "a diff that has lost or gained a line is refused" {
	cover a.c b.c >cov
	for file in a.c b.c; do
		printf '%s\n' "diff --git a/$file b/$file" 'index 1111111..2222222 100644' "--- a/$file" "+++ b/$file" \
			'@@ -1,2 +1,2 @@' ' same' -old +new '@@ -9 +9 @@' -old +new
	done >whole
	for script in 3d 4d 5d 6d 7d 8d 9d 3,4d 3,11d 5,11d 6p 7p 8p 11p '7,8s/^./ /;8d'; do
		sed "$script" whole >damaged
		run -1 prof-grep --diff damaged cov
		contains "$output" 'damaged: line '
	done
}

@test "a series that is newest first is refused, whatever its patches do" {
	start_repository
	cover src/a.c >cov
	edit src/a.c 's/^9$/nine/' && commit change
	edit src/a.c 1,3d && commit 'only delete'
	git mv src/a.c src/b.c && commit 'only rename'
	edit src/b.c 1d && commit 'delete again'
	git rm -q src/b.c && commit remove
	for last in 0 1 2 3; do
		git log -p -M -2 HEAD~$last >backward.diff
		run -1 prof-grep --diff backward.diff cov
		contains "$output" 'is changed twice, but not in order'
		git log -p -M -2 --reverse HEAD~$last | prof-grep --diff - cov
	done
	printf '%b\n' '--- a.c\tv2' '+++ a.c\tv3' '@@ -1 +0,0 @@' -x '--- a.c\tv1' '+++ a.c\tv2' '@@ -9 +9 @@' -x +y >backward.diff
	run -1 prof-grep --diff backward.diff cov
}

@test "a diff that only names a changed source is refused" {
	cover /r/a.c >cov
	mkdir v1 v2 && echo 1 >v1/a.c && echo 2 >v2/a.c && touch v1/removed.c v2/a.o
	run -1 diff -ru v1 v2
	equal "$(prof-grep --diff - cov <<<"$output" | places)" /r/a.c:1
	echo 1 >v2/new.c
	run -1 diff -ru v1 v2
	run -1 prof-grep --diff - cov <<<"$output"
	contains "$output" 'only names v2/new.c'
	printf '%s\n' 'diff --git a/a.c b/a.c' 'index 1111111..2222222' 'Binary files a/a.c and b/a.c differ' >binary.diff
	run -1 prof-grep --diff binary.diff cov
	contains "$output" 'git diff --text'
}

@test "git diff -D, which shows no lines of a deleted file, is whole" {
	start_repository
	edit src/a.c 's/^3$/three/'
	git rm -q src/old.c
	cover src/a.c src/old.c >cov
	git diff -D HEAD >change.diff
	equal "$(prof-grep --diff change.diff cov | places)" src/a.c:3
}
