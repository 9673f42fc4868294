libprof_a_SOURCES += \
	common/formats/raw/correlate.c \
	common/formats/raw/correlate.h \
	common/formats/raw/fingerprint.c \
	common/formats/raw/fingerprint.h \
	common/formats/raw/fold.c \
	common/formats/raw/fold.h \
	common/formats/raw/gist.c \
	common/formats/raw/gist.h \
	common/formats/raw/group.c \
	common/formats/raw/group.h \
	common/formats/raw/header.c \
	common/formats/raw/header.h \
	common/formats/raw/layout.c \
	common/formats/raw/layout.h \
	common/formats/raw/put.c \
	common/formats/raw/put.h \
	common/formats/raw/raw.c \
	common/formats/raw/skim-indexed.c \
	common/formats/raw/skim-raw.c \
	common/formats/raw/skim.h \
	common/formats/raw/sums.c \
	common/formats/raw/sums.h \
	common/formats/raw/values.c \
	common/formats/raw/values.h
