libprof_a_SOURCES += \
	common/filter/failure-mode.c \
	common/filter/failure-mode.h \
	common/filter/filter.c \
	common/filter/filter.h \
	common/filter/inputs.c \
	common/filter/inputs.h \
	common/filter/pair.c \
	common/filter/pair.h
