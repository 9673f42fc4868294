prof_grep_SOURCES = \
	filters/prof-grep/demangled.c \
	filters/prof-grep/demangled.h \
	filters/prof-grep/erase.c \
	filters/prof-grep/erase.h \
	filters/prof-grep/facts.c \
	filters/prof-grep/fits.c \
	filters/prof-grep/fits.h \
	filters/prof-grep/line-options.h \
	filters/prof-grep/lines.c \
	filters/prof-grep/lines.h \
	filters/prof-grep/main.c \
	filters/prof-grep/markers.c \
	filters/prof-grep/markers.h \
	filters/prof-grep/matcher.c \
	filters/prof-grep/matcher.h \
	filters/prof-grep/patch-match.c \
	filters/prof-grep/patch-match.h \
	filters/prof-grep/patch-names.c \
	filters/prof-grep/patch-names.h \
	filters/prof-grep/patch.c \
	filters/prof-grep/patch.h \
	filters/prof-grep/path-patterns.c \
	filters/prof-grep/path-patterns.h \
	filters/prof-grep/selector.h \
	filters/prof-grep/languages.c \
	filters/prof-grep/languages.h
