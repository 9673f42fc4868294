#!/usr/bin/env bats
# What other tools need of our files: the mark of an exception's branch, and SonarQube's XML.

load ../lib/common

@test "an exception's branch keeps its mark through a tracefile, and can be dropped after it" {
	records 'a.cc line 3 5 3000000001.0:5,3000000001.1:0 throw:3000000001.1' >coverage
	prof-fmt -t lcov -o a.info coverage
	equal "$(grep ^BRDA a.info | xargs)" 'BRDA:3,0,0,5 BRDA:3,e0,1,0'
	prof-parse a.info | grep ^a.cc | cmp - coverage
	prof-parse a.info | prof-grep --exclude-throw-branches | grep ^a.cc |
		is_records 'a.cc line 3 5 3000000001.0:5'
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
