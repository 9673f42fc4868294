# Loaded by the scripts here, which make runs with SANITIZER_CC set.
# shellcheck shell=bash disable=SC2034

set -eu -o pipefail
export LC_ALL=C
TOP=$(cd "$(dirname "$0")/../.." && pwd)
DATA=$TOP/t/data

BY_DWARF=(-g -mllvm -disable-vp -mllvm -profile-correlate=debug-info)
BY_SECTIONS=(-mllvm -disable-vp -mllvm -profile-correlate=binary)
# One byte's difference in a seed changes all later mutations, so no seed may name its folder.
PLACELESS=(-ffile-compilation-dir=. "-ffile-prefix-map=$TOP=.")

# run_sample PROGRAM FLAG...: builds an instrumented program, which makes PROGRAM.profraw.
run_sample() {
	local name=${1%.*}
	echo "int $name(int n) { return n < 0; } int main(int n, char **v) { return $name(n); }" |
		$SANITIZER_CC -Wl,--build-id -fprofile-generate "${PLACELESS[@]}" "${@:2}" -x c - -o "$1"
	LLVM_PROFILE_FILE=$1.profraw "./$1"
}
