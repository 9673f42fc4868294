bin_PROGRAMS += prof-diff prof-inline
prof_diff_SOURCES = \
	filters/prof-diff/changes.c \
	filters/prof-diff/changes.h \
	filters/prof-diff/main.c \
	filters/prof-diff/sets.c \
	filters/prof-diff/sets.h
prof_inline_SOURCES = \
	filters/prof-inline/decide.c \
	filters/prof-inline/decide.h \
	filters/prof-inline/main.c \
	filters/prof-inline/order.c \
	filters/prof-inline/order.h \
	filters/prof-inline/remarks.c \
	filters/prof-inline/remarks.h
dist_man_MANS += man/prof-diff.1 man/prof-inline.1
