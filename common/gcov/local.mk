libprof_a_SOURCES += \
	common/gcov/build.c \
	common/gcov/build.h \
	common/gcov/fraction.c \
	common/gcov/fraction.h \
	common/gcov/histogram.c \
	common/gcov/histogram.h \
	common/gcov/lists.c \
	common/gcov/lists.h \
	common/gcov/parts.c \
	common/gcov/parts.h \
	common/gcov/value-site.c \
	common/gcov/value-site.h
