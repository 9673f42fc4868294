libprof_a_SOURCES += \
	common/formats/perf/counts.c \
	common/formats/perf/counts.h \
	common/formats/perf/data-events.c \
	common/formats/perf/data-records.c \
	common/formats/perf/data.c \
	common/formats/perf/data.h \
	common/formats/perf/formats.c \
	common/formats/perf/processes.c \
	common/formats/perf/processes.h \
	common/formats/perf/ranges.c \
	common/formats/perf/recording.c \
	common/formats/perf/recording.h \
	common/formats/perf/rounds.c \
	common/formats/perf/rounds.h \
	common/formats/perf/script-line.c \
	common/formats/perf/script-line.h \
	common/formats/perf/script-stack.c \
	common/formats/perf/script-stack.h \
	common/formats/perf/script.c
