#!/usr/bin/env bats
# What other tools need of our files: the mark of an exception's branch, and SonarQube's XML.

load ../lib/common

@test "an exception's branch keeps its mark through a tracefile, and can be dropped after it" {
	records 'a.cc line 3 5 3000000001.0:5,3000000001.1:0 throw:3000000001.1' >coverage
	prof-fmt -o plain.info coverage
	equal "$(grep -E '^(TN|BRDA)' plain.info | xargs)" 'TN:,3=gcc,throws=3.0.1 BRDA:3,0,0,5 BRDA:3,0,1,0'
	prof-fmt --mark-throws -o marked.info coverage
	equal "$(grep -E '^(TN|BRDA)' marked.info | xargs)" 'TN:,3=gcc BRDA:3,0,0,5 BRDA:3,e0,1,0'
	for tracefile in plain.info marked.info; do
		prof-parse $tracefile | grep ^a.cc | cmp - coverage
		prof-parse $tracefile | prof-grep --exclude-throw-branches | grep ^a.cc |
			is_records 'a.cc line 3 5 3000000001.0:5'
	done
}

@test "lcov 2's marks survive in any block, and a listed branch that is gone marks no other" {
	printf '%s\n' TN: SF:a.cc DA:{1,2},1 BRDA:1,0,0,1 BRDA:1,e0,1,0 BRDA:2,0,1,1 BRDA:2,e4,1,0 end_of_record >in.info
	prof-fmt -o out.info in.info
	prof-parse <out.info | cmp - <(prof-parse <in.info)
	equal "$(grep -v ^BRDA:1 out.info | prof-fmt -t lcov --mark-throws | grep ^BRDA | xargs)" \
		'BRDA:2,0,1,1 BRDA:2,e4,1,0'
}

@test "lcov counts an exception's branch, whatever its release" {
	need lcov
	records 'a.cc line 3 5 3000000001.0:5,3000000001.1:0 throw:3000000001.1' | prof-fmt -o a.info
	run -0 lcov --rc lcov_branch_coverage=1 --summary a.info
	contains "$output" "1 of 2 branches"
}

@test "--no-mcdc leaves only the conditions out of a tracefile" {
	printf '%s\n' SF:a.c DA:1,1 MCDC:1,1,t,1,0,0 MCDC:1,1,f,0,0,0 end_of_record >in.info
	equal "$(prof-fmt -t lcov in.info | grep -c ^MC)" 4
	prof-fmt -t lcov in.info | grep -v ^MC | same_as prof-fmt -t lcov --no-mcdc in.info
}

@test "sonarqube has each line once, with its branches, and names files from here" {
	records "$(pwd -P)/src/a&b.c line 2 3 5.0:3,5.1:0" 'src/a&b.c line 2 1 -' 'src/a&b.c line 4 0 -' \
		'src/a&b.c line 0 1 -' 'src/a&b.c uncounted 9 0 0.0:1' 'z/x.h line 1 1 -' |
		prof-fmt -t sonarqube >report.xml
	diff - report.xml <<-'END'
		<?xml version="1.0" encoding="UTF-8"?>
		<coverage version="1">
		<file path="src/a&amp;b.c">
		<lineToCover lineNumber="2" covered="true" branchesToCover="2" coveredBranches="1"/>
		<lineToCover lineNumber="4" covered="false"/>
		</file>
		<file path="z/x.h">
		<lineToCover lineNumber="1" covered="true"/>
		</file>
		</coverage>
	END
}
