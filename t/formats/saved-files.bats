#!/usr/bin/env bats
# Text files as editors and other systems save them give the clean file's result.
# shellcheck disable=SC2154

load ../lib/common
load ../lib/faults

# saved_as FORM: standard input, so saved.
saved_as() {
	case $1 in
	crlf) sed $'s/$/\r/' ;;
	bom) printf '\357\273\277' && cat ;;
	utf16le) printf '\377\376' && saved_as crlf | iconv -f UTF-8 -t UTF-16LE ;;
	utf16be) printf '\376\377' && iconv -f UTF-8 -t UTF-16BE ;;
	unended) awk '{ printf "%s%s", end, $0; end = "\n" }' ;;
	trailing) sed $'s/$/ \t/' ;;
	spaced) echo && sed G && echo '  ' ;;
	commented) awk '{ print "# déjà vu: 日本"; print }' ;;
	gzip) saved_as bom | gzip ;;
	esac
}

# reads_alike CLEAN COMMAND...: the command, given a file last, prints the same for each form of it.
reads_alike() {
	local clean=$1 form file='saved files/é (copy 2).TXT'
	shift
	need iconv gzip
	mkdir -p 'saved files'
	"$@" "$clean" >expected
	[ -s expected ]
	for form in crlf bom utf16le utf16be unended trailing spaced commented gzip; do
		saved_as "$form" <"$clean" >"$file"
		"$@" "$file" >found || fail "$form is refused"
		diff expected found || fail "$form is misread"
	done
	tr '\n' '\r' <"$clean" >"$file"
	run -1 "$@" "$file"
	contains "$output" 'found CR alone'
	iconv -f UTF-8 -t UTF-16LE <"$clean" >"$file"
	run -1 "$@" "$file"
}

sum() {
	prof-parse "$@" | prof-merge
}

@test "instrumentation text" {
	prof-parse "$DATA/report/ircxx-1.profraw" | prof-fmt -t text -o clean 2>/dev/null
	reads_alike clean sum
}

@test "header flags in any case" {
	printf '%s\n' :IR :Entry_First f 1 1 5 | prof-parse | sed '/^-/d' |
		is_records 'f ir+entry h0000000000000001 5 5'
}

@test "sample text" {
	reads_alike "$DATA/sample/lines.txt" sum
	reads_alike "$DATA/sample/contexts.txt" sum
}

@test "YAML" {
	reads_alike "$HEAP/odd.yaml" sum
}

@test "a no-break space before a value in YAML is a blank" {
	sed "s/GUID: /GUID:$(printf ' \302\240')/" "$HEAP/odd.yaml" >pasted
	run -1 cmp -s pasted "$HEAP/odd.yaml"
	prof-merge pasted | same_as prof-merge "$HEAP/odd.yaml"
}

@test "streams" {
	reads_alike "$DATA/frozen/sample.prof" prof-merge
	reads_alike "$DATA/frozen/heap.prof" sum
}

@test "lists of files" {
	touch a 'b c'
	printf '%s\n' 3,a 'b c' >clean
	reads_alike clean prof-parse --list -f
	equal "$(cat expected)" $'3,a\n1,b c'
	{ saved_as bom <clean && saved_as bom <clean; } | prof-parse --list -f - >found
	cat expected expected | diff - found
}

@test "renamings, names and patterns" {
	make_inputs
	printf '%s\n' 'main start' 'walk stroll' >map
	reads_alike map prof-remap s.prof --map
	equal "$(sort expected | names)" 'leaf start stroll'
	printf '%s\n' main walk >list
	prof-remap --md5 s.prof -o hashed
	reads_alike list prof-remap hashed --names
	contains "$(names <expected)" 'main walk'
	reads_alike list prof-grep -x s.prof -f
	equal "$(names <expected)" 'main walk'
}

@test "symbol lists" {
	make_inputs
	printf '%s\n' cold colder >list
	reads_alike list prof-fmt -t extbinary s.prof --symbols
	prof-parse expected | grep symbol | is_records '- symbol cold' '- symbol colder'
}

@test "remarks" {
	prof-parse "$DATA/replay/replay.proftext" -o stream
	reads_alike "$DATA/replay/all.remarks" prof-inline stream --replay
}

@test "gzip is read in several members and on a pipe; zstd and xz get the pipeline to use" {
	need gzip xz zstd
	local raw=$DEMO/clang22.profraw
	{ gzip <"$raw" && gzip <"$raw"; } | sum - | same_as sum "$raw" "$raw"
	for tool in xz zstd; do
		"$tool" <"$raw" >packed
		run -1 prof-parse packed
		contains "$output" "use: $tool -dc FILE | prof-parse"
		"$tool" -dc packed | sum - | same_as sum "$raw"
	done
}
