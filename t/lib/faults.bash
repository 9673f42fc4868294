# For the tests of damage and of faults while running; load it after lib.
# shellcheck shell=bash disable=SC2034,SC2154

DEMO=$DATA/demo
HEAP=$DATA/heap

# Every program that takes -o, as a command that works after make_inputs.
COMMANDS=(
	'prof-parse s.txt' 'prof-merge s.prof' 'prof-fmt -t extbinary s.prof' 'prof-check s.txt'
	'prof-grep . s.prof' 'prof-remap --md5 s.prof' 'prof-scale -w 2 s.prof'
	'prof-layout flat s.prof' 'prof-trim-cold s.prof' 'prof-inline s.prof'
	'prof-supplement --samples s.prof i.prof' 'prof-overlap s.prof s.prof'
	'prof-diff s.prof s.prof' 'prof-order i.prof' 'prof-llvm merge --sample s.txt'
)

make_inputs() {
	cp "$DATA/sample/lines.txt" s.txt
	prof-parse s.txt -o s.prof
	records '- trace main' 'main ir+entry h0000000000000001 5 5,1' >i.prof
	old_output
}

# many N: a stream of that many functions.
many() {
	awk -v n="$1" 'BEGIN {
		print "#prof-1{"
		for (i = 1; i <= n; i++)
			printf "f%d\tir\th0000000000000001\t%d\t%d,1\n", i, i, i
		print "#prof-1}"
	}'
}

old_output() {
	mkdir -p o
	echo old >o/out
}

# The old output is as it was, and nothing lies beside it.
untouched() {
	equal "$(ls -A o)" out
	equal "$(cat o/out)" old
}

# names: those of the records on standard input, on one line.
names() {
	awk '!/^[#-]/ && !seen[$1]++ { printf "%s%s", gap, $1; gap = " " } END { print "" }'
}

# eventually COMMAND...: waits for it to succeed.
eventually() {
	local tries
	for ((tries = 0; tries < 1200; tries++)); do
		"$@" && return
		sleep 0.05
	done
	fail "never came true: $*"
}

# ends_with STATUS PID
ends_with() {
	local status=0
	wait "$2" || status=$?
	equal "$status" "$1"
}

has_temporary() {
	compgen -G 'o/.prof-tmp-*' >/dev/null
}

is_sanitized() {
	grep -q '__[at]san_init' "$BUILD/prof-parse"
}

# limited OPTION VALUE COMMAND...: runs it under that ulimit.
limited() (
	ulimit "$1" "$2" && shift 2 && exec "$@"
)

# macOS refuses such a limit.
can_limit_memory() {
	limited -v 2097152 true 2>/dev/null
}

# capped COMMAND...: runs it in 2 GiB, unless a sanitizer needs far more for itself.
capped() {
	if is_sanitized || ! can_limit_memory; then "$@"; else limited -v 2097152 "$@"; fi
}

# inject FAULT [OPTION...] COMMAND...: runs it with strace's fault, which must strike. The test must
# "need strace". LeakSanitizer cannot work in a process that is traced.
inject() {
	local fault=$1 status=0
	shift
	ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 \
		strace -f -qq -o trace -e "trace=${fault%%:*}" -e "inject=$fault" "$@" || status=$?
	grep -Eq 'INJECTED|SI_KERNEL' trace || return 99
	return "$status"
}
