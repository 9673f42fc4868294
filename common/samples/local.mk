libprof_a_SOURCES += \
	common/samples/call-graph.c \
	common/samples/call-graph.h \
	common/samples/canonical.c \
	common/samples/canonical.h \
	common/samples/emit.c \
	common/samples/emit.h \
	common/samples/merge.c \
	common/samples/merge.h \
	common/samples/nesting.c \
	common/samples/nesting.h \
	common/samples/sum.c \
	common/samples/sum.h \
	common/samples/summary.c \
	common/samples/summary.h \
	common/samples/tree.c \
	common/samples/tree.h \
	common/samples/trim.c \
	common/samples/trim.h
