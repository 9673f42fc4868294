bin_PROGRAMS += prof-parse prof-merge prof-fmt prof-llvm prof-grep prof-remap prof-scale prof-check
prof_check_SOURCES = filters/prof-check.c
prof_grep_SOURCES = \
	filters/prof-grep/erase.c \
	filters/prof-grep/erase.h \
	filters/prof-grep/main.c \
	filters/prof-grep/matcher.c \
	filters/prof-grep/matcher.h
prof_remap_SOURCES = filters/prof-remap.c
prof_scale_SOURCES = filters/prof-scale.c
prof_parse_SOURCES = \
	filters/prof-parse/batch.c \
	filters/prof-parse/job.c \
	filters/prof-parse/job.h \
	filters/prof-parse/main.c \
	filters/prof-parse/outcome.c \
	filters/prof-parse/outcome.h \
	filters/prof-parse/outlet.c \
	filters/prof-parse/outlet.h
prof_merge_SOURCES = filters/prof-merge.c
prof_fmt_SOURCES = filters/prof-fmt.c
prof_llvm_SOURCES = \
	filters/prof-llvm/commands.h \
	filters/prof-llvm/main.c \
	filters/prof-llvm/memory.c \
	filters/prof-llvm/memory.h \
	filters/prof-llvm/merge.c \
	filters/prof-llvm/pipeline.c \
	filters/prof-llvm/pipeline.h \
	filters/prof-llvm/run.c \
	filters/prof-llvm/sample.c \
	filters/prof-llvm/sample.h \
	filters/prof-llvm/show.c \
	filters/prof-llvm/supplement.c \
	filters/prof-llvm/supplement.h \
	filters/prof-llvm/words.c \
	filters/prof-llvm/words.h

dist_man_MANS += \
	man/prof-check.1 \
	man/prof-fmt.1 \
	man/prof-grep.1 \
	man/prof-llvm.1 \
	man/prof-merge.1 \
	man/prof-parse.1 \
	man/prof-remap.1 \
	man/prof-scale.1 \
	man/prof-stream.5 \
	man/prof.7
