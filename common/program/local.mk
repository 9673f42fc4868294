libprof_a_SOURCES += \
	common/program/convert.c \
	common/program/convert.h \
	common/program/evidence.c \
	common/program/evidence.h \
	common/program/failure-mode.c \
	common/program/failure-mode.h \
	common/program/filter.c \
	common/program/filter.h \
	common/program/guard.c \
	common/program/guard.h \
	common/program/input-facts.h \
	common/program/inputs.c \
	common/program/inputs.h \
	common/program/pair.c \
	common/program/pair.h \
	common/program/sweep.c \
	common/program/sweep.h
