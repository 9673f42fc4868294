#!/usr/bin/env bats
# The command lines with which real tools call llvm-cov, on links that are named as LLVM's programs.

load ../lib/common

setup_file() {
	need clang++-22 llvm-profdata-22 llvm-cov-22 jq c++filt
	cd "$BATS_FILE_TMPDIR" || return
	mkdir links
	ln -s "$BUILD/prof-llvm" links/llvm-cov
	ln -s "$BUILD/prof-llvm" links/llvm-profdata
	cp -R "$DATA/coverage/src/store" .
	set -- -w -std=c++17 -fprofile-instr-generate -fcoverage-mapping -Istore/include
	clang++-22 "$@" -fPIC -shared store/lib/fill.cpp -o libfill.so
	clang++-22 "$@" store/tests/words.cpp ./libfill.so -o app
	LLVM_PROFILE_FILE=%m.profraw ./app >/dev/null
	links/llvm-profdata merge -sparse ./*.profraw -o all.profdata
}

LINKS=$BATS_FILE_TMPDIR/links
PROFILE=-instr-profile=all.profdata

# calls WORD...: the link writes the bytes that llvm-cov writes, and does write some.
calls() {
	cd "$BATS_FILE_TMPDIR" || return
	llvm-cov-22 "$@" >"$BATS_TEST_TMPDIR/theirs"
	PROF_LLVM=22 "$LINKS/llvm-cov" "$@" >"$BATS_TEST_TMPDIR/ours"
	[ -s "$BATS_TEST_TMPDIR/ours" ]
	cmp "$BATS_TEST_TMPDIR/theirs" "$BATS_TEST_TMPDIR/ours" || fail "$* differs"
}

@test "the link gives a version, and lists the options that cargo-llvm-cov looks for" {
	run -0 "$LINKS/llvm-cov" --version
	contains "$output" "LLVM version 22"
	run -0 "$LINKS/llvm-cov" show --help
	contains "$output" "-show-mcdc"
}

@test "cargo-llvm-cov's command lines" {
	set -- "$PROFILE" -object app -object libfill.so -ignore-filename-regex \
		'/rustc/([0-9a-f]+|[0-9]+\.[0-9]+\.[0-9]+)/|^/my\-crate(/.*)?/(tests|benches)/|/tests($|/)'
	calls report -use-color=0 "$@"
	calls export -format=text "$@" -summary-only
	calls export -format=lcov -use-color=0 "$@" -skip-functions
	calls show -format=text -use-color=1 "$@" -show-instantiations=false \
		-show-line-counts-or-regions -show-expansions -show-branches=count -show-mcdc \
		-Xdemangler=c++filt
}

@test "cargo-llvm-cov itself reports the same through the links" {
	need cargo cargo-llvm-cov
	mkdir src
	printf '%s\n' '[package]' 'name = "ledger"' 'version = "0.1.0"' 'edition = "2021"' >Cargo.toml
	{ cat "$DATA/coverage/src/ledger.rs"; echo '#[test] fn runs() { main() }'; } >src/main.rs
	export LLVM_COV=$LINKS/llvm-cov LLVM_PROFDATA=$LINKS/llvm-profdata PROF_LLVM=22
	cargo llvm-cov --offline --no-report
	for format in --summary-only --json --lcov --text --codecov; do
		cargo llvm-cov report --offline $format >ours
		LLVM_COV=llvm-cov-22 LLVM_PROFDATA=llvm-profdata-22 \
			cargo llvm-cov report --offline $format >theirs
		[ -s ours ]
		cmp ours theirs
	done
}

@test "gcovr's command line gives the members that it reads, in version 2" {
	calls export --instr-profile=all.profdata app
	PROF_LLVM=19 "$LINKS/llvm-cov" export --instr-profile=all.profdata app >"$BATS_TEST_TMPDIR/old"
	cd "$BATS_TEST_TMPDIR"
	equal "$(jq -r '.type + " " + .version' old)" "llvm.coverage.json.export 2.0.1"
	equal "$(jq -c .data old)" "$(jq -c .data theirs)"
}

@test "grcov's, Bazel's, SwiftPM's and ClickHouse's" {
	calls export app --instr-profile all.profdata --format lcov
	calls export -instr-profile all.profdata -format=lcov '-ignore-filename-regex=tests/.+' \
		-object app -object libfill.so
	calls export "$PROFILE" app
	calls export "$PROFILE" -object app -format=lcov -path-equivalence=/build,/src \
		-ignore-filename-regex=contrib -skip-expansions
}

@test "Chromium's and LLVM's own" {
	calls show -format=text -compilation-dir="$BATS_FILE_TMPDIR" "$PROFILE" app -object=libfill.so \
		-Xdemangler c++filt -Xdemangler -n store/include -ignore-filename-regex=third_party
	calls export -format=lcov "$PROFILE" app -object=libfill.so store/lib
	calls export -skip-expansions -skip-functions -num-threads 2 -compilation-dir "$PWD" \
		-summary-only -arch=x86_64 "$PROFILE" app -object libfill.so store
	calls report app -object libfill.so "$PROFILE" store
}

@test "OSS-Fuzz's and FuzzBench's" {
	set -- "$PROFILE" -object=app -path-equivalence=/,/ -ignore-filename-regex='.*src/libfuzzer/.*'
	calls export -summary-only "$@"
	calls show -line-coverage-gt=0 --show-branches=count --show-expansions "$@"
	calls export -format=text -num-threads=1 -region-coverage-gt=0 -skip-expansions app "$PROFILE"
}
