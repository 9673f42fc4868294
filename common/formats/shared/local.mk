libprof_a_SOURCES += \
	common/formats/shared/coverage-options.c \
	common/formats/shared/coverage-options.h \
	common/formats/shared/disk-table.c \
	common/formats/shared/disk-table.h \
	common/formats/shared/format.c \
	common/formats/shared/format.h \
	common/formats/shared/heap-options.h \
	common/formats/shared/import.c \
	common/formats/shared/import.h \
	common/formats/shared/instr-options.h \
	common/formats/shared/name-block.c \
	common/formats/shared/name-block.h \
	common/formats/shared/releases.c \
	common/formats/shared/releases.h \
	common/formats/shared/report-options.h \
	common/formats/shared/sample-options.h \
	common/formats/shared/text-names.h \
	common/formats/shared/yaml-print.c \
	common/formats/shared/yaml-scan.c \
	common/formats/shared/yaml.h
