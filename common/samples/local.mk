libprof_a_SOURCES += \
	common/samples/builder.c \
	common/samples/builder.h \
	common/samples/canonical.c \
	common/samples/canonical.h \
	common/samples/emit.c \
	common/samples/emit.h \
	common/samples/layout.c \
	common/samples/layout.h \
	common/samples/merge.c \
	common/samples/merge.h \
	common/samples/records.c \
	common/samples/records.h \
	common/samples/summary.c \
	common/samples/summary.h \
	common/samples/sums.c \
	common/samples/sums.h \
	common/samples/tree.c \
	common/samples/tree.h \
	common/samples/trim.c \
	common/samples/trim.h
