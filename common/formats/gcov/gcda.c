/* The format gcda: gives decoded records their names, and emits them. */
#include "formats/gcov/gcda.h"

#include "base/map.h"
#include "formats/gcov/gcno.h"
#include "profile/sum.h"
#include "stream/name.h"

/* The names of a file's functions. */
struct names {
	struct source source;
	struct gcno notes;
	struct map by_ident;
};

/* A file keeps its name when it is compressed. */
static struct span
without_gz(const char *path)
{
	struct span name = span_of(path);

	name.len -= span_ends(name, SPAN(".gcda.gz")) ? 3 : 0;
	return name;
}

/* Names are only a convenience, so a .gcno file that is missing, damaged or stale is no error. */
static bool
try_notes(struct names *names, const char *directory, const char *gcda_path,
	  struct gcov_build build)
{
	const struct span name = without_gz(gcda_path);
	struct error ignored = {0};

	if (!span_ends(name, SPAN(".gcda")))
		return false;

	char *path = xformat("%s%s%.*sno", directory ? directory : "", directory ? "/" : "",
			     (int)name.len - 2, name.ptr);
	struct stat status;

	source_close(&names->source);

	const bool is_read = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
			     source_open(&names->source, path, &ignored) &&
			     source_slurp(&names->source, &ignored) &&
			     gcno_read(&names->notes, names->source.bytes, &ignored);

	free(path);
	return is_read && names->notes.build.stamp == build.stamp;
}

static void
find_names(struct names *names, const struct gcda_place *places, size_t nplaces,
	   struct gcov_build build)
{
	bool is_found = places->gcno_directory &&
			try_notes(names, places->gcno_directory, places->below, build);

	for (size_t i = 0; i < nplaces && !is_found; i++)
		is_found = try_notes(names, NULL, places[i].path, build);
	for (size_t i = 0; is_found && i < names->notes.functions.len; i++)
		map_put_id(&names->by_ident, names->notes.functions.items[i].ident,
			   &names->notes.functions.items[i]);
}

/* Returns a copy of a function's record that also has its name, if that is known. */
static struct record
with_name(struct gcda *gcda, const struct gcda_function *function, const struct names *names)
{
	const struct gcno_function *noted = map_get_id(&names->by_ident, function->ident);
	struct record record = function->record;
	struct error too_long = {0};
	struct field name = {.tag = TAG_NAME};

	if (!noted || noted->checksums != record.hash || !noted->name.len ||
	    !name_import(&gcda->arena, noted->name, &name.text, &too_long))
		return record;
	ARRAY_RESERVE(gcda->fields, record.nfields + (size_t)1);
	memcpy(gcda->fields.items, record.fields, record.nfields * sizeof *record.fields);
	record.fields = gcda->fields.items;
	record.fields[record.nfields++] = name;
	record_normalize(&record);
	return record;
}

void
gcda_emit(struct gcda *gcda, const struct gcda_place *places, size_t nplaces, struct sink sink)
{
	struct names names = {0};
	struct buf name = {0};

	find_names(&names, places, nplaces, gcda->build);
	name_encode(&name, without_gz(places->below));
	for (size_t i = 0; i < gcda->summaries.len; i++) {
		gcda->summaries.items[i].key = buf_view(&name);
		sink_emit(sink, &gcda->summaries.items[i]);
	}
	buf_putc(&name, ':');
	for (size_t i = 0, prefix = name.len; i < gcda->functions.len; i++, name.len = prefix) {
		struct record record = with_name(gcda, &gcda->functions.items[i], &names);

		buf_decimal(&name, gcda->functions.items[i].ident);
		record.name = buf_view(&name);
		sink_emit(sink, &record);
	}
	buf_free(&name);
	map_free(&names.by_ident);
	gcno_free(&names.notes);
	source_free(&names.source);
}

static bool
gcda_read(struct import *import)
{
	const struct cursor c = import_slurp(import, "header");
	const struct gcda_place place = {import->source->name,
					 import->path_below ? import->path_below : "stdin.gcda",
					 import->options->gcno_directory};
	struct gcda gcda = {0};
	const bool ok = cur_ok(&c) && gcda_decode(&gcda, (struct span){(const char *)c.base, c.len},
						  import->error);

	import->version = gcov_release(gcda.build.version);
	if (ok || (import->options->salvage && gcda.summaries.len && gcda.functions.len))
		gcda_emit(&gcda, &place, 1, import->sink);
	gcda_free(&gcda);
	return ok;
}

const struct format format_gcda = {
    .name = "gcda",
    .families = FAMILY_BIT(FAMILY_GCOV),
    .is_binary = true,
    .writes_directory = true,
    .sniff = gcda_sniff,
    .read = gcda_read,
    .write = gcda_write,
};
