#!/usr/bin/env bats
# prof-grep --demangle, and --demangler with arguments.

load ../lib/common

@test "prof-grep matches demangled names, and keeps the mangled ones" {
	need c++filt
	records '_ZN2ui4drawEi sample . 9 1:1' '_ZN2ui4drawEi sample 2:_ZN2ui4blitEv 4 1:4' \
		'main sample . 5 1:5' >in
	prof-grep 'ui::draw' in | is_records
	prof-grep --demangle -Fx 'ui::draw(int)' in | same_as prof-grep draw in
	prof-grep --demangle -v '^ui::' in | is_records 'main sample . 5 1:5'
	prof-grep --demangle -v --deep 'ui::blit' in | same_as prof-grep -v --deep blit in
	prof-grep --demangler 'c++filt -p' -x 'ui::draw' in | same_as prof-grep draw in
	records 'my%20dir/a.cc;_ZL1fv ir h0000000000000001 - 1' >in
	prof-grep --demangle -Fx 'my dir/a.cc;f()' in | same_as prof-grep . in
}

@test "prof-grep --demangle writes nothing for a cut stream or a failed demangler" {
	printf '#prof-1{\nf\tir\th0000000000000001\t1\t1\n' >cut.prof
	run -1 prof-grep --demangler cat -o out f cut.prof
	contains "$output" cut.prof
	run -1 prof-grep --partial --demangler false -o out f cut.prof
	contains "$output" "cannot demangle"
	[ ! -e out ]
	run -2 prof-grep --first --demangle f cut.prof
}

@test "a demangler's arguments are split as by a shell, and never expanded" {
	records 'f ir h0000000000000001 - 1' >in
	equal "$(prof-fmt -t folded --demangler "sed 's/f/a b/'" in)" 'a b 1'
	# shellcheck disable=SC2016 # it must stay text
	equal "$(prof-fmt -t folded --demangler 'sed s/f/$HOME*`x`|>y/' in)" '$HOME*`x`|>y 1'
	mkdir 'my bin'
	printf '#!/bin/sh\ntr f g\n' >'my bin/filt'
	chmod +x 'my bin/filt'
	equal "$(prof-fmt -t folded --demangler 'my bin/filt' in)" 'g 1'
	run -1 prof-fmt -t folded --demangler ' ' in
	contains "$output" "the command is empty"
}
