#!/usr/bin/env bats
# A file that is no profile is named for what it is.

load ../lib/common

# is_called WORDS FORMAT: a file with the bytes that printf makes of FORMAT is refused with WORDS.
is_called() {
	printf '%b' "$2" >file
	run -1 prof-parse file
	contains "$output" 'unrecognized format'
	contains "$output" "$1"
}

@test "the reports of coverage tools" {
	is_called "a listing of gcov's" '        -:    0:Source:a.c\n        1:    1:int main(void)\n'
	is_called "a listing of llvm-cov's" '    1|       |int main(void)\n    2|      1|{\n'
	is_called 'a Cobertura report' '<?xml version="1.0" ?>\n<coverage line-rate="1">\n'
	is_called 'this is XML' '<?xml version="1.0"?><report name="jacoco"></report>'
	is_called 'this is JSON' '{"data":[{"files":[]}],"version":"2.0.1"}'
	is_called 'this is JSON' '[\r\n  {"a": 1}\r\n]\r\n'
	is_called "a cover profile of Go's" 'mode: set\nexample/a.go:3.13,5.2 1 1\n'
	is_called 'coverage.py' 'SQLite format 3\0\020\0'
}

@test "the profiles of other tools" {
	is_called BOLT '1 main 10 1 main 2c 0 7\n1 main 31 1 puts 0 0 7\n'
	is_called BOLT 'no_lbr cycles:u:\n1 main 10 7\n'
	is_called Valgrind '# callgrind format\nversion: 1\nevents: Ir\n'
}

@test "what else may be in a build directory" {
	is_called 'an HTML page' '<!DOCTYPE html>\n<title>404</title>\n'
	is_called "found the text 'Some notes on the runs.'" '\nSome notes on the runs.\nMore.\n'
}
