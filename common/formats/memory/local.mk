libprof_a_SOURCES += \
	common/formats/memory/binaries.c \
	common/formats/memory/binaries.h \
	common/formats/memory/counters.c \
	common/formats/memory/counters.h \
	common/formats/memory/data-access.c \
	common/formats/memory/data-access.h \
	common/formats/memory/indexed-read.c \
	common/formats/memory/indexed-write.c \
	common/formats/memory/indexed.h \
	common/formats/memory/memprof.c \
	common/formats/memory/memprof.h \
	common/formats/memory/options.h \
	common/formats/memory/probes.c \
	common/formats/memory/process.c \
	common/formats/memory/process.h \
	common/formats/memory/raw-block.c \
	common/formats/memory/raw-block.h \
	common/formats/memory/raw.c \
	common/formats/memory/show.c \
	common/formats/memory/yaml-print.c \
	common/formats/memory/yaml-read.c \
	common/formats/memory/yaml-scan.c \
	common/formats/memory/yaml-write.c \
	common/formats/memory/yaml-write.h \
	common/formats/memory/yaml.h
