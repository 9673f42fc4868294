libprof_a_SOURCES += \
	common/formats/lcov/read.c \
	common/formats/lcov/read.h \
	common/formats/lcov/section.c \
	common/formats/lcov/section.h
