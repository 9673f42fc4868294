libprof_a_SOURCES += \
	common/formats/gcov/bounds.c \
	common/formats/gcov/bounds.h \
	common/formats/gcov/counters.c \
	common/formats/gcov/counters.h \
	common/formats/gcov/dialect.c \
	common/formats/gcov/dialect.h \
	common/formats/gcov/directory.c \
	common/formats/gcov/directory.h \
	common/formats/gcov/flow.c \
	common/formats/gcov/flow.h \
	common/formats/gcov/gcda-decode.c \
	common/formats/gcov/gcda-encode.c \
	common/formats/gcov/gcda-write.c \
	common/formats/gcov/gcda.c \
	common/formats/gcov/gcda.h \
	common/formats/gcov/gcno.c \
	common/formats/gcov/gcno.h \
	common/formats/gcov/placement.c \
	common/formats/gcov/placement.h \
	common/formats/gcov/unit.c \
	common/formats/gcov/unit.h
