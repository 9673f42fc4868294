#!/usr/bin/env bats
# llvm-profgen, create_llvm_prof and create_gcov, through links to prof-llvm.

load ../lib/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir links
	for link in llvm-profgen llvm-profgen-14 create_llvm_prof create_gcov; do
		ln -s "$BUILD/prof-llvm" links/$link
	done
	PATH=$PWD/links:$PATH
	cp "$DATA"/converters/* .
	mv app.obj app
}

# is_flat FILE: it holds llvm-profgen's profile of flat.data.
is_flat() {
	prof-parse "$1" | prof-fmt -t text | diff flat.expected -
}

format_of() {
	prof-parse --info "$1" | cut -f 2,3 | tr '\t' ' '
}

# refuses TEXT COMMAND...: the command fails with that in its message, and writes nothing.
refuses() {
	run -1 "${@:2}"
	contains "$output" "$1"
	[ ! -e out ]
}

@test "llvm-profgen takes the command lines of the kernel's and clang's documents" {
	llvm-profgen --kernel --binary=app --perfdata=flat.data -o kernel.afdo
	is_flat kernel.afdo
	contains "$(format_of kernel.afdo)" extbinary
	prof-llvm profgen -binary ./app -output clang.prof -pd flat.data
	cmp kernel.afdo clang.prof
	llvm-profgen --binary=app --unsymbolized-profile=ranges.txt --format=text -o - | diff flat.expected -
}

@test "--unsymbolized-profile reads prof-parse's output, and a recording may be a pipe" {
	prof-parse flat.data -o host.prof
	llvm-profgen --binary=app --up=host.prof -o out
	is_flat out
	llvm-profgen --binary=app --perfdata=<(cat flat.data) --format=text -o - | diff flat.expected -
	llvm-profgen --binary=app --perfscript=stacks.txt --format=text -o contexts
	llvm-profgen --binary=app --perfscript=<(cat stacks.txt) --format=text -o - | diff contexts -
	sed '' stacks.txt | llvm-profgen --binary=app --perfscript=- --format=text -o - | diff contexts -
}

@test "llvm-profgen's options give LLVM's profile" {
	need llvm-profgen-22
	local stacks='--perfscript=stacks.txt --csspgo-preinliner=0'
	local unnested="$stacks --gen-cs-nested-profile=0"
	local flat=--unsymbolized-profile=ranges.txt
	while read -ra options; do
		llvm-profgen --binary=app --format=text "${options[@]}" -o - |
			same_as llvm-profgen-22 --binary=app --format=text "${options[@]}" -o -
	done <<-END
		$flat --fill-zero-for-all-funcs
		$flat --trim-cold-profile --profile-summary-cold-count=200
		--perfscript=stacks.txt --ignore-stack-samples
		--perfscript=stacks.txt
		--perfscript=stacks.txt --csprof-merge-cold-context --profile-summary-hot-count=200
		$stacks
		$unnested --csprof-max-context-depth=1
		$unnested --csprof-max-context-depth=-1 --csprof-merge-cold-context=0
		$unnested --profile-summary-hot-count=200 --csprof-max-cold-context-depth=2
		$unnested --profile-summary-hot-count=200 --trim-cold-profile
	END
}

@test "a link's number chooses the release, and the other options reach their filters" {
	run -0 llvm-profgen-14 --binary=app --ps=stacks.txt -o out --use-md5 --use-dwarf-correlation \
		--populate-profile-symbol-list --infer-missing-frames=0 --explain
	contains "$output" '--contexts stacks.txt --as-llvm --no-probes --symbol-list --no-tail-calls'
	contains "$output" '-t extbinary --llvm 14 -o out --md5'
	run -0 llvm-profgen-14 --version
	contains "$output" 'LLVM version 14.'
}

@test "--debug-binary needs no build id, but must be of the same build" {
	need llvm-objcopy-22
	llvm-objcopy-22 --only-keep-debug app symbols
	llvm-objcopy-22 --strip-all app
	refuses 'debug information' llvm-profgen --binary=app --perfdata=flat.data -o out
	refuses 'is of another build' llvm-profgen --binary=app --perfdata=flat.data -o out \
		--debug-binary="$DATA/object/dwz-before.obj"
	llvm-profgen --binary=app --debug-binary=symbols --perfdata=flat.data -o out
	is_flat out
}

@test "--dwp names a package of split DWARF" {
	need clang-22 ld.lld-22 llvm-dwp-22
	clang-22 --target=x86_64-linux-gnu -O1 -g -gsplit-dwarf -fdebug-info-for-profiling \
		-fno-omit-frame-pointer -c app.c
	ld.lld-22 --eh-frame-hdr app.o -o app
	llvm-dwp-22 app.dwo -o package
	rm app.dwo
	refuses 'cannot find its split DWARF' llvm-profgen --binary=app --perfdata=flat.data -o out
	llvm-profgen --binary=app --dwp=package --perfdata=flat.data -o out
	is_flat out
}

@test "llvm-profgen refuses by name what it does not do" {
	local command=(llvm-profgen --binary=app --perfdata=flat.data -o out)
	for option in show-disassembly-only skip-symbolization update-total-samples; do
		refuses "--$option is not supported" "${command[@]}" --$option
	done
	refuses '--pid is not supported' "${command[@]}" -pid=7
	refuses '--compress-recursion is not supported' "${command[@]}" --compress-recursion=2
	refuses 'expected one of --perfdata' "${command[@]}" --perfscript=stacks.txt
	refuses "found 'extra'" "${command[@]}" extra
	refuses 'expected --binary' llvm-profgen
	refuses '--use-offset=0 is not' llvm-profgen --binary=app --up=ranges.txt --use-offset=0 -o out
	echo MZ >app.exe
	refuses "COFF programs are not supported: run LLVM's" "${command[@]}" --binary=app.exe
	{ echo '[main:1 @ leaf]' && cat ranges.txt; } >contexts.txt
	refuses 'contexts are made only from' llvm-profgen --binary=app --up=contexts.txt -o out
	llvm-profgen --binary=app --up=contexts.txt --ignore-stack-samples -o out
	is_flat out
}

@test "a failure leaves the old profile alone" {
	echo old >out
	head -c 1000 flat.data >cut.data
	run -1 llvm-profgen --binary=app --perfdata=cut.data -o out
	contains "$output" cut.data
	run -1 create_gcov --binary=missing --profile=flat.data --gcov=out
	contains "$output" 'missing: No such file'
	equal "$(<out)" old
	run -1 llvm-profgen --binary=app --perfscript=stacks.txt -o ./stacks.txt
	contains "$output" 'will not replace the recording'
	cmp stacks.txt "$DATA/converters/stacks.txt"
}

@test "create_llvm_prof writes text by default, and reads perf.data" {
	cp flat.data perf.data
	create_llvm_prof --binary=./app --out=code.prof
	diff flat.expected code.prof
	create_llvm_prof -binary app -profile flat.data --format=extbinary --prof_sym_list \
		--sample_threshold_frac=0 --logtostderr --gcov=out
	is_flat out
	prof-parse out | prof-fmt --symbol-list | grep -qx never
}

@test "without branch stacks, its counts are estimates" {
	create_llvm_prof --binary=app --profile=flat.data --use_lbr=false --out=out
	prof-parse flat.data | prof-symbolize --ignore-branches app | prof-fmt -t text | diff - out
	create_llvm_prof --binary=app --profile=flat.data --nouse_lbr --out=- | diff - out
	run -1 cmp -s flat.expected out
}

@test "create_gcov takes the command line of GCC's manual, and writes the version asked for" {
	mv app app.unstripped
	create_gcov --binary=app.unstripped --profile=flat.data --gcov=profile.afdo
	prof-parse profile.afdo | prof-fmt -t text | grep -q '^leaf:[0-9]*:87$'
	for version in 1 2 3; do
		create_gcov --binary=app.unstripped --profile=flat.data -gcov_version $version
		equal "$(format_of fbdata.afdo)" "gcc $version"
	done
	create_gcov --binary=app.unstripped --profile=flat.data --gcov_version=0x3430372a
	contains "$(format_of fbdata.afdo)" 704
}

@test "Propeller, BOLT and SPE get an error that says what to run" {
	local command=(create_llvm_prof --binary=app --profile=flat.data --out=out)
	refuses generate_propeller_profiles "${command[@]}" --format=propeller
	refuses generate_propeller_profiles "${command[@]}" --propeller_symorder=order.txt
	refuses perf2bolt "${command[@]}" --format=bolt
	refuses 'perf inject --itrace' "${command[@]}" --profiler=perf_spe
	refuses 'needs --format=extbinary' "${command[@]}" --prof_sym_list
	refuses '--gcov_version: expected 1' create_gcov --gcov_version=9 --gcov=out
}
