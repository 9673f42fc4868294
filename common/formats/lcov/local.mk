libprof_a_SOURCES += \
	common/formats/lcov/makers.c \
	common/formats/lcov/makers.h \
	common/formats/lcov/read.c \
	common/formats/lcov/read.h \
	common/formats/lcov/section.c \
	common/formats/lcov/section.h \
	common/formats/lcov/write.c
