/* Reads streams one after another, and checks by their marks that their writers finished. */
#ifndef STREAM_READER_H
#define STREAM_READER_H

#include "base/diag.h"
#include "io/source.h"
#include "stream/marks.h"
#include "stream/parse-ahead.h"
#include "stream/parse.h"

struct reader;

/* Makes a stream of an input that is something else. */
struct converter {
	/* Returns NULL for a stream. Otherwise it makes the reader's source read the result. */
	struct conversion *(*start)(struct reader *reader, const char *path);
	/* Closes the source, frees the conversion, and returns whether all went well. */
	bool (*finish)(struct conversion *conversion, struct source *source);
};

struct reader_rules {
	const struct converter *converter; /* or NULL if only streams are read */
	bool partial;			   /* accept a stream that stops short, or is empty */
	bool refuses_coverage;	   /* the filter is only for profiles that a compiler reads */
	bool refuses_addresses;	   /* refuses_coverage implies this */
	bool strict;		   /* refuse one that has no marks */
	bool is_one_of_several;	   /* other readers have more input for the same result */
	bool keeps_inputs_apart;   /* the files of a directory are not summed */
	bool keeps_programs_apart; /* only the files of one program are summed */
};

struct reader {
	uint64_t line_number;
	struct error *error;

	struct reader_rules rules;
	char *const *paths; /* not yet opened */
	size_t npaths;
	struct source *source, own_source;
	bool wants_abbreviated;	       /* what the converter is to make of a profile file */
	struct conversion *conversion; /* of the current input, or NULL */
	struct span line;
	struct buf full_line; /* see reader_line */
	struct line_parser parser;
	struct parse_ahead *ahead; /* or NULL */
	bool was_parsed_ahead;	   /* so the last record is not the parser's */
	bool stays_on_one_thread;  /* set it for one of many readers that are used together */
	uint64_t opened, closed;   /* marks in all inputs */
	uint64_t marks, records;   /* in the current input */
	bool hides_lines; /* the user never sees them, so errors do not give their numbers */
	bool warned_of_heat;
	bool has_plain_exclusions; /* an excluded fact without a selected field */
	struct recurring saturated_lines;
};

/* With no paths it reads standard input. Errors name the file and the line. */
void reader_init(struct reader *reader, char *const *paths, size_t npaths,
		 struct reader_rules rules, struct error *error);

/* Reads a source that the caller has opened, and will close. Errors do not name it. */
void reader_init_source(struct reader *reader, struct source *source, struct reader_rules rules,
			struct error *error);

/*
 * Makes the reader keep in this pool the names that a stream defines, for a caller that would pool
 * them anyway. Call it before the first record. memory is the caller's bound in bytes, or 0.
 */
void reader_share_names(struct reader *reader, struct name_pool *pool, uint64_t memory);

/* Says that the caller has no more use for the names. Frees them unless later lines need them. */
void reader_release_names(struct reader *reader);

/*
 * The two halves of reader_next. The first leaves a key that is a path as steps, in parser.path. A
 * caller that works on those needs the second only for the records that it passes on.
 */
struct record *reader_next_unspelled(struct reader *reader);

static inline struct record *
reader_spell(struct reader *reader, struct record *record)
{
	if (record && schema_of(record->type)->key == TEXT_PATH)
		record->key = path_spell(&reader->parser.path);
	return record;
}

/*
 * Returns the next record or comment, which is valid until the next call; the caller may change it.
 * Returns NULL at the end of the inputs, and once anyone has set the error.
 */
static inline struct record *
reader_next(struct reader *reader)
{
	return reader_spell(reader, reader_next_unspelled(reader));
}

/* Returns the line of the last record, which must not have been changed, without abbreviations. */
struct span reader_line(struct reader *reader);

/* Puts the file and line of the last record in front of an error that it caused. Returns false. */
bool reader_blame(const struct reader *reader);

void reader_free(struct reader *reader);

#endif
