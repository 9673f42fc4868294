libprof_a_SOURCES += \
	common/codec/escape.c \
	common/codec/escape.h \
	common/report/allocations.c \
	common/report/csv.c \
	common/report/demangle.c \
	common/report/demangle.h \
	common/report/folded.c \
	common/report/gcov-names.c \
	common/report/gcov-names.h \
	common/report/json.c \
	common/report/labels.c \
	common/report/labels.h \
	common/report/listing.c \
	common/report/listing.h \
	common/report/pprof.c \
	common/report/replay.c \
	common/report/replay.h \
	common/report/skip-frames.c \
	common/report/skip-frames.h \
	common/report/stacks.c \
	common/report/stacks.h \
	common/report/svg-page.c \
	common/report/svg-page.h \
	common/report/svg.c \
	common/report/top.c \
	common/report/weights.c \
	common/report/weights.h
