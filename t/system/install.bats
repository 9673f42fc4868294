#!/usr/bin/env bats
# Installing this build, and the completions. t/port/install.bats starts from nothing.
load ../lib/common

stage() {
	env -u MAKEFLAGS -u MFLAGS make -s -C "$BUILD" prefix=/opt/p exec_prefix=/opt/p \
		bindir=/opt/p/bin libexecdir=/opt/p/libexec datadir=/opt/p/share \
		mandir=/opt/p/share/man "$@" >/dev/null
}

setup_file() {
	stage install DESTDIR="$BATS_FILE_TMPDIR/stage"
	export PREFIX="$BATS_FILE_TMPDIR/moved"
	mv "$BATS_FILE_TMPDIR/stage/opt/p" "$PREFIX"
}

# offers PROGRAM WORD...: the words that bash would offer for the last one, or its fallback.
# shellcheck disable=SC2034,SC2317 # the completion uses these
offers() {
	local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY=() current=${*: -1}
	compopt() { COMPREPLY=("$*"); }
	# shellcheck disable=SC1090
	. "$PREFIX/share/bash-completion/completions/$1"
	_prof "$1" "${current#=}"
	echo "${COMPREPLY[*]}"
}

# typed SHELL-COMMAND SETUP LINE...: types each line at a real shell, and prints what it became.
typed() {
	local shell=$1 line
	{
		echo "$2"
		shift 2
		for line; do
			printf '%b\001echo >>lines \n' "$line"
		done
		echo exit
	} | HOME=$PWD TERM=vt100 SHELL=/bin/sh timeout 120 script -qec "$shell" /dev/null >screen
	cat lines
}

completes_at_a_terminal() {
	mkdir folder
	touch folded.prof
	run -0 typed "$@" 'prof-fmt --deta\t-t extb\t--kind=sam\tfolded\t' \
		'prof-llvm --llvm 19 me\t-failure-m\tsal\t--debug-file-directory f\tx'
	equal "${lines[0]}" 'prof-fmt --detailed-summary -t extbinary --kind=sample folded.prof'
	equal "${lines[1]}" \
		'prof-llvm --llvm 19 merge -failure-mode salvage --debug-file-directory folder/x'
}

@test "every program is installed with its page and its completion" {
	for program in "$BUILD"/prof-*; do
		[ -f "$program" ] && [ -x "$program" ] || continue
		name=${program##*/}
		run -0 "$PREFIX/bin/$name" --version
		[ -f "$PREFIX/share/man/man1/$name.1" ] || fail "$name has no page"
		contains "$(offers "$name" --)" --help
		contains "$(head -n 1 "$PREFIX/share/zsh/site-functions/_prof") " " $name "
	done
}

@test "every page is installed" {
	for page in "$TOP"/man/*.[1-9]; do
		cmp "$page" "$PREFIX/share/man/man${page##*.}/${page##*/}"
	done
}

@test "every header is listed, or the tarball would lack it" {
	cd "$TOP"
	run -0 comm -23 <(find common filters -name '*.h' | sort) \
		<(grep -o '[^[:space:]]*\.h' "$BUILD/Makefile" | sort)
	equal "$output" ""
}

@test "the make rules and the cluster recipes are installed" {
	equal "$(cd "$PREFIX/share/prof" && echo *)" "prof-parallel prof-spark.py prof.mk"
}

