bin_PROGRAMS += prof-llvm-cov

prof_llvm_cov_SOURCES = \
	filters/prof-llvm-cov/annotation.c \
	filters/prof-llvm-cov/choose-files.c \
	filters/prof-llvm-cov/choose-functions.c \
	filters/prof-llvm-cov/colour.h \
	filters/prof-llvm-cov/job.c \
	filters/prof-llvm-cov/job.h \
	filters/prof-llvm-cov/json-values.c \
	filters/prof-llvm-cov/json-values.h \
	filters/prof-llvm-cov/json.c \
	filters/prof-llvm-cov/lcov.c \
	filters/prof-llvm-cov/lister.c \
	filters/prof-llvm-cov/lister.h \
	filters/prof-llvm-cov/listing.c \
	filters/prof-llvm-cov/main.c \
	filters/prof-llvm-cov/pattern.c \
	filters/prof-llvm-cov/report.c \
	filters/prof-llvm-cov/request.c \
	filters/prof-llvm-cov/request.h \
	filters/prof-llvm-cov/selection.c \
	filters/prof-llvm-cov/show-html.c \
	filters/prof-llvm-cov/show.c
