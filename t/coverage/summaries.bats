#!/usr/bin/env bats
# What prof-fmt writes for a CI service: Cobertura, Markdown, and the status of its gates.
# shellcheck disable=SC2016,SC2154 # backticks are Markdown; bats sets stderr

load ../lib/common

small_project() {
	records "$1/src/a.c line 1 5 - fn:5:_Z3runv" \
		"$1/src/a.c line 2 5 7.0:5,7.1:0" \
		"$1/src/a.c line 3 0 -" \
		"$1/src/a.c line 4 0 - fn:0:unused" \
		"$1/src/deep/b.c line 1 9000000000 -" \
		"$1/src/z.c line 1 1 -" \
		"$1/top.c line 1 0 -"
}

# mostly_covered MISSED TOTAL
mostly_covered() {
	awk -v missed="$1" -v total="$2" \
		'BEGIN { for (i = 1; i <= total; i++) printf "a.c\tline\t%d\t%d\t-\n", i, (i > missed) }'
}

is_valid() {
	xmllint --nonet --noout --dtdvalid "$DATA/coverage/cobertura.dtd" "$1"
}

query() {
	xmllint --nonet --xpath "$1" report.xml
}

@test "cobertura is valid, and has the totals of the other reports" {
	need xmllint
	small_project /p | SOURCE_DATE_EPOCH=77 prof-fmt -t cobertura >report.xml
	is_valid report.xml
	equal "$(query 'concat(/*/@lines-covered, "/", /*/@lines-valid, " ", /*/@line-rate)')" '4/7 0.5714'
	equal "$(query 'concat(/*/@branches-covered, "/", /*/@branches-valid, " ", /*/@timestamp)')" '1/2 77'
	equal "$(query '//package/@name' | xargs)" 'name=. name=src name=src/deep'
	equal "$(query 'count(//package[@name="src"]//class)')" 2
	equal "$(query 'string(//class/lines/line[@branch="true"]/@condition-coverage)')" '50% (1/2)'
	equal "$(query 'string(//method[@name="unused"]//line/@hits)')" 0
	equal "$(query 'string(//class[@filename="src/deep/b.c"]//line/@hits)')" 2147483647
	equal "$(query 'string(//source)')" /p
}

@test "cobertura names files from the working directory, as GitLab wants" {
	need xmllint
	{ small_project "$(pwd -P)" | grep deep; records '/usr/include/x.h line 1 1 -'; } |
		prof-fmt -t cobertura >report.xml
	equal "$(query 'string(//source)')" "$(pwd -P)"
	equal "$(query '//class/@filename' | xargs)" 'filename=/usr/include/x.h filename=src/deep/b.c'
}

@test "cobertura can demangle its methods, or leave them out" {
	need xmllint c++filt
	small_project /p | prof-fmt -t cobertura --demangle >report.xml
	equal "$(query 'string(//method[@name="run()"]/@signature)')" _Z3runv
	small_project /p | prof-fmt -t cobertura --no-methods >report.xml
	is_valid report.xml
	equal "$(query 'count(//method)')" 0
}

@test "cobertura tells apart the methods of a name that starts on two lines" {
	need xmllint
	records 'a.c line 1 1 - fn:1:f' 'a.c line 9 0 - fn:0:f' 'b.c line 5 1 - fn:1:f' |
		prof-fmt -t cobertura >report.xml
	is_valid report.xml
	equal "$(query 'count(//method[@name="f"][@signature=""])')" 2
	equal "$(query 'string(//method[@signature="(line 9)"]//line/@hits)')" 0
}

@test "cobertura has one class for a relative path and its absolute form" {
	need xmllint
	records 'a.c line 1 1 -' "$(pwd -P)/a.c line 1 0 -" | prof-fmt -t cobertura >report.xml
	equal "$(query 'count(//class[@filename="a.c"])')" 1
	equal "$(query 'string(//class//line/@hits)')" 1
}

@test "a file with branches or functions but no counted line is in the reports and the gates" {
	records 'a.c uncounted 2 0 0.0:0,0.1:0 fn:0:f' 'b.c line 1 1 0.0:1 fn:1:g' >cov.prof
	for type in table markdown cobertura html lcov; do
		run -3 --separate-stderr prof-fmt -t $type --fail-under-branches 50 cov.prof
		[[ $output == *a.c* && $stderr == *'of branches are covered (1 of 3)'* ]]
		run -3 prof-fmt -t $type --fail-under-functions 51 cov.prof
	done
}

