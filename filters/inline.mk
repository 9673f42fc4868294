bin_PROGRAMS += prof-diff
prof_diff_SOURCES = \
	filters/prof-diff/changes.c \
	filters/prof-diff/changes.h \
	filters/prof-diff/main.c \
	filters/prof-diff/sets.c \
	filters/prof-diff/sets.h
