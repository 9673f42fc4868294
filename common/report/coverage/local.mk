libprof_a_SOURCES += \
	common/report/coverage/cobertura.c \
	common/report/coverage/gate.c \
	common/report/coverage/gate.h \
	common/report/coverage/heat-text.c \
	common/report/coverage/heat.c \
	common/report/coverage/heat.h \
	common/report/coverage/markdown.c \
	common/report/coverage/outline.c \
	common/report/coverage/outline.h \
	common/report/coverage/sonarqube.c \
	common/report/coverage/source-text.c \
	common/report/coverage/source-text.h \
	common/report/coverage/source.c \
	common/report/coverage/table.c
