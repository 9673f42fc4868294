libprof_a_SOURCES += \
	common/formats/raw/correlate.c \
	common/formats/raw/correlate.h \
	common/formats/raw/debug-counters.c \
	common/formats/raw/debug-counters.h \
	common/formats/raw/header.c \
	common/formats/raw/header.h \
	common/formats/raw/layout-build.c \
	common/formats/raw/layout.c \
	common/formats/raw/layout.h \
	common/formats/raw/probes.c \
	common/formats/raw/sharing.c \
	common/formats/raw/sharing.h
