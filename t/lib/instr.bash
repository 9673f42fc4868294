# For the tests of instrumentation profiles; load it after lib.
# shellcheck shell=bash disable=SC2034,SC2154

REAL=$DATA/instr/real
H1=h0000000000000001
H2=h0000000000000002
CS=h1000000000000002
FULL=18446744073709551613 # where counters saturate

# forge raw|indexed VERSION [OPTION...]: standard input as a file. The test must "need python3".
forge() {
	python3 -S "$TOP/t/lib/forge.py" "$@"
}

# marked LINE...: a whole stream.
marked() {
	records '#prof-1{' "$@" '#prof-1}'
}

# text LINE...: a text profile.
text() {
	printf '%s\n' "$@"
}

# functions: the records on standard input that are not facts.
functions() {
	sed '/^[#-]/d'
}

# contents FILE...: their canonical records, less the one that tells of format and toolchain.
contents() {
	prof-parse "$@" | prof-merge --bare | sed '/^-	format	/d'
}

# version_of FILE
version_of() {
	prof-parse --info "$1" | cut -f 3
}

# refused FILE PART...: both ways in fail with a message that has the file's name and each part,
# and leave the old output alone.
refused() {
	local file=$1 part
	shift
	echo old >kept
	run -1 --separate-stderr prof-parse -o kept "$file"
	for part in "prof-parse: error: $file" "$@"; do
		contains "$stderr" "$part"
	done
	run -1 --separate-stderr prof-llvm merge -o kept "$file"
	contains "$stderr" "$file"
	equal "$(cat kept)" old
	equal "$(echo kept*)" kept
}
