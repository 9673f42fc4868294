#!/usr/bin/env bats
# A signal to any one stage leaves the old output, and no temporary file or process.
# shellcheck disable=SC2154,SC2030,SC2031

load ../lib/common
load ../lib/faults

# Opens descriptor 8 on the FIFO "in", and sends a stream that lacks only its end.
begin_input() {
	exec 8<>in
	many 100 | sed '$d' >&8
}

end_input() {
	echo '#prof-1}' >&8
	exec 8>&-
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	ulimit -c 0
	old_output
	mkfifo in a b
	# A shell cannot restore a signal that it inherited as ignored. Only GNU's env can.
	with_default_signals=(env --default-signal)
	"${with_default_signals[@]}" true 2>/dev/null || with_default_signals=(env)
}

has_stages() {
	read -ra stages < <(pgrep -P "$1" | xargs)
	[ "${#stages[@]}" -eq 4 ] && has_temporary
}

@test "every signal that can be caught removes the temporary file" {
	for signal in HUP PIPE ALRM TERM USR1 USR2 XCPU VTALRM; do
		begin_input
		"${with_default_signals[@]}" prof-merge in -o o/out 8>&- &
		eventually has_temporary
		kill -s "$signal" $!
		ends_with $((128 + $(kill -l "$signal"))) $!
		end_input
		untouched
	done
}

@test "so does an interrupt as the output is being written" {
	need strace
	many 9000 >big
	run -130 inject write:signal=INT:when=2 "${with_default_signals[@]}" prof-merge big -o o/out
	untouched
}

@test "an ignored signal stays ignored" {
	(trap '' HUP && exec prof-merge in -o o/out) &
	{ kill -s HUP $! && many 2; } >in
	wait $!
	equal "$(names <o/out)" 'f1 f2'
}

@test "each stage of a plain pipeline" {
	for victim in 0 1 2; do
		for signal in TERM KILL; do
			[ "$victim$signal" != 2KILL ] || continue
			prof-parse in >a 2>message &
			stages=($!)
			prof-scale -w 2 <a >b 2>>message &
			stages+=($!)
			prof-fmt -t indexed -o o/out <b 2>>message &
			stages+=($!)
			{
				eventually has_temporary
				kill -s "$signal" "${stages[victim]}"
				ends_with $((128 + $(kill -l "$signal"))) "${stages[victim]}"
				[ "$victim" = 0 ] || many 2
			} >in
			if [ "$victim" != 2 ]; then
				ends_with 1 "${stages[2]}"
				grep -q 'prof-fmt: error: .*writer' message
			fi
			wait "${stages[@]}" 2>/dev/null || true
			untouched
		done
	done
}

@test "each stage of prof-llvm's pipeline, and prof-llvm itself" {
	need pgrep
	for victim in prof-parse prof-merge prof-fmt prof-llvm; do
		for signal in TERM HUP KILL; do
			[[ $signal != KILL || $victim == prof-parse || $victim == prof-merge ]] || continue
			begin_input
			# A plain merge would run no prof-merge.
			"${with_default_signals[@]}" prof-llvm merge --function=. in -o o/out 2>message 8>&- &
			parent=$!
			eventually has_stages "$parent"
			if [ "$victim" = prof-llvm ]; then
				kill -s "$signal" "$parent"
				ends_with $((128 + $(kill -l "$signal"))) "$parent"
			else
				eventually pgrep -P "$parent" -f "$victim" >pid
				kill -s "$signal" "$(cat pid)"
				ends_with 1 "$parent"
			fi
			grep -Eq 'error: .*(Terminated|Hangup|Killed)' message
			for stage in "${stages[@]}"; do run -1 kill -0 "$stage"; done
			end_input
			untouched
		done
	done
}
