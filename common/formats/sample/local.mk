libprof_a_SOURCES += \
	common/formats/sample/formats.h \
	common/formats/sample/options.h
