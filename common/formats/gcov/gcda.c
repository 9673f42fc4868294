/* The format gcda: gives decoded records their names, and emits them. */
#include "formats/gcov/gcda.h"

#include "base/map.h"
#include "formats/gcov/gcno.h"
#include "gcov/fraction.h"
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

static const struct gcno_function *
notes_of(const struct names *names, const struct gcda_function *function)
{
	const struct gcno_function *noted = map_get_id(&names->by_ident, function->ident);

	return noted && noted->checksums == function->record.hash ? noted : NULL;
}

/* Names are only a convenience, so a .gcno file that is missing, damaged or stale is no error. */
static bool
try_notes(struct names *names, const struct gcda *gcda, const char *directory, struct span name)
{
	struct error ignored = {0};

	if (!span_ends(name, SPAN(".gcda")))
		return false;

	char *path = xformat("%s%s%.*sno", directory ? directory : "", directory ? "/" : "",
			     (int)name.len - 2, name.ptr);
	struct stat status;
	bool is_found = false;

	source_close(&names->source);
	map_free(&names->by_ident);

	const bool is_read = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
			     source_open(&names->source, path, &ignored) &&
			     source_slurp(&names->source, &ignored) &&
			     gcno_read(&names->notes, names->source.bytes, &ignored);

	free(path);
	for (size_t i = 0; is_read && i < names->notes.functions.len; i++)
		map_put_id(&names->by_ident, names->notes.functions.items[i].ident,
			   &names->notes.functions.items[i]);
	for (size_t i = 0; is_read && !is_found && i < gcda->functions.len; i++)
		is_found = notes_of(names, &gcda->functions.items[i]) != NULL;
	return is_found;
}

/*
 * A run's tree may start above the build's, so each end of the path is tried, the longest first.
 * Under -fprofile-generate=DIR, GCC flattens the path into one name, with # for each slash.
 */
static bool
search_directory(struct names *names, const struct gcda *gcda, const struct gcda_place *place)
{
	char *path = xstrdup(place->below);
	bool is_found = false;

	for (char *mark = path; (mark = strchr(mark, '#'));)
		*mark = '/';
	for (struct span rest = without_gz(path); rest.len && !is_found; span_cut(&rest, '/'))
		is_found = try_notes(names, gcda, place->gcno_directory, rest);
	free(path);
	return is_found || try_notes(names, gcda, place->gcno_directory, without_gz(place->below));
}

static void
find_names(struct names *names, const struct gcda *gcda, const struct gcda_place *places,
	   size_t nplaces)
{
	bool is_found = places->gcno_directory && search_directory(names, gcda, places);

	for (size_t i = 0; i < nplaces && !is_found; i++)
		is_found = try_notes(names, gcda, NULL, without_gz(places[i].path));
}

/* Returns a copy of a function's record that also has its name, if that is known. */
static struct record
with_name(struct gcda *gcda, const struct gcda_function *function, const struct names *names)
{
	const struct gcno_function *noted = notes_of(names, function);
	struct record record = function->record;
	struct error too_long = {0};
	struct field name = {.tag = TAG_NAME};

	if (!noted || !noted->name.len ||
	    !name_import(&gcda->arena, noted->name, &name.text, &too_long))
		return record;
	ARRAY_RESERVE(gcda->fields, record.nfields + (size_t)1);
	memcpy(gcda->fields.items, record.fields, record.nfields * sizeof *record.fields);
	record.fields = gcda->fields.items;
	record.fields[record.nfields++] = name;
	record_normalize(&record);
	return record;
}

static void
emit_record(struct gcda *gcda, struct record *record, struct sink sink)
{
	if (gcda->billionths != BILLION)
		record = gcov_with_fraction(&gcda->arena, record, gcda->billionths);
	sink_emit(sink, record);
}

void
gcda_emit(struct gcda *gcda, const struct gcda_place *places, size_t nplaces, struct sink sink)
{
	struct names names = {0};
	struct buf name = {0};

	find_names(&names, gcda, places, nplaces);
	name_encode(&name, without_gz(places->below));
	for (size_t i = 0; i < gcda->summaries.len; i++) {
		gcda->summaries.items[i].key = buf_view(&name);
		emit_record(gcda, &gcda->summaries.items[i], sink);
	}
	buf_putc(&name, ':');
	for (size_t i = 0, prefix = name.len; i < gcda->functions.len; i++, name.len = prefix) {
		struct record record = with_name(gcda, &gcda->functions.items[i], &names);

		buf_decimal(&name, gcda->functions.items[i].ident);
		record.name = buf_view(&name);
		emit_record(gcda, &record, sink);
	}
	buf_free(&name);
	map_free(&names.by_ident);
	gcno_free(&names.notes);
	source_free(&names.source);
}

/*
 * Firmware that has no file system sends its files as one stream, which gcov-tool merge-stream
 * reads. Before each is a header with its path.
 */
static char *
read_path(struct cursor *c)
{
	const struct cursor start = *c;

	c->section = "header";

	const struct span magic = cur_span(c, 4);

	if (!gcov_has_magic(magic, GCFN_MAGIC))
		cur_error(&start, "expected the path of another .gcda file");
	c->big_endian = cur_ok(c) && magic.ptr[0] == 'g';
	cur_u32(c); /* the version, which the file repeats */

	const struct span path = cur_span(c, cur_u32(c));

	if (path.len < 2 || memchr(path.ptr, '\0', path.len) != path.ptr + path.len - 1)
		cur_error(&start, "expected a path that ends in a NUL");
	return cur_ok(c) ? xstrdup(path.ptr) : NULL;
}

static void
read_file(struct import *import, struct cursor *c, const char *path, const char *below)
{
	const struct gcda_place place = {path, below, import->options->gcno_directory};
	struct gcda gcda = {0};

	if (gcda_decode_at(&gcda, c) ||
	    (import->options->salvage && gcda.summaries.len && gcda.functions.len))
		gcda_emit(&gcda, &place, 1, import->sink);
	import->version = gcov_release(gcda.build.version);
	gcda_free(&gcda);
}

static bool
gcda_read(struct import *import)
{
	struct cursor c = import_slurp(import, "header");

	if (cur_ok(&c) && !gcov_has_magic((struct span){(const char *)c.base, c.len}, GCFN_MAGIC)) {
		read_file(import, &c, import->source->name,
			  import->path_below ? import->path_below : "stdin.gcda");
		return cur_ok(&c);
	}
	for (char *path; cur_more(&c) && (path = read_path(&c)); free(path))
		read_file(import, &c, path, path + strspn(path, "/"));
	return cur_ok(&c);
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
