libprof_a_SOURCES += \
	common/heap/call-set.c \
	common/heap/call-set.h \
	common/heap/gather.c \
	common/heap/gather.h \
	common/heap/heap.c \
	common/heap/heap.h \
	common/heap/scatter.c \
	common/heap/scatter.h \
	common/heap/summary.c \
	common/heap/summary.h
