libprof_a_SOURCES += \
	common/report/coverage/cobertura.c \
	common/report/coverage/function-names.c \
	common/report/coverage/function-names.h \
	common/report/coverage/gate.c \
	common/report/coverage/gate.h \
	common/report/coverage/markdown.c \
	common/report/coverage/outline.c \
	common/report/coverage/outline.h \
	common/report/coverage/source-fit.c \
	common/report/coverage/source-fit.h \
	common/report/coverage/source.c \
	common/report/coverage/table.c \
	common/report/coverage/text.c \
	common/report/coverage/text.h
