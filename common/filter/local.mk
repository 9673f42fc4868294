libprof_a_SOURCES += \
	common/filter/convert.c \
	common/filter/convert.h \
	common/filter/evidence.c \
	common/filter/evidence.h \
	common/filter/failure-mode.c \
	common/filter/failure-mode.h \
	common/filter/filter.c \
	common/filter/filter.h \
	common/filter/guard.c \
	common/filter/guard.h \
	common/filter/input-facts.h \
	common/filter/inputs.c \
	common/filter/inputs.h \
	common/filter/pair.c \
	common/filter/pair.h \
	common/filter/sweep.c \
	common/filter/sweep.h
