libprof_a_SOURCES += \
	common/codec/deflate.h \
	common/codec/inflate.h \
	common/codec/md5.h
