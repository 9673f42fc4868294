libprof_a_SOURCES += \
	common/coverage/branches.c \
	common/coverage/branches.h \
	common/coverage/coverage.c \
	common/coverage/coverage.h \
	common/coverage/exclusions.c \
	common/coverage/exclusions.h \
	common/coverage/expansions.c \
	common/coverage/expansions.h \
	common/coverage/files.c \
	common/coverage/files.h \
	common/coverage/function-record-make.c \
	common/coverage/function-record-read.c \
	common/coverage/function-record.h \
	common/coverage/function.c \
	common/coverage/function.h \
	common/coverage/limits.h \
	common/coverage/line-record.c \
	common/coverage/line-record.h \
	common/coverage/lines.c \
	common/coverage/lines.h \
	common/coverage/path-prefix.c \
	common/coverage/path-prefix.h \
	common/coverage/segments.c \
	common/coverage/segments.h \
	common/coverage/summary.c \
	common/coverage/summary.h
