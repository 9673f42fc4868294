libprof_a_SOURCES += \
	common/codec/checksum.c \
	common/codec/checksum.h \
	common/codec/deflate-block.c \
	common/codec/deflate-block.h \
	common/codec/deflate.c \
	common/codec/deflate.h \
	common/codec/escape.c \
	common/codec/escape.h \
	common/codec/huffman.c \
	common/codec/huffman.h \
	common/codec/inflate-blocks.c \
	common/codec/inflate-blocks.h \
	common/codec/inflate.c \
	common/codec/inflate.h \
	common/codec/md5.c \
	common/codec/md5.h \
	common/codec/zstd-entropy.c \
	common/codec/zstd-entropy.h \
	common/codec/zstd.c \
	common/codec/zstd.h

check_PROGRAMS += t/bin/codec
t_bin_codec_SOURCES = t/drivers/codec.c t/drivers/codec-input.h
