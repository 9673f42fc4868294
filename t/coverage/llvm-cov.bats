#!/usr/bin/env bats
# The drop-in writes what llvm-cov writes.

load ../lib/common

# build NAME SCRIPT: runs the script in a copy of the sources, and merges the profiles it leaves.
build() {
	cp -R "$DATA/coverage/src" "$BATS_FILE_TMPDIR/$1"
	(
		cd "$BATS_FILE_TMPDIR/$1" || exit
		export LLVM_PROFILE_FILE=%p.profraw COV='-w -fprofile-instr-generate -fcoverage-mapping'
		sh -ec "$2" >/dev/null
		llvm-profdata-22 merge -sparse ./*.profraw -o all.profdata
	)
}

# shellcheck disable=SC2016 # the scripts expand their own variables
setup_file() {
	need clang-22 clang++-22 clang-19 llvm-profdata-22 llvm-cov-22 jq c++filt
	build lexer 'clang-22 $COV -fcoverage-mcdc lexer.c -o app; ./app; ./app x 12'
	build logic 'clang-22 $COV -fcoverage-mcdc logic.c -o app; ./app; ./app x 12'
	build old 'clang-19 $COV -fcoverage-mcdc logic.c -o app; ./app; ./app x 12'
	build bytes 'clang-22 $COV -mllvm -enable-single-byte-coverage lexer.c -o app; ./app'
	build store 'clang++-22 $COV -std=c++17 -Istore/include store/tests/words.cpp \
		store/lib/fill.cpp -o app; ./app; ./app x'
}

enter() {
	cd "$BATS_FILE_TMPDIR/$1" || return
}

ours() {
	prof-llvm cov "$1" -instr-profile=all.profdata app "${@:2}"
}

# agree COMMAND [WORD...]: both tools write the same bytes, and do write some.
agree() {
	llvm-cov-22 "$1" -instr-profile=all.profdata app "${@:2}" >"$BATS_TEST_TMPDIR/theirs"
	PROF_LLVM=22 ours "$@" >"$BATS_TEST_TMPDIR/ours"
	[ -s "$BATS_TEST_TMPDIR/ours" ]
	cmp "$BATS_TEST_TMPDIR/theirs" "$BATS_TEST_TMPDIR/ours" || fail "$PWD: $* differs"
}

agree_on_all() {
	for name in lexer logic old bytes store; do
		enter $name
		agree "$@"
	done
}

@test "export writes llvm-cov's JSON" {
	agree_on_all export
	agree export -summary-only
	agree export -skip-expansions -skip-functions -ignore-filename-regex=include
}

@test "export writes llvm-cov's lcov" {
	agree_on_all export -format=lcov
	agree export -format=lcov -unify-instantiations=false
	agree export -format=lcov -skip-branches -skip-functions
	agree export -format=lcov -summary-only
}

@test "report writes llvm-cov's tables" {
	agree_on_all report -show-instantiation-summary -show-mcdc-summary -use-color
	agree report -show-region-summary=false -show-branch-summary=0
	agree report -ignore-filename-regex=.
	agree report -show-functions -show-mcdc-summary -Xdemangler c++filt -Xdemangler -n store
}

@test "show writes llvm-cov's listings" {
	agree_on_all show
	agree_on_all show -use-color -show-line-counts-or-regions -show-expansions -show-mcdc \
		-show-branches=count
	agree show -show-regions -show-branches=percent -Xdemangler=c++filt
	agree show -show-instantiations=false -binary-counters store/include/store.h
}

@test "show selects functions by name and by coverage" {
	enter store
	printf '%s\n' '# chosen' 'allowlist_fun:*weigh*' '[other]' 'allowlist_fun:main' \
		>"$BATS_TEST_TMPDIR/list"
	agree show -name=put -name-regex='^main$'
	agree show -name-allowlist="$BATS_TEST_TMPDIR/list"
	agree show -name=Store -region-coverage-lt=100 -line-coverage-gt=99.5
}

@test "show fills a directory at llvm-cov's paths" {
	enter lexer
	llvm-cov-22 show -instr-profile=all.profdata app -project-title=T -o "$BATS_TEST_TMPDIR/theirs"
	ours show -project-title=T -o "$BATS_TEST_TMPDIR/ours"
	cd "$BATS_TEST_TMPDIR"
	diff -r theirs/coverage ours/coverage
	grep -q '^TOTAL' ours/index.txt
	equal "$(sed '$d' ours/index.txt)" "$(sed '$d' theirs/index.txt)"
}

@test "-sources makes the operands after it sources" {
	enter lexer
	prof-llvm cov report -instr-profile all.profdata -object app -sources lexer.h kinds.inc \
		>"$BATS_TEST_TMPDIR/table"
	equal "$(awk '/^[a-z]/ { print $1 }' "$BATS_TEST_TMPDIR/table" | xargs)" "lexer.h kinds.inc"
}

@test "a missing source is named, and -path-equivalence finds a moved one" {
	cp "$DATA/coverage/src/logic.c" .
	clang-22 -fprofile-instr-generate -fcoverage-mapping -w logic.c -o app
	LLVM_PROFILE_FILE=run.profraw ./app
	llvm-profdata-22 merge run.profraw -o all.profdata
	mkdir moved
	mv logic.c moved
	run -0 ours show
	contains "$output" "error: $PWD/logic.c: No such file or directory"
	agree show -path-equivalence="$PWD,$PWD/moved"
	agree show -path-equivalence=/nowhere,/else -path-equivalence="$PWD,$PWD/moved" moved/logic.c
}

@test "CRLF, a byte order mark, and quotes in a path are kept as llvm-cov keeps them" {
	printf '\357\273\277int main(int n, char **v)\r\n{\r\n\treturn n > 1 ? 1 : 0;\r\n}' >'a"é\b.c'
	clang-22 -fprofile-instr-generate -fcoverage-mapping -w ./*.c -o app
	LLVM_PROFILE_FILE=run.profraw ./app
	llvm-profdata-22 merge run.profraw -o all.profdata
	agree show -show-regions -use-color
	agree export
}

@test "the JSON's version follows the release" {
	version() {
		jq -r '"\(.version) \(.data[0].files[0].mcdc_records[0] | length)"'
	}
	enter logic
	equal "$(ours export | version)" "3.1.0 11"
	equal "$(ours export --llvm 21 | version)" "3.0.1 10"
	equal "$(PROF_LLVM=19 ours export | version)" "2.0.1 7"
	ln -s "$BUILD/prof-llvm" "$BATS_TEST_TMPDIR/llvm-cov-16"
	equal "$("$BATS_TEST_TMPDIR/llvm-cov-16" export -instr-profile=all.profdata app | version)" \
		"2.0.1 0"
	enter old
	prof-llvm merge ./*.profraw -o "$BATS_TEST_TMPDIR/merged"
	equal "$(prof-llvm cov export -instr-profile="$BATS_TEST_TMPDIR/merged" app | version)" "2.0.1 7"
}

@test "the reports are written from function records alone" {
	enter logic
	prof-cov --functions -p all.profdata app >"$BATS_TEST_TMPDIR/stream"
	ours show -show-mcdc -show-expansions >"$BATS_TEST_TMPDIR/direct"
	prof-llvm-cov show --records "$BATS_TEST_TMPDIR/stream" -show-mcdc -show-expansions |
		cmp - "$BATS_TEST_TMPDIR/direct"
	bash -c "$(ours show -show-mcdc -show-expansions --explain)" | cmp - "$BATS_TEST_TMPDIR/direct"
	prof-cov -p all.profdata app >"$BATS_TEST_TMPDIR/lines"
	run -1 prof-llvm-cov report --records "$BATS_TEST_TMPDIR/lines"
	contains "$output" "prof-cov --functions"
}

@test "a profile may be raw, or empty" {
	enter bytes
	equal "$(prof-llvm cov report -instr-profile="$(echo ./*.profraw)" app)" "$(ours report)"
	enter logic
	equal "$(prof-llvm cov export -format=lcov -empty-profile app)" \
		"$(llvm-cov-22 export -format=lcov -empty-profile app)"
}

@test "a pattern with an empty alternative ignores nothing" {
	enter lexer
	agree report -ignore-filename-regex=
	agree report -ignore-filename-regex='lexer|'
	run -0 ours report -ignore-filename-regex='(a'
	contains "$output" "'(a' matches nothing"
}

@test "mistakes are refused with status 1" {
	enter lexer
	run -1 prof-llvm cov report app
	contains "$output" "-instr-profile"
	run -1 prof-llvm cov report -instr-profile=all.profdata
	contains "$output" "No filenames specified"
	run -1 prof-llvm cov report -instr-profile=absent app
	contains "$output" "absent: No such file"
	run -1 prof-llvm cov report -instr-profile=all.profdata lexer.c
	contains "$output" "'lexer.c': expected an object"
	run -1 ours report -show-functions
	contains "$output" "source files must be specified"
	run -1 ours show -format=lcov
	contains "$output" "llvm-cov export"
	run -1 ours show -path-equivalence=a
	contains "$output" "'from,to'"
	run -1 ours show -Xdemangler=no-such-demangler
	contains "$output" "no-such-demangler"
	run -1 prof-llvm cov convert-for-testing
	contains "$output" "unknown command 'convert-for-testing'"
}

@test "-include-filename-regex keeps the files that match it" {
	enter store
	ours report -include-filename-regex=store/include/ |
		same_as ours report -ignore-filename-regex='store/(lib|tests)/'
	ours export -format=lcov -include-filename-regex='\.cpp$' -include-filename-regex=store/ \
		-ignore-filename-regex=words | grep ^SF: >"$BATS_TEST_TMPDIR/files"
	equal "$(sed 's,.*/,,' "$BATS_TEST_TMPDIR/files")" fill.cpp
	run -0 ours report -include-filename-regex='(a'
	contains "$output" 'matches nothing'
	lacks "$output" fill.cpp
}

@test "patterns are in llvm-cov's dialect" {
	enter store
	for pattern in '.*?words' '\w+s' 'words\.cpp\b' '[[:<:]]words' 'word[[:>:]]' '\<words' 'w{,1}ords' 'words|{' \
		'words|)' 'words|^*' 'words|a{256}' 'words|a{2}{3}' 'words|[\w-]' '(?i)words' 'wo()rds' 'w{1}or\ds' \
		'(l)\1' '[]w[:digit:]]ords' '[^]|]ords' "words|\\"; do
		agree report -ignore-filename-regex="$pattern"
	done
	run -0 --separate-stderr ours report -ignore-filename-regex='\w+s'
	# shellcheck disable=SC2154 # bats sets stderr
	contains "$stderr" '\w is only the letter w'
}

@test "a branch's count keeps its 64 bits in a tracefile" {
	records 'f function h0000000000000001 - 4294967297,4294967296,1 files:a.c map:1.1-3.2;b2.1-2.2' |
		prof-llvm-cov export -format=lcov --records - >out.info
	equal "$(grep ^BRDA out.info | xargs)" 'BRDA:2,0,0,4294967296 BRDA:2,0,1,1'
}

@test "every command obeys prof-grep's selection of files" {
	prof-cov --functions -p "$BATS_FILE_TMPDIR/store/all.profdata" "$BATS_FILE_TMPDIR/store/app" >all.prof
	prof-grep --path include all.prof -o part.prof
	for command in 'export -format=lcov' 'export -summary-only' report show 'show -format=html'; do
		# shellcheck disable=SC2086
		prof-llvm-cov $command --records part.prof >out
		# shellcheck disable=SC2086
		same_as prof-llvm-cov $command --records all.prof -ignore-filename-regex='store/(lib|tests)/' <out
	done
}

@test "and its selection of lines" {
	prof-cov --functions -p "$BATS_FILE_TMPDIR/logic/all.profdata" "$BATS_FILE_TMPDIR/logic/app" >all.prof
	for step in 2 3 7; do
		{
			printf '%s\n' '--- a/logic.c' '+++ b/logic.c'
			numbers 1 200 | awk -v step=$step '$1 % step == 0 { printf "@@ -%d +%d @@\n-a\n+b\n", $1, $1 }'
		} | prof-grep --diff - all.prof -o patch.prof
		prof-fmt -t lcov patch.prof >expected.info
		prof-llvm-cov export -format=lcov --records patch.prof >out.info
		grep '^DA:' out.info | same_as grep '^DA:' expected.info
		equal "$(sed -n 's/^BRDA:\([0-9]*\).*/\1/p' out.info | awk -v step=$step '$1 % step')" ''
		# llvm-cov's totals leave out the lines that define macros.
		equal "$(prof-llvm-cov export --records patch.prof | jq '.data[0].totals.lines.count')" \
			"$(awk -F'[:,]' 'NR == FNR { macro[NR] = /^#/; next } $1 == "DA" && !macro[$2]' \
				"$BATS_FILE_TMPDIR/logic/logic.c" out.info | count_lines)"
		equal "$(prof-llvm-cov show --records patch.prof | grep -c '^ *[0-9]*| *[0-9]')" "$(grep -c ^DA: out.info)"
	done
	prof-merge all.prof patch.prof -o sum.prof
	run -1 prof-llvm-cov report --records sum.prof
	contains "$output" 'the stream sums different selections of this file'
}
