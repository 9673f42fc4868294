#!/usr/bin/env bats
# When the system fails: a message, status 1, the old output intact, and nothing left behind.
# shellcheck disable=SC2154,SC2086

load ../lib/common
load ../lib/faults

@test "a full disk, in every program" {
	need strace
	make_inputs
	for command in "${COMMANDS[@]}"; do
		run -1 inject write:error=ENOSPC:when=1 $command -o o/out
		contains "$output" 'No space left on device'
		untouched
	done
}

@test "a file size limit, a failed rename and a failed read" {
	need strace
	old_output
	many 30000 >big
	run -1 limited -f 8 prof-merge big -o o/out
	contains "$output" 'o/out: File too large'
	run -1 inject /^rename:error=EIO prof-merge big -o o/out
	contains "$output" 'o/out: Input/output error'
	for command in prof-merge 'prof-parse --kind instr --each'; do
		run -1 inject read:error=EIO:when=2 -P "$PWD/big" $command big -o o/out
		contains "$output" 'big: Input/output error'
	done
	untouched
}

@test "a TMPDIR that is full or absent" {
	old_output
	many 60000 >big
	mkdir tmp
	TMPDIR=tmp run -1 limited -f 8 prof-merge -S 1M big -o o/out
	contains "$output" 'tmp: File too large'
	equal "$(ls -A tmp)" ''
	TMPDIR=absent run -1 prof-merge -S 1M big -o o/out
	contains "$output" 'absent: cannot create a temporary file'
	untouched
}

@test "interrupted calls are made again" {
	need strace
	many 9000 >big
	prof-merge big >expected
	for fault in read:error=EINTR read:error=EAGAIN /^open:error=EINTR; do
		inject "$fault:when=1+2" -P "$PWD/big" prof-merge "$PWD/big" | cmp - expected
	done
	inject write:error=EINTR:when=1+2 prof-merge big | cmp - expected
}

@test "short reads and writes, on sockets that do not block" {
	need python3
	many 9000 >big
	prof-merge big >expected
	python3 -S - <<-'END' | cmp - expected
		import socket, subprocess, sys
		(feed, source), (sink, drain) = socket.socketpair(), socket.socketpair()
		sink.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
		source.setblocking(False)
		sink.setblocking(False)
		child = subprocess.Popen(["prof-merge"], stdin=source, stdout=sink)
		sink.close()
		with open("big", "rb") as big:
		    for piece in iter(lambda: big.read(777), b""):
		        feed.sendall(piece)
		feed.close()
		sys.stdout.buffer.write(drain.makefile("rb").read())
		sys.exit(child.wait())
	END
}

@test "too little memory" {
	can_limit_memory || skip_without "a limit on a process's memory"
	old_output
	# A line of 80 MB: all of it must be held.
	starved() {
		local rules=allocator_may_return_null=1:max_allocation_size_mb=20:detect_leaks=0
		head -c 80000000 /dev/zero | tr '\0' a | if is_sanitized; then
			ASAN_OPTIONS=$rules "$@"
		else
			limited -v 50000 "$@"
		fi || return "${PIPESTATUS[2]}"
	}
	for command in prof-parse prof-merge prof-fmt 'prof-llvm merge -'; do
		run -1 starved $command -o o/out
		contains "$output" 'error: out of memory'
		untouched
	done
}

@test "a thread that cannot start is done without, and a process that cannot is an error" {
	need strace
	old_output
	inject /^clone:error=EAGAIN prof-parse -j 2 "$DEMO"/clang{19,22}.profraw -o sum
	same_as prof-parse -j 1 "$DEMO"/clang{19,22}.profraw <sum
	run -1 inject '/^(clone|vfork):error=EAGAIN:when=2' prof-llvm merge "$DEMO/clang22.profraw" \
		-o o/out
	contains "$output" 'Resource temporarily unavailable'
	untouched
}

@test "with few descriptors, the result is right or there is none" {
	cp "$DEMO"/clang{19,22}.profraw .
	many 30000 >big
	for command in 'prof-llvm merge clang19.profraw clang22.profraw' 'prof-merge -S 1M big' \
		'prof-parse -j 2 --failure-mode any clang19.profraw clang22.profraw'; do
		rm -f expected
		$command -o expected
		# The last is enough: a merge reads at most 12 runs at once, with two descriptors each.
		for most in 4 5 6 7 8 32; do
			old_output
			# Descriptors that bats holds would count too.
			if limited -n "$most" $command -o o/out 2>message 3>&- 4>&-; then
				cmp o/out expected
			else
				grep -Eq 'Too many open files|Error 24' message
				untouched
			fi
		done
		cmp o/out expected
	done
}

