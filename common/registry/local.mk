libprof_a_SOURCES += \
	common/registry/foreign.c \
	common/registry/foreign.h \
	common/registry/registry.c \
	common/registry/registry.h \
	common/registry/stream-format.c
