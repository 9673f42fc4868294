libprof_a_SOURCES += \
	common/report/coverage/lcov.c \
	common/report/coverage/outline.c \
	common/report/coverage/outline.h \
	common/report/coverage/source.c \
	common/report/coverage/table.c \
	common/report/coverage/text.c \
	common/report/coverage/text.h
