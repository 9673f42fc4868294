libprof_a_SOURCES += \
	common/report/coverage/text.c \
	common/report/coverage/text.h
