#!/usr/bin/env bats
# Where the time goes: line+heat records in the reports of text. browser.bats has the HTML.
# shellcheck disable=SC2086 # a command is split into its words

load ../lib/common

write_heat() {
	numbers 1 30 'call(%d)' | tee a.c >b.c
	records '- format line+heat' 'a.c line+heat 2 0 - fn:25:warm' 'a.c line+heat 3 25 -' \
		'b.c line+heat 10 0 - fn:75:hot' 'b.c line+heat 11 50 -' 'b.c line+heat 12 15 -' \
		'b.c line+heat 11 10 -' 'unsampled.h line+heat 1 0 -' >heat
}

@test "top ranks the lines that have samples" {
	write_heat
	equal "$(prof-fmt -t top heat)" "$(records '#self% sum% self line' '60.00 60.00 60 b.c:11' \
		'25.00 85.00 25 a.c:3' '15.00 100.00 15 b.c:12')"
	equal "$(prof-fmt -t top -n 1 --function a.c heat | tail -n +2)" "$(records '25.00 25.00 25 a.c:3')"
}

@test "top on a terminal adds the text of each line" {
	need_script
	write_heat
	rm a.c
	run -0 script -qec 'NO_COLOR=1 prof-fmt -t top heat' /dev/null
	contains "$output" '60  b.c:11  call(11)'
	contains "$output" '25   a.c:3  -'
}

@test "source lists the hottest file first, and only the text near sampled functions" {
	write_heat
	prof-fmt -t source heat | head -n 14 >listing
	diff - listing <<-'END'
		b.c: 75.00% of 100 samples, hottest at line 11
		...
		 7                        | call(7)
		 8                        | call(8)
		 9                        | call(9)
		10   .                    | call(10)
		11  60  60.00% ########## | call(11)
		12  15  15.00% ###        | call(12)
		13                        | call(13)
		14                        | call(14)
		15                        | call(15)
		...

		a.c: 25.00% of 100 samples, hottest at line 3
	END
}

@test "samples are shown without their source, and a tiny share is not called zero" {
	records 'gone.c line+heat 0 1 -' 'gone.c line+heat 999999999 999999 -' >heat
	run -0 prof-fmt -t source heat
	contains "$output" 'its samples are listed without text'
	contains "$output" '1  <0.01%'
	run -0 prof-fmt -t html heat
	contains "$output" '<b>&lt;0.01%</b>'
	contains "$output" 'id="F0L999999999"'
}

@test "reports of coverage and gates refuse heat, and leave their output alone" {
	write_heat
	echo old >out
	for type in table lcov markdown cobertura sonarqube; do
		run -1 prof-fmt -t $type --force -o out heat
		contains "$output" "-t $type needs coverage, but these are samples"
	done
	for type in source html; do
		run -1 prof-fmt -t $type --fail-under 1 heat
		contains "$output" '--fail-under needs coverage'
	done
	equal "$(cat out)" old
}

@test "heat never adds to coverage, even without its format fact" {
	records 'a.c line+heat 1 5 -' >heat
	records 'a.c line 1 0 -' >coverage
	for command in prof-merge 'prof-fmt -t source' 'prof-fmt -t top'; do
		run -1 $command heat coverage
		contains "$output" 'cannot be mixed'
		run -1 $command coverage heat
		contains "$output" 'cannot be mixed'
	done
}
