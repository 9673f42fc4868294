#!/usr/bin/env bats
# prof-inline and prof-fmt -t replay.
# shellcheck disable=SC2154

load ../lib/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$DATA"/replay/* .
	: >empty.remarks
	prof-parse replay.proftext | prof-merge >in
}

NEVER=(--scope Module --fallback NeverInline)

# load_profile PROFILE REMARKS SCOPE FALLBACK [OPTION...]: leaves out.ll, and opt's remarks in log.
load_profile() {
	local r=-sample-profile-inline-replay
	opt-22 -passes=sample-profile -pass-remarks=sample-profile-inline -S replay.ll -o out.ll \
		-sample-profile-file="$1" $r="$2" $r-scope="$3" $r-fallback="$4" "${@:5}" 2>log
}

# Remarks as "CALLEE SITE", without columns.
sites() {
	sed -E "s/^[^']*'([^']*)'.* at callsite /\1 /; s/(:[0-9]+):[0-9]+/\1/g" | sort
}

# For each function of out.ll: its name, its entry count and the weights of its branches.
annotations() {
	awk '/^define/ { f = $0; sub(/.*@/, "", f); sub(/\(.*/, "", f) }
	/^define|^ *br i1/ && match($0, /!prof ![0-9]+/) {
		uses[f] = uses[f] " " substr($0, RSTART + 6, RLENGTH - 6)
	}
	/function_entry_count|branch_weights/ {
		s = $0; sub(/^[^,]*, /, "", s); gsub(/i32 |i64 |}| /, "", s); values[$1] = s
	}
	END {
		for (f in uses) {
			n = split(uses[f], use, " ")
			for (i = 1; i <= n; i++)
				f = f " " values[use[i]]
			print f
		}
	}' out.ll | sort
}

# The entry counts in the file "expected", less the 1 that opt adds to each.
entry_counts() {
	awk '$2 >= 0 { print $1, $2 - 1 }' expected
}

# like_opt REMARKS SCOPE FALLBACK [MERGE]
like_opt() {
	local merge=${4-1} options=(--replay "$1" --scope "$2" --fallback "$3")
	echo "case: $*"
	[ "$merge" = 1 ] || options+=(--no-merge-inlinee)
	load_profile replay.proftext "$1" "$2" "$3" -sample-profile-merge-inlinee="$merge"
	annotations >expected
	prof-inline "${options[@]}" in >out
	prof-fmt -t replay out >kept.remarks

	# The profile has no inlinee for the call of rare in other.
	sites <log | sed '/^rare other:3;/d' >inlined # which may rightly be none
	sites <kept.remarks | diff inlined -
	tr '\t' ' ' <out | sed -n 's/^\([a-z]*\) sample \. .*head:\([0-9]*\).*/\1 \2/p' | sort |
		same_as entry_counts

	[ "$merge" = 1 ] || return 0

	# Given our profile, opt has nothing left to move, and must find the same weights.
	prof-fmt -t text out >out.proftext
	load_profile out.proftext kept.remarks Module NeverInline -sample-profile-merge-inlinee=0 \
		-sample-profile-inline-replay-format=LineDiscriminator
	annotations | grep -E '^(leaf|mid|rare) ' | same_as grep -E '^(leaf|mid|rare) ' expected
}

# Flattening keeps frames that have no samples, so those and their calls are left out here.
line_counts() {
	prof-merge | awk '!/^[#-]/ && $4 { s = $1 " " $3 " " $4 " " $5
		for (i = 6; i <= NF; i++) if ($i ~ /^call:[0-9.]*:[1-9]/) s = s " " $i
		print s }'
}

@test "every scope and fallback gives opt's inlining, entry counts and branch weights" {
	need opt-22
	for remarks in one not mid empty; do
		for scope in Function Module; do
			for fallback in Original AlwaysInline NeverInline; do
				like_opt $remarks.remarks $scope $fallback
			done
		done
	done
}

