libprof_a_SOURCES += \
	common/batch/batch.c \
	common/batch/batch.h \
	common/batch/gcov.c \
	common/batch/instr.c \
	common/batch/output.c \
	common/batch/output.h \
	common/batch/sample.c
