bin_PROGRAMS += prof-cov

prof_cov_SOURCES = \
	filters/prof-cov/build-tree.c \
	filters/prof-cov/by-input.c \
	filters/prof-cov/by-input.h \
	filters/prof-cov/findings.c \
	filters/prof-cov/gcov-lines.c \
	filters/prof-cov/gcov-match.c \
	filters/prof-cov/gcov-objects.c \
	filters/prof-cov/gcov-objects.h \
	filters/prof-cov/job.h \
	filters/prof-cov/main.c \
	filters/prof-cov/namesakes.c \
	filters/prof-cov/namesakes.h \
	filters/prof-cov/objects.c \
	filters/prof-cov/write.c
