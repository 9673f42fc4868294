libprof_a_SOURCES += \
	common/filter/filter.c \
	common/filter/filter.h \
	common/filter/inputs.c \
	common/filter/inputs.h
