#!/usr/bin/env bats
# The HTML report as a reader meets it: in a real browser, opened from a file.
# shellcheck disable=SC2016 # the dollar signs are the browser's

load ../lib/common

# browse PAGE: standard input has the commands of browser.py. Each js command is followed by a line
# with "=" and what it must print.
browse() {
	need chromium python3
	cat >commands
	grep -v '^=' commands | python3 "$TOP/t/lib/browser.py" "$1" >answers
	sed -n 's/^= \{0,1\}//p' commands | diff - answers
}

small_project() {
	mkdir -p src/deep
	numbers 1 400 'line %d' | tee src/a.c src/deep/b.c src/deep/c.c >top.c
	records 'src/a.c line 1 5 - fn:5:all.cc:_Z3runi' 'src/a.c line 2 5 1.0:5,1.1:0' \
		'src/a.c line 3 0 -' 'src/a.c line 5 0 -' 'src/a.c line 6 12345678 -' \
		'src/a.c line 350 0 - fn:0:idle' 'src/deep/b.c line 1 1 -' \
		'src/deep/c.c line 1 0 -' 'top.c line 1 2 -'
}

@test "the index sorts, filters and folds, and leads to the pages" {
	small_project | prof-fmt -t html -o out
	browse out/index.html <<-'END'
		js window.names = () => $$(".index tbody th").map((cell) => cell.textContent).join(" "); names()
		= src/ a.c deep/ b.c c.c top.c
		js $(".cards dd").textContent
		= 55.55% 5/9
		click thead th:nth-child(2) button
		js names()
		= c.c a.c b.c top.c
		click [type=checkbox]
		js names()
		= src/ a.c deep/ c.c b.c top.c
		click thead th:nth-child(3) button
		js names()
		= a.c c.c b.c top.c
		click [type=checkbox]
		click .directory th
		js names()
		= src/ top.c
		type /DEEP b
		js names() + ", " + $("output").value
		= src/ deep/ b.c, 1 of 4 files
		click .index tbody a
		loaded
		js $("nav").textContent + " " + $("h1").textContent
		= Coverage / src / deep b.c
		click nav a:last-child
		loaded
		js $(".directory:target th").textContent
		= deep/
	END
}

