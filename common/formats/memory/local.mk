libprof_a_SOURCES += \
	common/formats/memory/formats.h \
	common/formats/memory/indexed.c \
	common/formats/memory/indexed.h \
	common/formats/memory/options.h
