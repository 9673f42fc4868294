libprof_a_SOURCES += \
	common/formats/report/formats.h \
	common/formats/report/options.h
