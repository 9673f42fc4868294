libprof_a_SOURCES += \
	common/presum/fingerprint.c \
	common/presum/fingerprint.h \
	common/presum/fold.c \
	common/presum/fold.h \
	common/presum/gist.c \
	common/presum/gist.h \
	common/presum/group.c \
	common/presum/group.h \
	common/presum/put.c \
	common/presum/put.h \
	common/presum/raw.c \
	common/presum/skim-indexed.c \
	common/presum/skim-raw.c \
	common/presum/skim.h \
	common/presum/sums.c \
	common/presum/sums.h \
	common/presum/targets.c \
	common/presum/targets.h \
	common/presum/values.c \
	common/presum/values.h
