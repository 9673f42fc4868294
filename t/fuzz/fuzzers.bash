# Building and starting the fuzzers. Load it after lib.bash.
# shellcheck shell=bash disable=SC2034,SC2154

# shellcheck source=t/port/lib.sh
. "$TOP/t/port/lib.sh"

# Each C file here is a harness, except arena.c, which they all link.
mapfile -t HARNESSES < <(cd "$TOP/t/fuzz" && printf '%s\n' *.c | sed '/^arena\.c$/d; s/\.c$//')

# A target is a harness, or a format for the harness format.c to read.
TARGETS=(raw indexed stream sample-binary instr-text sample-text gcc heap-raw yaml lcov probes
	perf-data perf-script ranges)
for harness in "${HARNESSES[@]}"; do
	[ "$harness" = format ] || TARGETS+=("$harness")
done

# Leaves a program for each harness in $work/fuzzers.
build_fuzzers() (
	local sanitize='-fsanitize=address,undefined -fno-sanitize-recover=all'
	local harness filters objects=("${HARNESSES[@]/%/.o}" arena.o)
	# Some harnesses test a reader that is part of a filter, and include its header.
	mapfile -t filters < <(sed -n 's,^#include ".*/filters/\([^/]*\)/.*,\1,p' "$TOP"/t/fuzz/*.c)
	configure fuzzers --disable-dependency-tracking CC="$SANITIZER_CC" \
		CFLAGS="-O1 -gline-tables-only -fsanitize=fuzzer-no-link $sanitize"
	cd "$work/fuzzers" || exit
	mkdir -p t/fuzz
	compile fuzzers libprof.a "${filters[@]}" "${objects[@]/#/t/fuzz/}"
	find filters -name '*.o' ! -name main.o | sort | xargs ar qcs libfilters.a
	for harness in "${HARNESSES[@]}"; do
		# shellcheck disable=SC2086 # several flags
		$SANITIZER_CC -fsanitize=fuzzer $sanitize -fuse-ld=lld -pthread -o "$harness" \
			t/fuzz/{"$harness",arena}.o libfilters.a libprof.a -lm
	done
)

# A fuzzer's mutations follow from all that it has seen, down to the names of folders and the size
# of its environment. To repeat itself in any checkout, it runs in / with nothing inherited, and
# knows $work/fuzz only by this name.
FOLDER=/dev/fd/9

enter_folder() {
	mkdir -p "$work/fuzz/findings"
	cd "$work/fuzz" && exec 9<.
}

# exec_fuzzer TARGET ARGUMENT...: after enter_folder, becomes that target's fuzzer. The fuzzer
# writes TARGET.log, and what fails goes to findings/.
exec_fuzzer() {
	local target=$1 harness=format formats=$1 longest=6000
	shift
	[ ! -f "$TOP/t/fuzz/$target.c" ] || harness=$target
	case $target in
	sample-binary) formats='binary extbinary' ;;
	debug-files | object | probes | pseudo-probes | heap-raw) longest=24000 ;;
	esac
	exec env -i -C / PROF_FUZZ_FOLDER=$FOLDER PROF_FUZZ_FORMATS="$formats" \
		PROF_FUZZ_STREAM=$FOLDER/seeds/replay-replay.proftext.stream \
		PROF_FUZZ_BINARIES="$(printf '%s\n' "$FOLDER"/seeds/*.elf)" \
		ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=8 \
		"$FOLDER/../fuzzers/$harness" -max_len="$longest" -dict=$FOLDER/../source/t/fuzz/words \
		-timeout=60 -malloc_limit_mb=64 -close_fd_mask=2 -print_final_stats=1 \
		-artifact_prefix="$FOLDER/findings/$target-" "$@" >"$target.log" 2>&1
}

# last_logged TARGET PREFIX: the number after the last PREFIX in the target's log.
last_logged() {
	sed -n "s/^$2 *\([0-9][0-9]*\).*/\1/p" "$1.log" | tail -n 1
}
