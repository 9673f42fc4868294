libprof_a_SOURCES += \
	common/stream/convert.c \
	common/stream/convert.h \
	common/stream/marks.c \
	common/stream/marks.h \
	common/stream/name-pool.c \
	common/stream/name-pool.h \
	common/stream/name.c \
	common/stream/name.h \
	common/stream/parse.c \
	common/stream/parse.h \
	common/stream/path.c \
	common/stream/path.h \
	common/stream/print.c \
	common/stream/print.h \
	common/stream/reader.c \
	common/stream/reader.h \
	common/stream/record.c \
	common/stream/record.h \
	common/stream/scan.c \
	common/stream/scan.h \
	common/stream/schema.c \
	common/stream/schema.h \
	common/stream/writer.c \
	common/stream/writer.h
