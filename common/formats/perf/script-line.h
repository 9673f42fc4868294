/*
 * One line of perf script's text. Its -F option chooses the fields, and nothing in the text says
 * which they are, so each is known by its form:
 *
 *	COMM PID/TID [CPU] TIME: PERIOD EVENT: IP SYMBOL (MODULE) 0xFROM/0xTO/FLAGS...
 *
 * A call stack takes the place of the IP, with a line for each frame that starts with a tab. The
 * branches then follow on a line of their own.
 */
#ifndef FORMATS_PERF_SCRIPT_LINE_H
#define FORMATS_PERF_SCRIPT_LINE_H

#include "base/alloc.h"
#include "base/error.h"
#include "stream/address.h"

enum script_line_kind {
	SCRIPT_EMPTY,	   /* or a comment */
	SCRIPT_OTHER,	   /* no part of a recording, such as a warning in a log */
	SCRIPT_NUMBER,	   /* a repeat count for the next sample, which LLVM allows; or a pid */
	SCRIPT_SIDE_EVENT, /* an event other than a sample, such as a mapping */
	SCRIPT_FRAME,
	SCRIPT_SAMPLE, /* it may be only a sample's start, or only its branches */
};

/* The spans are empty where the line lacks the field. */
struct script_line {
	bool has_address, has_pid, has_time;
	bool is_padded; /* the address fills its column, or the line has only numbers */
	uint64_t address, number;
	uint32_t pid;
	struct span event, module, branches;
	struct span side_event; /* what follows "PERF_RECORD_" */
};

/* The text has no blanks at its end. */
enum script_line_kind script_line_parse(struct script_line *line, struct span text);

typedef ARRAY(struct offset_pair) branch_list;

/* Parses the branches of a line that source_line gave, and appends those that were taken. */
bool script_branches_parse(struct span text, branch_list *branches, struct error *error);

/* Parses a number with or without "0x". */
bool script_hex_parse(struct span text, uint64_t *value);

#endif
