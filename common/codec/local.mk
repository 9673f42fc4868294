libprof_a_SOURCES += \
	common/codec/checksum.c \
	common/codec/checksum.h \
	common/codec/deflate.h \
	common/codec/huffman.c \
	common/codec/huffman.h \
	common/codec/inflate-blocks.c \
	common/codec/inflate-blocks.h \
	common/codec/inflate.c \
	common/codec/inflate.h \
	common/codec/md5.c \
	common/codec/md5.h
