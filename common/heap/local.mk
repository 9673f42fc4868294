libprof_a_SOURCES += \
	common/heap/build.c \
	common/heap/build.h \
	common/heap/call-set.c \
	common/heap/call-set.h \
	common/heap/emit.c \
	common/heap/emit.h \
	common/heap/heap.c \
	common/heap/heap.h \
	common/heap/summary.c \
	common/heap/summary.h \
	common/heap/verdict.c \
	common/heap/verdict.h
