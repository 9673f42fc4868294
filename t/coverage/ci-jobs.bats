#!/usr/bin/env bats
# The commands of the CI jobs in prof-coverage(7), run as those services run them.

load ../lib/common

# job_script HEADING: the first block of commands in that section's YAML.
job_script() {
	awk -v heading=".Ss $1" '$0 == heading { in_job = 1 }
		indent && index($0, indent) != 1 { exit }
		indent { print }
		in_job && !indent && /(run:|-) \|$/ { getline; match($0, /^ */); indent = substr($0, 1, RLENGTH); print }' \
		"$TOP/man/prof-coverage.7" | sed 's/\\(ha/^/g; s/\\e/\\/g'
}

# commit LINE: commits a program that has this line.
commit() {
	printf '%s\n' 'int main(int n, char **v) {' 'n++;' 'n--;' 'if (n > 1)' "$1" 'return 0;' '}' >app.c
	git add app.c Makefile
	git -c user.name=a -c user.email=a@example.com commit -qm change
}

setup() {
	need gcc git make
	cd "$BATS_TEST_TMPDIR" || return
	git init -q .
	mkfifo idle # a runner may leave a pipe on standard input that nobody writes to
	printf 'CC = gcc\ncheck: app\n\t./app\n' >Makefile
	commit 'return 1;'
}

@test "the job for GitHub reports, and gates a pull request's lines" {
	job_script 'GitHub Actions' >job
	export GITHUB_STEP_SUMMARY=$PWD/step_summary_1
	: >"$GITHUB_STEP_SUMMARY"
	commit 'return 2;'
	run -3 timeout 60 bash -eo pipefail job <>idle
	contains "$output" "0.00% of lines are covered (0 of 1)"
	contains "$(<"$GITHUB_STEP_SUMMARY")" "83.33% of lines"
	grep -x SF:app.c lcov.info
	[ -s html/index.html ]

	echo '# a comment' >>Makefile
	commit 'return 2;'
	run -0 timeout 60 bash -eo pipefail job <>idle
}

@test "the job for GitLab prints the percentage that its pattern seeks" {
	job_script GitLab >job
	run -0 timeout 60 bash -eo pipefail job <>idle
	equal "$(grep -oE '[0-9]+\.[0-9]+% of lines' <<<"$output" | tail -n 1)" "83.33% of lines"
	contains "$(<coverage.xml)" 'filename="app.c"'
	[ -s html/index.html ]
}
