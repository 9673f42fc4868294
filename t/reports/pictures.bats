#!/usr/bin/env bats
# prof-fmt -t folded, svg and pprof.

load ../lib/common

R=$DATA/report

# browse SCRIPT: runs it at the end of graph.svg, and prints the value of its last expression.
browse() {
	local sandbox=()
	[ "$(id -u)" != 0 ] || sandbox=(--no-sandbox)
	{
		sed '$d' graph.svg
		echo "<script><![CDATA[document.documentElement.replaceChildren(eval(\`$1\`))]]></script></svg>"
	} >driven.svg
	chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
		--disable-background-networking --disable-component-update "${sandbox[@]}" \
		--user-data-dir="$PWD/chromium" --dump-dom "file://$PWD/driven.svg" 2>/dev/null |
		sed 's/<[^>]*>//g'
}

@test "folded stacks go from the outside in, for every kind of profile" {
	equal "$(records 'a.c;f ir h0000000000000001 - 3,4' | prof-fmt -t folded)" 'a.c:f 7'
	equal "$(records 'm sample . 9 1:1' 'm sample 1:f 3 1:1' 'm sample 2:f 4 1:1' |
		prof-fmt -t folded)" $'m 2\nm;f 7'
	equal "$(records 'g context ^1:f,^2:m 5 1:1' 'g context ^1:f,^2:m,3:h 2 1:1' |
		prof-fmt -t folded)" $'m;f;g 3\nm;f;g;h 2'
	equal "$(records 'g mem ~1:g,^2:f,^3:m 64 1,64,0,0' | prof-fmt -t folded)" 'm;f;g 64'
}

@test "a flame graph is well formed whatever the names, and needs no other file" {
	need xmllint
	records 'a<b>&"]]></script> sample . 5 1:5' '%00%FF%EF%BF%BF%2541é sample . 5 1:5' |
		prof-fmt -t svg >graph.svg
	run -0 xmllint --xpath '//*[@id="graph"]//*[local-name()="text"]/text()' graph.svg
	equal "${lines[0]}" '%00%FF%EF%BF%BF%2541é'
	equal "${lines[1]}" 'a&lt;b&gt;&amp;"]]&gt;&lt;/script&gt;'
	run -1 grep -E 'href|src=|url\(' graph.svg
	prof-fmt -t svg --partial /dev/null | xmllint --noout -
}

@test "a browser can hover, zoom and search among 100,000 frames" {
	need chromium
	{
		records 'main sample . 200000 1:1' 'main sample 1:hot 100000 1:1'
		numbers 1 99998 | sed 's/.*/main sample 2:leaf& 1 1:1/'
	} | prof-fmt -t svg >graph.svg
	run -0 browse "
		const get = id => document.getElementById(id), seen = [];
		const boxes = () => [...get('graph').children];
		const box = name => boxes().find(b => b.lastChild.textContent == name);
		seen.push(boxes().length < 200);
		box('hot').dispatchEvent(new Event('mouseenter'));
		seen.push(get('details').textContent);
		box('hot').dispatchEvent(new Event('click'));
		seen.push(boxes().length, box('hot').width.baseVal.value == box('main').width.baseVal.value);
		get('search').value = 'leaf77777';
		get('search').dispatchEvent(new Event('input'));
		get('search').dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}));
		seen.push(get('matches').textContent, box('leaf77777').classList[0]);
		seen.join('|')"
	contains "$output" 'true|100,000 samples (50.00%), self 100,000 samples (50.00%): hot|2|true|1 found, 0.00%|found'
}

@test "pprof finds the selves and totals that top does" {
	need go
	for profile in "$R"/{line-1.proftext,csline-1.proftext,ir-1.profraw} \
		"$DATA"/heap/heap22-1.memprofraw; do
		prof-parse --binary "$DATA"/heap/heap22-prog.elf "$profile" >in
		prof-fmt -t pprof -o out.pb.gz in
		go tool pprof -symbolize=none -top -nodefraction=0 -unit=byte out.pb.gz >report 2>err
		equal "$(cat err)" ''
		awk '$2 ~ /%$/ && $3 ~ /%$/ && NF == 6 && $1 != "flat" { print $6, $1 + 0, $4 + 0 }' report |
			sort >compared
		prof-fmt -t top in | awk '!/^#/ { print $NF, $3, $(NF - 1) }' | sort | same_as cat compared
	done
}

@test "a label ends at a whole letter inside its box, and search takes text or a /pattern/" {
	need chromium
	local long
	long=$(numbers 1 60 W%d | tr -d '\n')
	records "$long sample . 10 1:1" 'operator()(int) sample . 30 1:1' 'operator1 sample . 30 1:1' \
		'operator22 sample . 30 1:1' | prof-fmt -t svg >graph.svg
	grep -q '>W1W2W3W4W5W&#8230;</text>' graph.svg
	run -0 browse "
		const get = id => document.getElementById(id), seen = [];
		const box = [...get('graph').children].find(b => b.lastChild.textContent[0] == 'W');
		seen.push(box.lastChild.textContent.endsWith(String.fromCharCode(8230)));
		seen.push(4 + box.lastChild.getComputedTextLength() <= box.width.baseVal.value);
		for (const text of ['/^OPERATOR[0-9]+/', 'Operator()', 'operator.', '[', '/[/']) {
			get('search').value = text;
			get('search').dispatchEvent(new Event('input'));
			seen.push(get('matches').textContent);
		}
		seen.join('|')"
	contains "$output" 'true|true|2 found, 60.00%|1 found, 30.00%|0 found, 0.00%|0 found, 0.00%|Invalid regex'
}

@test "a flame graph follows the dark scheme, and on a phone nothing covers its controls" {
	need chromium python3
	records 'main sample . 123456789012 1:1' | prof-fmt -t svg >graph.svg
	run -0 python3 "$TOP/t/lib/browser.py" graph.svg <<-'END'
		js window.fills = () => ["page", "heading"].map(id => getComputedStyle($(id)).fill).join(); fills()
		dark
		narrow
		js fills()
		js window.box = id => $(id).getBoundingClientRect(); box("heading").bottom <= box("search").top
		js box("search").bottom <= box("details").top && box("reset").right <= innerWidth
	END
	equal "${lines[*]}" 'rgb(255, 255, 255),rgb(34, 34, 34) rgb(14, 17, 22),rgb(226, 232, 239) true true'
}
