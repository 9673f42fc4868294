libprof_a_SOURCES += \
	common/formats/perf/recording.h