@test "opt's own remarks, and two for one site, replay as in opt" {
	need opt-22
	like_opt all.remarks Module NeverInline
	like_opt twice.remarks Module NeverInline
}

@test "--no-merge-inlinee moves only entry counts, as opt does" {
	need opt-22
	like_opt empty.remarks Module NeverInline 0
	like_opt mid.remarks Module NeverInline 0
	grep ^leaf out | is_records 'leaf sample . 250 2:100,3:50,4:100 head:4600'
}

@test "a frame that is no longer inlined becomes a call, and is decided in its own function" {
	prof-inline --replay one.remarks --fallback NeverInline in | prof-merge | grep -v '^-' |
		is_records \
			'leaf sample . 250 2:100,3:50,4:100 head:100' \
			'mid sample . 30000 2:3000,3:1000 head:3000' \
			'mid sample 4:leaf 20000 2:3000,3:300,4:3000' \
			'other sample . 9500 3:500 head:500' \
			'other sample 2:leaf 9000 2:500,3:250,4:500' \
			'rare sample . 3 2:1,3:1,4:1 head:1' \
			'top sample . 35008 3:10,3.1:4000,3.2:4000,4:4000,4.1:3000,5:11 head:10 call:4.1:3000:mid call:5:1:rare' \
			'top sample 4.2:leaf 19000 2:1000,3:900,4:1000'
}

@test "inlining nothing gives the lines, calls and totals of prof-layout flat" {
	for profile in replay.proftext "$DATA"/report/{line-1,probe-1,fs-1,preinlined-1}.proftext; do
		prof-parse "$profile" >stream
		prof-layout flat stream | line_counts >compared
		prof-inline --replay empty.remarks "${NEVER[@]}" stream | line_counts | same_as cat compared
	done
}

@test "the defaults change nothing, nor does replaying -t replay" {
	for profile in replay.proftext "$DATA"/report/{{line-1,probe-1,fs-1}.proftext,probe-md5.prof}; do
		prof-parse "$profile" | prof-merge >stream
		prof-inline --replay empty.remarks stream | prof-merge | cmp - stream
		[[ $profile != *probe* ]] || { run -1 prof-fmt -t replay stream && continue; }
		prof-fmt -t replay stream |
			prof-inline --replay - "${NEVER[@]}" stream 2>err |
			prof-merge | cmp - stream
		lacks "$(cat err)" 'matched nothing'
	done
}

@test "-t replay writes remarks that opt follows" {
	prof-fmt -t replay in >ours.remarks
	equal "$(sed -n 3p ours.remarks)" \
		"remark: 'leaf' inlined into 'top' at callsite mid:4 @ top:4.1;"
	need opt-22
	load_profile replay.proftext ours.remarks Module NeverInline \
		-sample-profile-inline-replay-format=LineDiscriminator
	sites <log >compared
	sites <ours.remarks | same_as cat compared
}

@test "a call above its function's first line is spelled as opt spells it" {
	need opt-22
	sed 's/name: "other", \(.*\)line: 33/name: "other", \1line: 40/' "$DATA/replay/replay.ll" \
		>replay.ll
	printf 'other:90:5\n 65531: leaf:90\n  2: 5\n' >above.proftext
	prof-parse above.proftext | prof-fmt -t replay >ours.remarks
	load_profile above.proftext ours.remarks Module NeverInline \
		-sample-profile-inline-replay-format=LineDiscriminator
	equal "$(sites <log)" 'leaf other:4294967291;'
	prof-parse above.proftext | prof-inline --replay log "${NEVER[@]}" | grep -q 65531:leaf
}

