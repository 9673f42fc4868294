libprof_a_SOURCES += \
	common/registry/registry.c \
	common/registry/stream-format.c
