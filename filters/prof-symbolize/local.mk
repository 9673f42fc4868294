bin_PROGRAMS += prof-symbolize

prof_symbolize_SOURCES = \
	filters/prof-symbolize/account.c \
	filters/prof-symbolize/account.h \
	filters/prof-symbolize/addresses.c \
	filters/prof-symbolize/by-line.c \
	filters/prof-symbolize/by-line.h \
	filters/prof-symbolize/catalog.c \
	filters/prof-symbolize/catalog.h \
	filters/prof-symbolize/heat.c \
	filters/prof-symbolize/heat.h \
	filters/prof-symbolize/hot-lines.c \
	filters/prof-symbolize/job.h \
	filters/prof-symbolize/main.c \
	filters/prof-symbolize/module.c \
	filters/prof-symbolize/module.h \
	filters/prof-symbolize/places.c \
	filters/prof-symbolize/places.h \
	filters/prof-symbolize/profile.c \
	filters/prof-symbolize/ranges.c \
	filters/prof-symbolize/stacks.c

include filters/prof-symbolize/contexts/local.mk
include filters/prof-symbolize/estimate/local.mk
