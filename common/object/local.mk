libprof_a_SOURCES += \
	common/object/address-space.c \
	common/object/address-space.h \
	common/object/archive.c \
	common/object/binaries.c \
	common/object/binaries.h \
	common/object/coff.c \
	common/object/debug-paths.c \
	common/object/debug-paths.h \
	common/object/dwarf-abbrev.c \
	common/object/dwarf-die.c \
	common/object/dwarf-files.c \
	common/object/dwarf-form.c \
	common/object/dwarf-line.c \
	common/object/dwarf-private.h \
	common/object/dwarf-ranges.c \
	common/object/dwarf-unit.c \
	common/object/dwarf.h \
	common/object/elf.c \
	common/object/elf.h \
	common/object/instruction-x86.c \
	common/object/instruction.c \
	common/object/instruction.h \
	common/object/landing-pads.c \
	common/object/landing-pads.h \
	common/object/macho.c \
	common/object/pseudo-probes.c \
	common/object/pseudo-probes.h \
	common/object/range-map.c \
	common/object/range-map.h \
	common/object/sections-private.h \
	common/object/sections.h \
	common/object/symbolize.c \
	common/object/symbolize.h \
	common/object/symbols.c \
	common/object/symbols.h \
	common/object/visit.c \
	common/object/wasm.c

check_PROGRAMS += t/bin/symbolize
t_bin_symbolize_SOURCES = t/drivers/symbolize.c t/drivers/codec-input.h
