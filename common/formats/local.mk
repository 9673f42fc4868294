libprof_a_SOURCES += \
	common/formats/disk-table.c \
	common/formats/disk-table.h \
	common/formats/format.c \
	common/formats/format.h \
	common/formats/import.c \
	common/formats/import.h \
	common/formats/replay.h \
	common/formats/shared/releases.c \
	common/formats/shared/releases.h \
	common/formats/stream.c \
	common/formats/text-names.h
