libprof_a_SOURCES += \
	common/formats/instr/formats.h \
	common/formats/instr/options.h
