libprof_a_SOURCES += \
	common/samples/layout.c \
	common/samples/layout.h \
	common/samples/records.c \
	common/samples/records.h \
	common/samples/summary.c \
	common/samples/summary.h \
	common/samples/tree.c \
	common/samples/tree.h \
	common/samples/trim.c \
	common/samples/trim.h
