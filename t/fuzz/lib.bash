# Loaded by the scripts here, which make runs with SANITIZER_CC set. They compile for
# themselves, because a source tree that is configured cannot be configured again with other flags.
# shellcheck shell=bash

set -eu -o pipefail
export LC_ALL=C
TOP=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck disable=SC2034
DATA=$TOP/t/data
read -ra compiler <<<"$SANITIZER_CC -std=c11 -pthread -ffp-contract=off -O1 -g"
compiler+=("-I$TOP/common" -fno-sanitize-recover=all)
compiler+=(-D_XOPEN_SOURCE=700 -D_GNU_SOURCE -DHAVE_AVX2_TARGET)
compiler+=('-DPACKAGE_NAME="prof"' '-DPACKAGE_VERSION="1"')
! command -v ccache >/dev/null || compiler=(ccache "${compiler[@]}")

# compile SANITIZERS FOLDER...: the C files below each FOLDER of the source, to objects/FOLDER.
compile() {
	local sanitizers=$1
	shift
	(cd "$TOP" && find "$@" -name '*.c') | sed 's/\.c$//' >sources
	sed 's|^|objects/|; s|/[^/]*$||' sources | sort -u | xargs mkdir -p
	xargs -P "$(getconf _NPROCESSORS_ONLN)" -I {} \
		"${compiler[@]}" "-fsanitize=$sanitizers" -c "$TOP/{}.c" -o objects/{}.o <sources
	(cd "$TOP/common/report/html" && awk -f embed.awk style.css control.js) >html-assets.c
	"${compiler[@]}" -c html-assets.c
	rm -f libprof.a
	sed -n 's|^common/.*|objects/&.o|p' sources | xargs ar qcs libprof.a html-assets.o
}

# link_program SANITIZERS PROGRAM OBJECT...
link_program() {
	"${compiler[@]}" "-fsanitize=$1" -o "$2" "${@:3}" libprof.a -lm
}

# shellcheck disable=SC2034
BY_DWARF=(-g -mllvm -disable-vp -mllvm -profile-correlate=debug-info)
# shellcheck disable=SC2034
BY_SECTIONS=(-mllvm -disable-vp -mllvm -profile-correlate=binary)

# run_sample PROGRAM FLAG...: builds an instrumented program, which makes PROGRAM.profraw.
run_sample() {
	local name=${1%.*}
	echo "int $name(int n) { return n < 0; } int main(int n, char **v) { return $name(n); }" |
		$SANITIZER_CC -Wl,--build-id -fprofile-generate "${@:2}" -x c - -o "$1"
	LLVM_PROFILE_FILE=$1.profraw "./$1"
}
