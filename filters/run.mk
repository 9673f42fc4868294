bin_PROGRAMS += prof-run
prof_run_SOURCES = \
	filters/prof-run/collector.c \
	filters/prof-run/collector.h \
	filters/prof-run/command.c \
	filters/prof-run/command.h \
	filters/prof-run/main.c \
	filters/prof-run/spool.c \
	filters/prof-run/spool.h \
	filters/prof-run/tally.c \
	filters/prof-run/tally.h \
	filters/prof-run/watchdog.c \
	filters/prof-run/watchdog.h
dist_pkgdata_DATA = filters/prof.mk
dist_man_MANS += man/prof-run.1 man/prof.mk.5
