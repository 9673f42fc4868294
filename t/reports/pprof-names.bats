#!/usr/bin/env bats
# The names of functions in prof-fmt -t pprof.

load ../lib/common

@test "pprof gets linker names as system names, whether or not we demangle" {
	need go c++filt
	records '_ZN2ns4workEi sample . 5 1:5' 'plain sample . 3 1:3' >in
	prof-fmt -t pprof -o mangled.pb.gz in
	contains "$(go tool pprof -top mangled.pb.gz)" ns::work
	prof-fmt -t pprof --demangle -o demangled.pb.gz in
	run -0 go tool pprof -symbolize=none -raw demangled.pb.gz
	contains "$output" 'ns::work(int) '
	contains "$output" '(_ZN2ns4workEi)'
	lacks "$output" '()'
}
