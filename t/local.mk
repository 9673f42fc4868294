# The folders that "make check" runs. port/, cluster/, fuzz/ and bench/ have targets of their own.
TEST_AREAS = stream formats presum filters reports coverage gcov llvm system

check-local:
	cd '$(srcdir)/t' && PROF_BUILD='$(abs_builddir)' bats $(BATSFLAGS) $(TEST_AREAS)

EXTRA_DIST += t .ci .clang-format .clang-tidy

# A folder in EXTRA_DIST is copied from the build tree as well as from the source tree.
dist-hook:
	chmod -R u+w '$(distdir)/t'
	rm -rf '$(distdir)/t/bin'
	find '$(distdir)/t' \( -name '*.o' -o -name .deps -o -name .dirstamp -o -name __pycache__ \) \
		-prune -exec rm -rf {} +
