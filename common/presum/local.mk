libprof_a_SOURCES += \
	common/presum/check-indexed.c \
	common/presum/check-indexed.h \
	common/presum/presum.c \
	common/presum/presum.h
