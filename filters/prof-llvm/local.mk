prof_llvm_SOURCES = \
	filters/prof-llvm/autofdo.c \
	filters/prof-llvm/commands.c \
	filters/prof-llvm/commands.h \
	filters/prof-llvm/converter.c \
	filters/prof-llvm/converter.h \
	filters/prof-llvm/heap.c \
	filters/prof-llvm/heap.h \
	filters/prof-llvm/main.c \
	filters/prof-llvm/merge.c \
	filters/prof-llvm/old-output.c \
	filters/prof-llvm/old-output.h \
	filters/prof-llvm/order.c \
	filters/prof-llvm/overlap.c \
	filters/prof-llvm/profgen.c \
	filters/prof-llvm/sample.c \
	filters/prof-llvm/sample.h \
	filters/prof-llvm/show.c \
	filters/prof-llvm/supplement.c \
	filters/prof-llvm/supplement.h
