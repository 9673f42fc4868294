# Checks that need clang's sanitizers, and are no part of "make check".
# Set these on make's command line. Without FUZZ_TARGETS, all in t/fuzz/fuzzers.bash are run.
SANITIZER_CC = clang-22
FUZZ_TARGETS =
# For "make fuzz". t/fuzz/until-quiet says how long each target goes on.
FUZZ_SECONDS = 300
FUZZ_JOBS = 1
# For "make check-fuzz": the mutations that each target tries.
FUZZ_RUNS = 5000
# For "make check-threads": the tests whose programs start threads.
THREAD_TESTS = coverage/by-input.bats coverage/html.bats coverage/join.bats \
	coverage/llvm-cov.bats filters/parse.bats filters/rare-paths.bats formats/sample-threads.bats \
	gcov/coverage.bats gcov/merge.bats presum/stages.bats stream/parse-ahead.bats \
	stream/sample-trees.bats

SANITIZER_ENVIRONMENT = SANITIZER_CC='$(SANITIZER_CC)' PATH='$(abs_builddir)':"$$PATH"

fuzz: all source-copy
	$(SANITIZER_ENVIRONMENT) '$(abs_srcdir)/t/fuzz/run' $(FUZZ_SECONDS) $(FUZZ_JOBS) $(FUZZ_TARGETS)

# Some tables hash addresses, so a run repeats itself only if setarch keeps those the same.
check-fuzz: all source-copy
	$(SANITIZER_ENVIRONMENT) setarch -R '$(abs_srcdir)/t/fuzz/quick' $(FUZZ_RUNS) $(FUZZ_TARGETS)

check-threads: source-copy
	$(SANITIZER_ENVIRONMENT) BATSFLAGS='$(BATSFLAGS)' '$(abs_srcdir)/t/fuzz/threads' $(THREAD_TESTS)

clean-fuzz:
	rm -rf .build/fuzz .build/fuzzers .build/threads

distclean-local: clean-fuzz

.PHONY: fuzz check-fuzz check-threads clean-fuzz