@test "--format says how sites are spelled, and another spelling is reported" {
	local formats=(Line LineColumn LineDiscriminator LineColumnDiscriminator)
	local spellings=(top:4 top:4:25 top:4.2 top:4:25.2) f s
	for f in 0 1 2 3; do
		for s in 0 1 2 3; do
			echo ": 'leaf' inlined into 'top' at callsite ${spellings[s]}" >r
			run -0 prof-inline --replay r --format "${formats[f]}" "${NEVER[@]}" in
			if [ $f = $s ]; then
				contains "$output" 4.2:leaf
				lacks "$output" warning
			else
				lacks "$output" 4.2:leaf
				contains "$output" "r: line 1: 'leaf' at ${spellings[s]} matched nothing"
			fi
		done
	done
	run -0 prof-inline --replay one.remarks --format Line -o out in
	contains "$output" 'the site is not in --format Line'
}

@test "a remark inside a call that is not inlined matches nothing; -v names every such one" {
	sed -n 3p all.remarks >r
	run -0 prof-inline --replay r "${NEVER[@]}" -o out in
	contains "$output" "'leaf' at mid:4:9 @ top:4:16.1 matched nothing"
	numbers 100 150 | sed "s/.*/: 'f' inlined into 'top' at callsite top:&:1;/" >r
	run -0 prof-inline --replay r -o out in
	contains "$output" '51 remarks that matched nothing in all'
	run -0 prof-inline -v --replay r -o out in
	equal "${#lines[@]}" 51
}

@test "remarks that differ only in column and disagree draw a warning" {
	sed '2s/:25/:30/' twice.remarks >r
	run -0 prof-inline --replay r in
	contains "$output" "lines 1 and 2 disagree on 'leaf' at top:4:25.2 and top:4:30.2"
	lacks "$output" 4.2:leaf
	run -0 prof-inline --replay twice.remarks -o out in
	equal "$output" ''
}

@test "--hot-count judges the sum of a function's copies, callers first" {
	records 'a sample 1:m 70 1:10' 'a sample 1:m,2:leaf 60 1:60' \
		'z sample 1:m 70 1:10' 'z sample 1:m,2:leaf 60 1:60' |
		prof-inline --hot-count 100 | prof-merge | is_records \
		'a sample . 10 1:10 call:1:10:m' \
		'm sample . 140 1:20 head:20' \
		'm sample 2:leaf 120 1:120' \
		'z sample . 10 1:10 call:1:10:m'
}

@test "recursion ends, and loses no samples" {
	records 'a sample . 7 1:1' 'a sample 2:b 6 1:2' 'a sample 2:b,2:a 4 1:4' \
		'b sample . 24 1:8' 'b sample 2:b 16 1:16' |
		prof-inline "${NEVER[@]}" | prof-merge | is_records \
		'a sample . 7 1:5,2:2 head:4 call:2:2:b' \
		'b sample . 46 1:26,2:20 head:18 call:2:16:b call:2:4:a'
	records "f sample $(numbers 1 999 | sed 's/.*/2:f/' | paste -sd , -) 1 1:1" | prof-inline "${NEVER[@]}" |
		is_records 'f sample . 1000 1:1,2:999 head:999 call:2:999:f'
}

@test "--remarks records each decision, and replays to the same profile" {
	prof-inline --hot-count 10000 --remarks log in >out
	contains "$(cat log)" "'rare' will not be inlined into 'top' at callsite top:5;"
	equal "$(count_lines <log)" 5
	prof-inline --replay log in | cmp - out
}

@test "remarks match MD5 names and ThinLTO's, and may have CRLF or gzip" {
	sed "s/'leaf'/'leaf.llvm.123'/; "$'s/$/\r/' one.remarks | gzip >r.gz
	prof-remap --md5 in | prof-inline --replay r.gz "${NEVER[@]}" >out
	equal "$(awk '$3 ~ /:/ { print $4 }' out)" 19000
}