@test "a closed standard descriptor is never mistaken for a file" {
	make_inputs
	for command in prof-merge prof-parse 'prof-llvm merge -'; do
		run -1 bash -c "$command -o o/out <&-"
		contains "$output" 'standard input: Bad file descriptor'
		untouched
	done
	for command in prof-merge 'prof-llvm show'; do
		run -1 bash -c "$command i.prof >&-"
		contains "$output" 'standard output: Bad file descriptor'
	done
	records 'f ir h0000000000000001 - 1' 'f ir h0000000000000001 - 1,2' >warns
	for command in prof-merge 'prof-llvm merge'; do
		$command warns -o expected 2>/dev/null
		$command warns -o found 2>&-
		cmp expected found
		$command warns -o found <&- >&- 2>&-
		cmp expected found
	done
}

# shorten FILE SIZE: cuts the file in place.
shorten() {
	dd if=/dev/null of="$1" bs=1 seek="$2" 2>/dev/null
}

# shorten_unseen FILE SIZE: the same, but only its size shows it.
shorten_unseen() {
	touch -r "$1" before && shorten "$@" && touch -r before "$1"
}

# After two lines the input is open, and the filter is held up by its output, far from the end.
@test "an input that shrinks or is rewritten" {
	mkfifo pipe
	many 90000 | sed '/^#/d' >whole
	for change in shorten{,_unseen}' big 2500000' 'poke big 2500000 x' \
		'touch -t 200001010000 big'; do
		for command in 'prof-grep . big' 'prof-grep .' 'prof-parse big'; do
			cp whole big
			$command <big >pipe 2>message &
			{ read -r && read -r && $change && cat; } <pipe >found
			ends_with 1 $!
			grep -q 'the file changed while it was being read' message
			lacks "$(tail -n 1 found)" '#prof-1}'
		done
	done
}

# The binary is mapped for the first profile, and changed before the second comes.
@test "a binary that shrinks or is rewritten while it is mapped" {
	old_output
	mkfifo second
	for change in 'shorten app 0' 'touch -t 200001010000 app'; do
		cp "$HEAP/heap22-prog.elf" app
		prof-parse --binary app "$HEAP/heap22-1.memprofraw" second -o o/out 2>message &
		{ $change && cat "$HEAP/heap22-2.memprofraw"; } >second
		ends_with 1 $!
		grep -q 'prof-parse: error: .* while it was being read' message
		untouched
	done
}

@test "a replaced output keeps its mode, and a symbolic link is followed" {
	make_inputs
	ln -s o/out near
	ln -s "$PWD/near" far
	for command in "${COMMANDS[@]}"; do
		old_output
		chmod 604 o/out
		$command -o far 2>/dev/null
		[ -L far ]
		[ -L near ]
		equal "$(ls -A o) $(mode_of o/out)" 'out rw----r--'
		run -1 grep -qx old o/out
	done
	rm o/out
	(umask 027 && prof-merge s.prof -o far)
	equal "$(mode_of o/out)" rw-r-----
	ln -s loop loop
	run -1 prof-merge s.prof -o loop
}

@test "a temporary file is private, and is not written through a link that waits for it" {
	old_output
	mkfifo pipe
	(umask 0 && exec prof-merge pipe -o o/out) &
	{ temporary=$(echo o/.prof-tmp-*-0) && mode=$(mode_of "$temporary") && many 1; } >pipe
	wait $!
	equal "$mode" rw-------
	for name in "$temporary" "${temporary%-0}"; do
		ln -s ../victim "$name"
		many 2 | prof-merge -o o/out
		[ ! -e victim ]
	done
}

@test "file names reach no shell" {
	# shellcheck disable=SC2016
	local name='$(touch ran) `touch ran`;touch ran|"*'\'
	cp "$DEMO/clang22.profraw" "$name"
	prof-llvm merge "$name" -o "$name.out"
	prof-llvm overlap "$name" "$name.out" >/dev/null
	bash -c "$(prof-llvm --explain merge "$name" -o again)"
	cmp again "$name.out"
	[ ! -e ran ]
}

@test "a write that fails late in a large output" {
	old_output
	many 100000 >big
	for command in prof-merge 'prof-fmt --llvm 22 -t indexed'; do
		# shellcheck disable=SC2086
		run -1 limited -f 2500 $command big -o o/out
		contains "$output" 'o/out: File too large'
		untouched
	done
}

@test "a large file is the same as what goes down a pipe" {
	many 100000 | prof-merge >big
	prof-fmt --llvm 22 -t indexed big >piped
	prof-fmt --llvm 22 -t indexed big -o named
	cmp piped named
}