@test "llvm-profdata is a relative link outside bin, and works in a moved prefix" {
	[ ! -e "$PREFIX/bin/llvm-profdata" ]
	equal "$(readlink "$PREFIX/libexec/prof/llvm-profdata")" ../../bin/prof-llvm
	env PATH="$PREFIX/libexec/prof" llvm-profdata merge -o linked "$DATA"/demo/*.profraw
	prof-llvm merge -o direct "$DATA"/demo/*.profraw
	cmp linked direct
}

@test "llvm-cov is a link beside it" {
	[ ! -e "$PREFIX/bin/llvm-cov" ]
	run -0 env PATH="$PREFIX/libexec/prof" llvm-cov export --help
	contains "$output" --skip-expansions
	contains "$(offers prof-llvm cov show -)" --show-mcdc
}

@test "so are the converters of perf's recordings, and gcov" {
	for link in llvm-profgen create_llvm_prof create_gcov gcov gcov-12 gcov-tool-16; do
		[ ! -e "$PREFIX/bin/$link" ]
		run -0 "$PREFIX/libexec/prof/$link" --help
	done
	equal "$(readlink "$PREFIX/libexec/prof/gcov-12")" ../../bin/prof-gcov
	equal "$(offers prof-llvm profgen --format '')" "extbinary binary text gcc"
}

@test "the link reaches a bindir anywhere, and can be installed twice" {
	for _ in 1 2; do
		stage install-exec DESTDIR="$PWD/a stage" bindir=/usr/bin/ libexecdir=/usr/lib/x/libexec
	done
	equal "$(readlink 'a stage/usr/lib/x/libexec/prof/llvm-profdata')" ../../../../bin/prof-llvm
}

@test "uninstall leaves no file" {
	mkdir opt
	cp -RP "$PREFIX" opt/p
	stage uninstall DESTDIR="$PWD"
	equal "$(find opt ! -type d -o -name prof)" ""
}

@test "completion offers exactly the options of --help" {
	for command in "$PREFIX"/bin/* 'prof-llvm '{merge,show,overlap,order,profgen}; do
		read -ra words <<<"${command##*/}"
		[ "${words[*]}" != prof-llvm ] || continue
		expected=$("${words[@]}" --help | sed -n 's/^  .\{4\}\(--[^ ]*\).*/\1/p' | xargs)
		contains "$expected" --help
		equal "$(offers "${words[@]}" -)" "$expected"
	done
}

@test "completion offers an option's choices, however it is spelled" {
	equal "$(offers prof-parse --failure-mode '')" "any all warn salvage"
	equal "$(offers prof-parse --failure-mode =)" "any all warn salvage"
	equal "$(offers prof-parse --failure-mode = a)" "any all"
	equal "$(offers prof-overlap -t '')" "text tsv"
	equal "$(offers prof-inline --scope '')" "Function Module"
	contains "$(offers prof-fmt -t '')" "folded svg pprof"
}

@test "completion tells files, directories, commands and numbers apart" {
	equal "$(offers prof-merge '')" "-o default"
	equal "$(offers prof-merge -o '')" "-o default"
	equal "$(offers prof-merge -- -)" "-o default"
	equal "$(offers prof-merge --memory '')" ""
	equal "$(offers prof-run --spool '')" "-o dirnames"
	equal "$(offers prof-run -o out prof-overl | tr ' ' '\n' | sort -u)" prof-overlap
	equal "$(offers prof-run ls --)" "-o default"
}

@test "completion knows subcommands" {
	equal "$(offers prof-llvm '')" "merge show overlap order cov profgen"
	equal "$(offers prof-llvm --llvm 19 o)" "overlap order"
	equal "$(offers prof-llvm --e)" --explain
	equal "$(offers prof-llvm show -show-format '')" "text json yaml"
	equal "$(offers prof-llvm merge -spa)" -sparse
	equal "$(offers prof-llvm merge '')" "-o default"
	equal "$(offers prof-layout -b '')" "nest flat"
	equal "$(offers prof-layout nest '')" "-o default"
}

@test "completion works with mawk and gawk" {
	need mawk gawk
	for awk in mawk gawk; do
		mkdir $awk
		ln -s "$(command -v $awk)" $awk/awk
		equal "$(PATH=$PWD/$awk:$PATH offers prof-llvm merge --version --correlate '')" \
			"debug-info binary"
	done
}

@test "bash completes at a terminal" {
	need_script
	need timeout
	completes_at_a_terminal 'bash --norc -i' ". '$PREFIX/share/bash-completion/completions/prof'"
}

@test "zsh completes at a terminal" {
	need_script
	need timeout zsh
	echo "fpath+=('$PREFIX/share/zsh/site-functions'); autoload compinit; compinit -u -D" >rc
	completes_at_a_terminal 'zsh -f -i' 'bindkey -e; . ./rc'
}