@test "the demangler of cobertura and html may have arguments" {
	small_project /p >cov.prof
	for type in cobertura html; do
		prof-fmt -t $type --demangler "sed 's/_Z3runv/was run/'" cov.prof >report
		grep -q '[">]was run["<]' report
		run -1 prof-fmt -t $type --demangler ' ' cov.prof
		equal "${lines[0]}" 'prof-fmt: error: cannot demangle: the command is empty'
	done
}

@test "cobertura is valid whatever the names hold, and with no coverage at all" {
	need xmllint
	records 'a<&">%01%FF%EF%BF%BF.c line 1 1 - fn:1:]]><x>' | prof-fmt -t cobertura >report.xml
	is_valid report.xml
	equal "$(query 'string(//class/@filename)')" 'a<&">%01%FF%EF%BF%BF.c'
	equal "$(query 'string(//method/@name)')" ']]><x>'
	printf '#prof-1{\n#prof-1}\n' | prof-fmt -t cobertura >report.xml
	is_valid report.xml
}

@test "markdown has the totals, and then the files that miss the most" {
	small_project /p | prof-fmt -t markdown >got
	diff - got <<-'END'
		### Coverage: 57.14% of lines

		| | Coverage | Covered | Missed | Total |
		|:--|--:|--:|--:|--:|
		| Lines | 57.14% | 4 | 3 | 7 |
		| Branches | 50.00% | 1 | 1 | 2 |
		| Functions | 50.00% | 1 | 1 | 2 |

		In `/p/`:

		| File | Lines | Branches | Functions | Uncovered lines |
		|:--|--:|--:|--:|:--|
		| `src/a.c` | 50.00% (2/4) | 50.00% (1/2) | 50.00% (1/2) | 3-4 |
		| `top.c` | 0.00% (0/1) | - | - | 1 |
		| `src/deep/b.c` | 100.00% (1/1) | - | - |  |
		| `src/z.c` | 100.00% (1/1) | - | - |  |
	END
}

@test "a path in markdown stays one cell of text" {
	records '`@all`|<b>%0A|.c line 1 1 -' | prof-fmt -t markdown >got
	grep -Fqx '| `` `@all`\|<b>%0A\|.c `` | 100.00% (1/1) | - | - |  |' got
}

@test "markdown fits a comment, and says how many files it left out" {
	awk 'BEGIN { for (i = 1; i <= 5000; i++) printf "src/%d.c\tline\t1\t%d\t-\n", i, (i != 4999) }' >stream
	prof-fmt -t markdown stream >got
	[ "$(wc -c <got)" -le 65000 ]
	grep -Fq '| `4999.c` | 0.00%' got
	grep -qx "Left out for lack of room: $((5000 - $(grep -c '^| `' got))) of 5000 files." got
	equal "$(tail -n 1 got)" '</details>'
	prof-fmt -t markdown --max-size 1M stream >got
	equal "$(grep -c '^| `' got)" 5000
	run -1 prof-fmt -t markdown --max-size 20 stream
	contains "$output" 'more than --max-size'
}

@test "a gate that fails exits with 3, and every report is still written" {
	small_project /p >stream
	for type in lcov table source cobertura markdown; do
		run -3 prof-fmt -t "$type" --fail-under 57.15 -o "$type" stream
		contains "$output" '57.14% of lines are covered (4 of 7), which is under 57.15%'
		[ -s "$type" ]
	done
	run -0 prof-fmt -t table --fail-under 57.14% stream
}

@test "branches and functions have gates of their own" {
	small_project /p >stream
	run -0 prof-fmt -t lcov --fail-under-branches 50 --fail-under-functions 50 stream
	run -3 prof-fmt -t lcov --fail-under-branches 50.001 --fail-under-functions 51 stream
	contains "$output" 'of branches are covered (1 of 2)'
	contains "$output" 'of functions are covered (1 of 2)'
}

@test "a gate is exact, and almost everything is not everything" {
	mostly_covered 1 30000 >stream
	for type in table markdown cobertura; do
		run -3 prof-fmt -t "$type" --fail-under 100 stream
		lacks "$output" '100.00'
		lacks "$output" 'line-rate="1"'
	done
	mostly_covered 43 100 >stream
	run -0 prof-fmt -t table --fail-under 57 stream
}

@test "a bad gate is misuse, and bad input is an error" {
	small_project /p >stream
	for percent in 101 -1 high '' %; do
		run -2 prof-fmt -t table --fail-under "$percent" stream
	done
	run -2 prof-fmt -t csv --fail-under 50 stream
	contains "$output" 'needs a report of coverage'
	run -1 prof-fmt -t table --fail-under 99 stream missing
}
