libprof_a_SOURCES += \
	common/io/file-path.c \
	common/io/file-path.h \
	common/io/mapping.c \
	common/io/mapping.h \
	common/io/ordered.c \
	common/io/ordered.h \
	common/io/output-directory.c \
	common/io/output-directory.h \
	common/io/output.c \
	common/io/output.h \
	common/io/process.c \
	common/io/process.h \
	common/io/progress.c \
	common/io/progress.h \
	common/io/sibling.c \
	common/io/sibling.h \
	common/io/signals.c \
	common/io/signals.h \
	common/io/source.c \
	common/io/source.h \
	common/io/tempfile.c \
	common/io/tempfile.h \
	common/io/utf16.c \
	common/io/utf16.h
