libprof_a_SOURCES += \
	common/formats/covmap/builds.c \
	common/formats/covmap/builds.h \
	common/formats/covmap/by-source.c \
	common/formats/covmap/by-source.h \
	common/formats/covmap/counters.c \
	common/formats/covmap/counters.h \
	common/formats/covmap/decode.c \
	common/formats/covmap/decode.h \
	common/formats/covmap/expression.c \
	common/formats/covmap/expression.h \
	common/formats/covmap/file-table.c \
	common/formats/covmap/file-table.h \
	common/formats/covmap/index.c \
	common/formats/covmap/index.h \
	common/formats/covmap/match.c \
	common/formats/covmap/match.h \
	common/formats/covmap/mcdc.c \
	common/formats/covmap/mcdc.h \
	common/formats/covmap/origins.c \
	common/formats/covmap/origins.h \
	common/formats/covmap/plan.c \
	common/formats/covmap/plan.h \
	common/formats/covmap/test-vectors.c \
	common/formats/covmap/test-vectors.h
