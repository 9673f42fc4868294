libprof_a_SOURCES += \
	common/formats/sample/binary-write.c \
	common/formats/sample/binary-write.h \
	common/formats/sample/binary.c \
	common/formats/sample/binary.h \
	common/formats/sample/extbinary-write.c \
	common/formats/sample/extbinary.c \
	common/formats/sample/flags.h \
	common/formats/sample/gcc-write.c \
	common/formats/sample/gcc.c \
	common/formats/sample/gcc.h \
	common/formats/sample/json.c \
	common/formats/sample/name-table.c \
	common/formats/sample/name-table.h \
	common/formats/sample/offsets.c \
	common/formats/sample/offsets.h \
	common/formats/sample/reader.c \
	common/formats/sample/reader.h \
	common/formats/sample/report.c \
	common/formats/sample/report.h \
	common/formats/sample/sections.c \
	common/formats/sample/sections.h \
	common/formats/sample/show.c \
	common/formats/sample/text-write.c \
	common/formats/sample/text.c \
	common/formats/sample/writer.c \
	common/formats/sample/writer.h
