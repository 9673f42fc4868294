libprof_a_SOURCES += \
	common/formats/heap/code-point.c \
	common/formats/heap/code-point.h \
	common/formats/heap/data-access.c \
	common/formats/heap/data-access.h \
	common/formats/heap/indexed-read.c \
	common/formats/heap/indexed-write.c \
	common/formats/heap/indexed.h \
	common/formats/heap/memprof.c \
	common/formats/heap/memprof.h \
	common/formats/heap/raw-block.c \
	common/formats/heap/raw-block.h \
	common/formats/heap/raw.c \
	common/formats/heap/show.c \
	common/formats/heap/yaml-read.c \
	common/formats/heap/yaml-write.c \
	common/formats/heap/yaml-write.h
