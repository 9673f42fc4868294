# Checks that need clang's sanitizers, and are no part of "make check".
# Set these on make's command line. Without FUZZ_TARGETS, all that t/fuzz/run lists are run.
# t/fuzz/until-quiet says how long each target goes on.
SANITIZER_CC = clang-22
FUZZ_SECONDS = 300
FUZZ_JOBS = 1
FUZZ_TARGETS =

SANITIZER_ENVIRONMENT = SANITIZER_CC='$(SANITIZER_CC)' PATH='$(abs_builddir)':"$$PATH"

fuzz: prof-cov prof-parse prof-fmt
	$(SANITIZER_ENVIRONMENT) '$(abs_srcdir)/t/fuzz/run' \
		.build/fuzz $(FUZZ_SECONDS) $(FUZZ_JOBS) $(FUZZ_TARGETS)

check-threads:
	$(SANITIZER_ENVIRONMENT) '$(abs_srcdir)/t/fuzz/threads' .build/threads

clean-fuzz:
	rm -rf .build/fuzz .build/threads

distclean-local: clean-fuzz

.PHONY: fuzz check-threads clean-fuzz
