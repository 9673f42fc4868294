libprof_a_SOURCES += \
	common/formats/raw/correlate.c \
	common/formats/raw/correlate.h \
	common/formats/raw/fold.c \
	common/formats/raw/fold.h \
	common/formats/raw/group.c \
	common/formats/raw/group.h \
	common/formats/raw/header.c \
	common/formats/raw/header.h \
	common/formats/raw/layout.c \
	common/formats/raw/layout.h \
	common/formats/raw/raw.c \
	common/formats/raw/sums.c \
	common/formats/raw/sums.h
