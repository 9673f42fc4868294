# Inputs on which a careless partitioning goes wrong. Each function fills a folder of its name.
# shellcheck shell=bash

CLUSTER=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# Two names that differ only after a Unicode space, one with a line separator, and three that are
# not UTF-8: a stray byte, a surrogate, and a code point past the last.
ODD_NAMES=(größe $'a\xc2\xa0b' $'a\xc2\xa0c' $'a\xe2\x80\xa8b' a%FF a%ED%A0%80 a%F4%90%80%80)

# Raw and indexed files, with facts, odd names, and a call target that one file cannot name.
instr() {
	mkdir instr
	cp "$CLUSTER"/../data/demo/clang{19,22}.profraw instr
	local run name
	for run in 1 2 3 4 5; do
		{
			echo "- binary-id 0${run}ab"
			echo "- trace f1,f$run"
			echo "only$run ir h0000000000000001 - $run"
			for name in f{1..40} "${ODD_NAMES[@]}"; do
				echo "$name ir h0000000000000001 - $run,7 sites:icall:1 icall:0:$run:f$run"
			done
		} | prof-fmt -t indexed -o "instr/run $run.profdata"
	done
	echo 'caller ir h0000000000000001 - 5 sites:icall:1 icall:0:5:only3' |
		prof-fmt -t indexed -o instr/caller.profdata
}

# Inline trees and symbol lists; the last file knows its functions only by their MD5s.
sample() {
	mkdir sample
	local run name
	for run in 1 2 3 4 5; do
		{
			echo "- symbol cold$run"
			for name in f{1..40} "${ODD_NAMES[@]}"; do
				echo "$name sample . $((run + 10)) 1:10 head:$run call:1:10:f$run"
				echo "$name sample 2:f$run $run 1:$run"
			done
		} | prof-fmt -t extbinary -o "sample/$run.afdo"
	done
	prof-parse sample/5.afdo | prof-fmt -t extbinary --md5 -o sample/md5.afdo
}

# is_sum_of FILE ARGUMENT...: the file has the bytes that one machine makes of these inputs.
is_sum_of() {
	prof-parse "${@:2}" | prof-merge -o one-machine
	cmp one-machine "$1"
}
