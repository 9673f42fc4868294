# Checks that build the whole toolkit again, under .build/, and are no part of "make check".
# Set these on make's command line. Without PORTS, all that t/port/ports lists are built.
PORTS =
CLANG = clang-22
# A command that runs the filters as you do. The default is t/port/battery, whose inputs are tiny.
PGO_TRAINING =

EXTRA_DIST += .gitignore

# They build from a copy, since configure refuses sources that have been built in place.
source-copy:
	$(MAKE) $(AM_MAKEFLAGS) distdir
	rm -rf .build/source && $(MKDIR_P) .build && mv '$(distdir)' .build/source

check-ports: all source-copy
	'$(srcdir)/t/port/ports' $(PORTS)

check-install: dist
	PROF_BUILD='$(abs_builddir)' PROF_TARBALL='$(abs_builddir)/$(distdir).tar.gz' \
		bats $(BATSFLAGS) '$(srcdir)/t/port'

coverage: all source-copy
	BATSFLAGS='$(BATSFLAGS)' '$(srcdir)/t/port/coverage' '$(CLANG)'

pgo: all source-copy
	'$(srcdir)/t/port/pgo' '$(CLANG)' '$(PGO_TRAINING)'

clean-ports:
	cd .build 2>/dev/null || exit 0; \
	rm -rf source port-* coverage pgo pgo-training pgo.profdata *.results

distclean-local: clean-ports

.PHONY: source-copy check-ports check-install coverage pgo clean-ports
