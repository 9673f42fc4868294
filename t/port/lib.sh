# shellcheck shell=sh
# What the scripts here and in t/fuzz share. Each is run by make in a build directory, whose programs
# are the reference, after it has put a copy of the distribution in .build/source.

here=$(cd "$(dirname "$0")/../port" && pwd)
reference=$PWD
work=$PWD/.build
jobs=$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)
unset MAKEFLAGS MFLAGS MAKELEVEL

# configure NAME [ARGUMENT...]: configures afresh in $work/NAME, for $make and $shell.
configure() (
	directory=$work/$1
	shift
	rm -rf "$directory" && mkdir "$directory" && cd "$directory" &&
		CONFIG_SHELL=$(command -v "${shell:-sh}") && export CONFIG_SHELL &&
		"$CONFIG_SHELL" ../source/configure -q --enable-werror MAKE="${make:-make}" "$@"
)

# compile NAME [GOAL...]
compile() (
	cd "$work/$1" && shift && "${make:-make}" -s -j "$jobs" "$@" >/dev/null
)

# build NAME [CONFIGURE-ARGUMENT...]
build() {
	configure "$@" && compile "$1"
}

# battery PROGRAMS NAME: leaves the results in $work/NAME.results.
battery() {
	rm -rf "$work/$2.results" && "${shell:-sh}" "$here/battery" "$1" "$work/$2.results"
}

battery_of_reference() {
	battery "$reference" reference
}

# agrees PROGRAMS NAME: they give the bytes that the reference gave.
agrees() {
	battery "$1" "$2" && diff -r "$work/reference.results" "$work/$2.results"
}
