bin_PROGRAMS += prof-layout prof-trim-cold
dist_man_MANS += man/prof-layout.1 man/prof-trim-cold.1
prof_layout_SOURCES = filters/prof-layout.c
prof_trim_cold_SOURCES = \
	filters/prof-trim-cold/deferred.c \
	filters/prof-trim-cold/deferred.h \
	filters/prof-trim-cold/main.c \
	filters/prof-trim-cold/parts.c \
	filters/prof-trim-cold/parts.h
