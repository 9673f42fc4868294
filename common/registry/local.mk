libprof_a_SOURCES += \
	common/registry/registry.c \
	common/registry/registry.h \
	common/registry/stream-format.c