@test "the index comes back as it was left, and its filter takes whole paths and wildcards" {
	records '/fork/src/a.c line 1 1 -' '/fork/src/a.cc line 1 1 -' '/fork/src/deep/b.cc line 1 0 -' \
		'/fork/top.cc line 1 1 -' '/fork/top.cc line 2 0 -' | prof-fmt -t html -o out 2>/dev/null
	browse out/index.html <<-'END'
		click thead th:nth-child(2) button
		type /*.cc
		click .index tbody a
		loaded
		back
		js $$(".index tbody a").map((link) => link.text) + " " + $("[aria-sort]").textContent
		= deep/b.cc,top.cc,a.cc Lines
		click .index tbody a
		loaded
		type u
		loaded
		js $$(".index tbody a").map((link) => link.text) + " " + $("[type=search]").value
		= deep/b.cc,top.cc,a.cc *.cc
		js window.found = (text) => { document.querySelector("[type=search]").value = text; document.querySelector(".tools").oninput(); return [...document.querySelectorAll(".index tbody a")].map((link) => link.text).join(" "); }; found("*.c")
		= a.c
		js ["/fork/src/deep/b.cc", "./src/a.cc", "src\\deep", "/fork/*/?.c", "ork", "(*"].map(found)
		= ["deep/b.cc", "a.cc", "deep/b.cc", "a.c", "", ""]
		open out/coverage/fork/src/a.c.html
		click nav a:last-child
		loaded
		js $(".directory:target th").textContent
		= src/
	END
}

@test "keys jump between the lines that lack coverage" {
	need c++filt
	small_project | prof-fmt -t html -o out
	browse out/coverage/src/a.c.html <<-'END'
		type n
		js location.hash
		= #L3
		type n
		js [location.hash, $(":target").getBoundingClientRect().bottom < innerHeight]
		= ["#L350", true]
		type n
		js location.hash
		= #L3
		type b
		js $(":target em").innerText + " on " + location.hash
		= never false on #L2
		click #L6 a
		js location.hash + " " + $(":target td").innerText
		= #L6 12.3M
		type p
		js location.hash
		= #L3
		click .functions summary
		click .functions tbody tr:last-child a
		js $$(".functions code").map((name) => name.textContent) + " " + location.hash
		= run(int),idle #L350
		type u
		loaded
		js $("h1").textContent
		= Coverage
	END
}

@test "in a single page, the keys stay in the file that is being read" {
	{ small_project && records 'src/0.c line 1 1 -'; } | prof-fmt -t html -o one.html 2>/dev/null
	browse one.html <<-'END'
		type n
		js location.hash
		= #F2L3
		click [href="#F5"]
		type n
		js location.hash
		= #F5L1
		type n
		js location.hash
		= #F5L1
		click #F2 [data-key=p]
		js location.hash
		= #F2L350
		type n
		js location.hash
		= #F2L3
	END
}

@test "the pages of a patch say so, name what no build has, and stop at each change" {
	numbers 1 400 'line %d' >a.c
	printf '%s\n' '--- a/a.c' '+++ b/a.c' '@@ -9,0 +10,3 @@' +1 +2 +3 '@@ -11 +14 @@' -4 +4 \
		'@@ -387 +390 @@' -5 +5 '--- a/<b>.c' '+++ b/<b>.c' '@@ -1 +1 @@' '-int a;' '+int b;' >change.diff
	numbers 1 400 'a.c line %d 0 -' | grep -v ' 11 ' | prof-grep --diff change.diff >patch.prof
	prof-fmt -t html -o out patch.prof
	prof-fmt -t html --title Mine -o one.html patch.prof
	browse out/index.html <<-'END'
		js [document.title, $(".notice").innerText]
		= ["Coverage of a patch", "Changed, but in no build, and so in no figure:\n<b>.c"]
		click .index tbody a
		loaded
		js [document.title, $("header p").textContent, $$("[data-changed]").length]
		= ["a.c · Coverage of a patch", "Only the lines that the patch adds or changes are counted.", 5]
		js window.visits = []; addEventListener("hashchange", (event) => visits.push(event.newURL.split("#")[1])); "ready"
		= ready
		type nnnn
		js visits.join()
		= L10,L14,L390,L10
		open one.html
		js document.title
		= Mine: coverage of a patch
	END
}

@test "a page reads without scripts or colour, in the dark, and on a phone" {
	small_project | prof-fmt -t html >one.html
	browse one.html <<-'END'
		noscript
		js [$$(".index tbody tr").length, $(".tools").checkVisibility(), $(".keys").checkVisibility()]
		= [6, false, false]
		click .index tbody a
		js $(":target h1").textContent
		= a.c
		click .branches summary
		js $(".branches[open] li").textContent
		= line 2 true 5× never false
		js [".ran", ".partial", ".missed"].map((row) => getComputedStyle($(`tr${row} td`), "::before").content).join()
		= "","◐","✕"
		js getComputedStyle(document.body).backgroundColor
		= rgb(246, 247, 249)
		dark
		narrow
		js getComputedStyle(document.body).backgroundColor
		= rgb(14, 17, 22)
		js document.documentElement.scrollWidth <= innerWidth
		= true
	END
}

@test "function records add regions, the text of conditions, and MC/DC" {
	need clang-22
	printf '%s\n' 'int main(int n, char **v) {' '	if (n > 0 && (n < 5 || !v))' \
		'		return n > 9 ? n * 2 : 0;' '	return 1;' '}' >a.c
	clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc a.c -o app
	LLVM_PROFILE_FILE=1.profraw ./app
	LLVM_PROFILE_FILE=2.profraw run -1 ./app 2 3 4 5
	prof-parse ./*.profraw | prof-cov --functions app | prof-fmt -t html >one.html
	browse one.html <<-'END'
		js $$("mark").map((region) => region.textContent).join()
		= n * 2
		js $$(".listing em").map((hint) => hint.textContent).join("; ")
		= n > 0 never false, !v never true; never true
		js $(".decision summary").textContent
		= MC/DC: 1 of 3 conditions covered
		js $$(".decision tr").slice(1, 4).map((row) => [...row.cells].map((cell) => cell.textContent)).join("; ")
		= n > 0,T,T,not covered; n < 5,F,T,covered by 1 and 2; !v,F,-,not covered
	END
}

@test "each use of a macro has its own MC/DC, whose names stay whole on a phone" {
	need clang-22
	cat >a.c <<-'END'
		#define BOTH(a, b) ((a) && (b))
		#define TWICE(a, b) (BOTH(a, b) + BOTH(b, a))
		int full(int x, int y) { return BOTH(x, y); }
		int once(int x, int y) { return BOTH(x, y); }
		int main(void) { return full(0, 0) + full(1, 0) + full(1, 1) - once(1, 1); }
	END
	cp a.c b.c
	cat >>b.c <<-'END'
		int idle(int x, int y) { return TWICE(x, y); }
		int wordy(int a_condition_with_a_long_name, int y) { return a_condition_with_a_long_name && y; }
	END
	for name in a b; do
		clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc $name.c -o $name
		LLVM_PROFILE_FILE=$name.profraw ./$name
		prof-parse $name.profraw | prof-cov --functions $name | prof-fmt -t html >$name.html
	done
	browse a.html <<-'END'
		js $("section .cards div:last-child").textContent
		= MC/DC in macros50.00% 2/4
		js $$(".decision").map((table) => table.closest("tr").id + " " + table.firstChild.textContent)
		= ["F0L3 MC/DC in a macro: 2 of 2 conditions covered", "F0L4 MC/DC in a macro: 0 of 2 conditions covered"]
		open b.html
		narrow
		js $("section .cards div:last-child small").textContent
		= 2/8
		click #F0L7 .decision summary
		js [$("#F0L7 .decision code").getClientRects().length, document.documentElement.scrollWidth <= innerWidth]
		= [1, true]
	END
}

@test "GCC's conditions have a column in the index, and name a template's instantiations" {
	numbers 1 3 'line(%d)' >a.cc
	# The numbers stand for the names f and g.
	records 'a.cc line 1 2 - fn:1:f fn:1:g' \
		'a.cc line 2 2 - condition:1:1:3712786831 condition:1.1:1:3712786831 condition:1:1:1207956914 condition:1.1:0:1207956914' |
		prof-fmt -t html >one.html
	browse one.html <<-'END'
		js [...$(".index tbody tr").cells].at(-1).textContent + ", " + $(".index thead th:last-child").textContent
		= 75.00% 3/4, Conditions
		js $(".partial .decision summary").textContent
		= MC/DC: 3 of 4 outcomes covered
		js $$(".decision tr").slice(1).map((row) => [...row.cells].map((cell) => cell.textContent)).sort().join("; ")
		= 1 of 1,covered,covered,in f; 1 of 1,covered,not covered,in g
	END
}

@test "heat is ranked on the index, and keys go through a file from its hottest line" {
	mkdir src
	numbers 1 300 'call(%d)' | tee src/a.c >src/b.c
	records 'src/a.c line+heat 1 0 - fn:300:_Z3runi' 'src/a.c line+heat 2 300 -' \
		'src/b.c line+heat 5 1 - fn:700:spin' 'src/b.c line+heat 6 0 -' \
		'src/b.c line+heat 7 199 -' 'src/b.c line+heat 250 500 -' >heat
	prof-fmt -t html -o out heat
	prof-fmt -t html heat >one.html
	browse out/index.html <<-'END'
		js $$(".ranking").map((list) => [...list.children].slice(0, 2).map((item) => item.textContent)).join("; ")
		= 50.00% call(250) b.c:250,30.00% call(2) a.c:2; 70.00% spin b.c:5,30.00% run(int) a.c:1
		js $$(".index tbody tr").map((row) => row.textContent).join()
		= b.c70.00% 700,a.c30.00% 300
		type h
		loaded
		js location.hash + " " + $$(".listing tr[class]").map((row) => row.className).join()
		= #L250 hot h2,cold,hot h6,hot h6
		type nn
		js location.hash + " " + $(":target em").textContent
		= #L5 70.00% in this function
		type p
		js location.hash
		= #L7
		narrow
		js [document.documentElement.scrollWidth <= innerWidth, /cover|never/.test(document.body.innerText)]
		= [true, false]
		open one.html
		click .ranking li:nth-child(2) a
		js $(":target code").textContent
		= call(2)
	END
}

@test "notes name conditions by their text, and do not call a case true or false" {
	need clang++-14 c++filt
	cat >a.cc <<-'END'
		static int pick(int n, const char *s) {
			const int all[] = {1, 2};
			for (int one : all) if (one == n) break;
			if (s[0] == ')' || pick(n, "&&") < ::pick(2, s) || n) n++;
			switch (n) {
			case 1:
			case 2: n++;
			}
			return n;
		}
		int main() { return pick(1, ")") - 3; }
	END
	clang++-14 -fprofile-instr-generate -fcoverage-mapping a.cc -o app
	LLVM_PROFILE_FILE=app.profraw ./app
	prof-parse app.profraw | prof-cov app | prof-fmt -t html >lines.html
	prof-parse app.profraw | prof-cov --functions app | prof-fmt -t html >functions.html
	notes='$$(".listing em").map((note) => note.textContent).join("; ")'
	names='$$("#F0L4 li code").map((name) => name.textContent).join("; ")'
	browse lines.html <<-END
		js $notes
		= the loop never finished, one == n never false; 5 branches never taken; always matched a case; no other case taken
		js $names
		= s[0] == ')'; pick(n, "&&") < ::pick(2, s); n
		js \$\$(".functions code").map((name) => name.textContent).join("; ")
		= pick(int, char const*); main
		js \$("#F0L6 li").textContent
		= case 1 never taken other cases 1×
		open functions.html
		js $notes
		= the loop never finished, one == n never false; 5 branches never taken; always matched a case; no other case taken
	END
}

@test "GCC's pages call exceptions so, and say when lines have moved since the build" {
	need g++-12
	cat >built.cc <<-'END'
		struct Guard { ~Guard() {} };
		void work(int n) { if (n > 1) throw n; }
		int main(int n, char **) {
			Guard guard;
			work(n);
			if (n > 1) work(n);
		}
	END
	cp built.cc a.cc
	g++-12 --coverage a.cc -o a
	./a
	prof-parse a.gcda | prof-cov a.gcno >stream
	touch a.cc
	prof-fmt -t html stream >same.html
	{ echo 'int added(void);' && cat built.cc; } >a.cc
	prof-fmt -t html stream >moved.html
	browse same.html <<-'END'
		js $$(".notice").length
		= 0
		js ["#F0L5 em", "#F0L6 em"].map((note) => $(note).textContent)
		= ["1 exception branch never taken", "2 branches and 1 exception branch never taken"]
		js $$("#F0L5 li").map((branch) => branch.textContent)
		= ["branch taken 1×", "exception never taken"]
		open moved.html
		js $(".notice strong").textContent
		= Counts may be beside the wrong lines.
	END
}

@test "source text, names and paths stay text" {
	name='<img src=x onerror=alert(1)>"&amp;#?\%.c'
	printf '</script><script>alert(1)</script><!--\n"&lt;\377\001\000\303\251\n' >"$name"
	printf '%s\tline\t1\t0\t-\tfn:0:</code><img>%%FF\n' "$(printf %s "$name" | sed 's/%/%25/; s/ /%20/g')" >stream
	prof-fmt -t html --title '</title><img>' -o out stream
	browse out/index.html <<-'END'
		js [document.title, $$("img").length]
		= ["</title><img>", 0]
		click .index tbody a
		loaded
		js $("h1").textContent
		= <img src=x onerror=alert(1)>"&amp;#?\%.c
		js $$("code").map((code) => code.textContent).join(" ")
		= </code><img>%FF </script><script>alert(1)</script><!-- "&lt;�␁␀é
		js [$$("img").length, $$("script").length]
		= [0, 1]
	END
}

@test "a file of 50,000 lines works, and only what is on the screen is laid out" {
	numbers 1 50000 'if (x) call(%d);' >big.c
	awk 'BEGIN { for (i = 1; i <= 50000; i++)
		printf "big.c\tline\t%d\t%d\t%s\n", i, (i != 49000), i % 5 ? "-" : "5.0:1,5.1:0" }' |
		prof-fmt -t html -o out
	browse out/coverage/big.c.html <<-'END'
		type n
		js [location.hash, $(":target").getBoundingClientRect().bottom < innerHeight]
		= ["#L49000", true]
		js $("#L25000").checkVisibility({ contentVisibilityAuto: true })
		= false
	END
}

@test "an index of 20,000 files starts folded, and filters and sorts them all" {
	awk 'BEGIN { for (i = 0; i < 20000; i++)
		printf "d%d/f%d.c\tline\t1\t%d\t-\n", i % 40, i, (i != 12345) }' |
		prof-fmt -t html -o out 2>/dev/null
	browse out/index.html <<-'END'
		js $$(".index tbody tr").length
		= 40
		click [type=checkbox]
		click thead th:nth-child(2) button
		js [$$(".index tbody tr").length, $(".index tbody a").textContent]
		= [20000, "f12345.c"]
		type /f1999
		js $("output").value
		= 11 of 20,000 files
	END
}

@test "a line shows which tests ran it" {
	numbers 1 3 'line %d' >a.c
	records 'a.c line 1 3 - by:1:runs/<b> by:2:runs/json' 'a.c line 2 2 - by:2:runs/json' \
		'a.c line 3 9 - by:4:runs/<b> by:5:runs/json' | prof-fmt -t html -o out
	browse out/coverage/a.c.html <<-'END'
		js $$(".tests").map((link) => link.textContent) + " in groups: " + $$(".test-groups pre").length
		= 2 tests,json,2 tests in groups: 2
		click #L3 .tests
		js $("#L3 pre").textContent.split("\n").join(" ").trim()
		= runs/<b> runs/json
		noscript
		click #L2 .tests
		js $(":target").innerText.trim()
		= runs/json
	END
}
