#!/usr/bin/env bats
# Installing as a user or a packager would. "make check-install" runs this, with PROF_TARBALL set.
load ../lib/common

JOBS=$(getconf _NPROCESSORS_ONLN)
unset MAKEFLAGS MFLAGS MAKELEVEL

# Makes a repository of the source tree as it stands, whether or not that is a checkout.
snapshot() {
	git init -q --bare "$1"
	git --git-dir="$1" --work-tree="$TOP" add -A
	git --git-dir="$1" --work-tree="$TOP" -c user.name=t -c user.email=t@localhost commit -qm t
}

unpack() {
	tar xzf "$PROF_TARBALL"
	mv prof-* source
}

# With the sources gone and the prefix moved, it merges just as the reference build does.
does_the_job_when_moved() {
	rm -rf source build
	mv prefix moved
	prof-llvm merge -o expected "$DATA"/demo/*.profraw
	env PATH="$PWD/moved/libexec/prof" llvm-profdata merge -o linked "$DATA"/demo/*.profraw
	cmp expected linked
	moved/bin/prof-parse "$DATA"/demo/*.profraw | moved/bin/prof-merge |
		moved/bin/prof-fmt -t indexed -o piped
	cmp expected piped
}

@test "the tarball lacks no file" {
	need git
	snapshot "$PWD/origin"
	run -0 comm -23 <(git --git-dir=origin ls-tree -r --name-only HEAD | sort) \
		<(tar tzf "$PROF_TARBALL" | cut -d/ -f2- | sort)
	equal "$output" ""
}

@test "the tarball installs with a C compiler, make and the tools of POSIX" {
	unpack
	mkdir build tools
	for tool in cc as ld ar ranlib make sh awk basename cat chmod cmp cp diff dirname expr grep \
		ln ls mkdir mv rm rmdir sed sleep sort touch tr uname; do
		ln -s "$(command -v $tool)" tools
	done
	env -i PATH="$PWD/tools" PREFIX="$PWD/prefix" sh -ec "cd build
		../source/configure -q --prefix=\"\$PREFIX\" CFLAGS=-O0
		make -s -j $JOBS install" >/dev/null
	does_the_job_when_moved
}

@test "a clone installs, and building it leaves nothing for git to report" {
	need git autoreconf
	snapshot "$PWD/origin"
	git clone -q "file://$PWD/origin" source
	(cd source && autoreconf -i && ./configure -q --prefix="$OLDPWD/prefix" CFLAGS=-O0)
	make -s -C source -j "$JOBS" install >/dev/null
	equal "$(git -C source status --porcelain)" ""
	does_the_job_when_moved
}