@test "clang's standard error replays as its remarks alone do" {
	need clang-22
	local flags words
	prof-inline --replay all.remarks "${NEVER[@]}" in >want
	for flags in -fno-color-diagnostics -fcolor-diagnostics -fdiagnostics-format=msvc \
		'-fcolor-diagnostics -fmessage-length=40' -fdiagnostics-show-hotness; do
		read -ra words <<<"$flags"
		clang-22 -O2 -gline-tables-only -fprofile-sample-use=replay.proftext -Weverything \
			-Rpass=sample-profile-inline -Rpass-missed=. -Rpass-analysis=. "${words[@]}" \
			-c replay.c 2>log
		prof-inline --replay log "${NEVER[@]}" in 2>err | cmp - want
		equal "$(cat err)" ''
		awk '{ printf "[12:00:01] %s\r\n", $0 }' log >stamped
		[[ $flags == *length* ]] || prof-inline --replay stamped "${NEVER[@]}" in | cmp - want
	done
}

@test "quoted source is no remark, and a remark that cannot be followed is named" {
	cat >r <<-'END'
		a.c:1:1: warning: unused variable 's' [-Wunused-variable]
		    1 | char *s = "x: 'mid' inlined into 'top' at callsite top:4:16.1;";
		      |       ^
		remark: 'rare' inlined into 'top' with (cost=5, threshold=225) [-Rpass=inline]
		remark: 'big' not inlined into 'top' because too costly to inline [-Rpass-missed=inline]
	END
	run -1 prof-inline --replay r -o out in
	contains "$output" 'none of its remarks names an inlining decision and a call site'
	cat one.remarks >>r
	run -0 prof-inline --replay r "${NEVER[@]}" -o out in
	equal "${#lines[@]}" 1
	contains "$output" "r: line 4: the remark on 'rare' has no \"at callsite\""
	prof-inline --replay one.remarks "${NEVER[@]}" in | cmp - out
}

@test "a frame without samples gives its callee no profile, as in opt" {
	printf '%s\n' top:9:1 ' 3: 9' ' 5: rare:0' '  2: 0' >replay.proftext
	prof-parse replay.proftext | prof-inline --replay empty.remarks "${NEVER[@]}" >out
	grep -v '^-' out | is_records 'top sample . 9 3:9,5:0 head:1'
	need opt-22
	load_profile replay.proftext empty.remarks Module NeverInline
	annotations >expected
	grep -qx 'rare -1' expected
	prof-fmt -t text out >out.proftext
	load_profile out.proftext empty.remarks Module NeverInline
	annotations | diff expected -
}

@test "under replay there is no hotness test, in scope or out of it, as in opt" {
	for remarks in one empty; do
		for scope in Function Module; do
			run -0 prof-inline --replay $remarks.remarks --scope $scope --hot-count 10000 -o out in
			contains "$output" '--hot-count is ignored with --replay'
			prof-merge out | cmp - in
		done
	done
	need opt-22
	load_profile replay.proftext one.remarks Function Original -profile-summary-hot-count=10000
	sites <log >compared
	prof-fmt -t replay out | sites | same_as cat compared
	opt-22 -passes=sample-profile -pass-remarks=sample-profile-inline -S replay.ll -o out.ll \
		-sample-profile-file=replay.proftext -profile-summary-hot-count=10000 2>log
	sites <log >compared
	prof-inline --hot-count 10000 in | prof-fmt -t replay | sites | same_as cat compared
}

@test "errors name what is wrong" {
	run -1 prof-inline --replay absent in
	contains "$output" 'absent: No such file'
	for line in 'no remark' "f' inlined into 'g' at callsite g:1;" "x: 'f' inlined into 'g'" \
		"x: 'f' inlined into 'g at callsite g:1;" 'x: f inlined into g at callsite g:1;'; do
		printf '\n%s\n' "$line" >r
		run -1 prof-inline --replay r -o out in
		contains "$output" 'r: line 2: expected'
		[ ! -e out ]
	done
	run -2 prof-inline --fallback Never in
	contains "$output" 'Original, AlwaysInline, NeverInline'
	run -2 prof-inline --replay -
	run -2 prof-inline --remarks - in
	run -1 prof-inline <(records 'f context ^1:g 1 1:1')
	contains "$output" 'prof-layout nest'
	run -1 prof-inline <(records 'f ir h0000000000000001 1 1')
	contains "$output" 'expected a sample profile'
}
