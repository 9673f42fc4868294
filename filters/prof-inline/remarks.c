/* Builds the tree of call sites from a file's remarks, and looks up sites in it. */
#include "remarks.h"

#include <inttypes.h>

#include "base/diag.h"
#include "codec/md5.h"
#include "io/source.h"
#include "log.h"
#include "stream/name.h"
#include "stream/record.h"

const char *const site_formats[] = {"Line", "LineColumn", "LineDiscriminator",
				    "LineColumnDiscriminator", NULL};

/* One "FUNCTION:OFFSET[:COLUMN][.DISCRIMINATOR]". */
struct location {
	struct span function;
	uint64_t place;
};

struct parser {
	struct remarks *remarks;
	ARRAY(struct location) locations; /* of one site, innermost first */
	struct recurring conflicts;
};

/* Removes the ".llvm.N" that ThinLTO adds to a function that it exports. Profiles leave it out. */
static struct span
unsuffixed(struct span name)
{
	return (struct span){name.ptr, MIN(name.len, span_find(name, SPAN(".llvm.")))};
}

static uint64_t
id_of(struct span name)
{
	return name_id(unsuffixed(name));
}

/*
 * Returns the id of a name in a remark. Remarks that prof wrote may spell it as the stream's MD5.
 */
static uint64_t
id_of_raw(struct span name)
{
	return name_is_hashed(name) ? name_id(name) : md5_id(unsuffixed(name));
}

static uint64_t
site_hash(const struct site *site)
{
	return hash_pair(hash_pair((uintptr_t)site->caller, site->place), site->function);
}

static struct site *
find_site(const struct remarks *remarks, struct site wanted)
{
	struct map_probe probe = map_probe(&remarks->sites, site_hash(&wanted));

	for (struct site *site; (site = map_next(&remarks->sites, &probe));)
		if (site->caller == wanted.caller && site->place == wanted.place &&
		    site->function == wanted.function)
			return site;
	return NULL;
}

static struct site *
make_site(struct remarks *remarks, const struct site *caller, uint64_t place, struct span function)
{
	const struct site wanted = {
	    .caller = caller, .place = place, .function = id_of_raw(function)};
	struct site *site = find_site(remarks, wanted);

	if (!site) {
		site = arena_copy(&remarks->arena, &wanted, sizeof wanted);
		map_insert(&remarks->sites, site_hash(site), site);
	}
	return site;
}

/*
 * Removes a separator and a number from the end of text. A leading zero is refused, because opt
 * compares sites as text, and so would not take 04 for 4.
 */
static bool
cut_number(struct span *text, char separator, uint32_t *number)
{
	size_t at = span_find_last(*text, separator);
	uint64_t value;

	if (at == SPAN_ABSENT || !parse_decimal(span_after(*text, at + 1), &value) ||
	    value > UINT32_MAX || (text->ptr[at + 1] == '0' && text->len > at + 2))
		return false;
	text->len = at;
	*number = (uint32_t)value;
	return true;
}

static bool
parse_location(struct span text, int format, struct location *location)
{
	uint32_t offset, column, discriminator = 0;

	if (format & SITE_DISCRIMINATOR && cut_number(&text, '.', &discriminator) && !discriminator)
		return false;
	if (format & SITE_COLUMN && !cut_number(&text, ':', &column))
		return false;
	if (!cut_number(&text, ':', &offset))
		return false;
	/* If another number comes before it, that one is the offset and the last was a column. */
	if (format & SITE_OPTIONAL_COLUMN)
		cut_number(&text, ':', &offset);
	*location = (struct location){text, place_of(offset, discriminator)};
	return !cut_number(&text, ':', &column);
}

static struct site *
place_remark(struct parser *p, const struct remark *remark)
{
	p->locations.len = 0;
	for (struct span rest = remark->where; rest.len;)
		if (!parse_location(cut_at(&rest, SPAN(" @ ")), p->remarks->format,
				    ARRAY_PUSH(p->locations)))
			return NULL;

	struct site *site = NULL;
	uint64_t place = 0;

	for (size_t i = p->locations.len; i-- > 0; place = p->locations.items[i].place)
		site = make_site(p->remarks, site, place, p->locations.items[i].function);
	return make_site(p->remarks, site, place, remark->callee);
}

static void
add_remark(struct parser *p, struct remark *remark)
{
	*ARRAY_PUSH(p->remarks->all) = remark;
	if (!(remark->site = place_remark(p, remark)))
		return;

	const struct remark *earlier = remark->site->verdict;

	if (earlier && earlier->inlines != remark->inlines &&
	    !span_equal(earlier->where, remark->where))
		warn_recurring(
		    &p->conflicts,
		    "%s: lines %" PRIu64 " and %" PRIu64 " disagree on '%.*s' at %.*s and "
		    "%.*s, which a profile cannot tell apart; the later wins",
		    p->remarks->file, earlier->line, remark->line, SPAN_BRIEF(remark->callee),
		    SPAN_BRIEF(earlier->where), SPAN_BRIEF(remark->where));
	remark->site->verdict = remark;
}

static void
add_caller(struct remarks *remarks, struct span name)
{
	const uint64_t id = id_of_raw(name);

	if (!map_get_id(&remarks->callers, id))
		map_put_id(&remarks->callers, id, remarks);
}

static void
take_remark(void *context, const struct logged_remark *logged)
{
	struct parser *p = context;
	struct arena *arena = &p->remarks->arena;
	const struct remark remark = {.line = logged->line,
				      .callee = arena_span(arena, logged->callee),
				      .where = arena_span(arena, logged->where),
				      .inlines = logged->inlines};

	add_caller(p->remarks, logged->caller);
	add_remark(p, arena_copy(arena, &remark, sizeof remark));
}

bool
remarks_read(struct remarks *remarks, const char *path, int format, struct error *error)
{
	struct parser parser = {.remarks = remarks, .conflicts.what = "remarks that disagree"};

	remarks->file = input_name(path);
	remarks->format = format;
	read_remark_log(path, take_remark, &parser, error);
	recurring_finish(&parser.conflicts);
	free(parser.locations.items);
	return !failed(error);
}

bool
remarks_name_caller(const struct remarks *remarks, struct span function)
{
	return remarks->callers.len && map_get_id(&remarks->callers, id_of(function));
}

struct site *
remarks_function(const struct remarks *remarks, struct span name)
{
	return remarks->sites.len ? find_site(remarks, (struct site){.function = id_of(name)})
				  : NULL;
}

struct site *
remarks_call(const struct remarks *remarks, const struct site *caller, uint64_t place,
	     struct span callee)
{
	if (!caller)
		return NULL;
	if (!(remarks->format & SITE_DISCRIMINATOR))
		place = place_of(place_major(place), 0);
	return find_site(
	    remarks, (struct site){.caller = caller, .place = place, .function = id_of(callee)});
}

void
remarks_report_unused(const struct remarks *remarks, bool all)
{
	struct recurring unused = {.what = "remarks that matched nothing"};

	for (size_t i = 0; i < remarks->all.len; i++) {
		const struct remark *remark = remarks->all.items[i];

		if (remark->site && remark->site->was_reached)
			continue;

		const bool names_format = !remark->site && remarks->format != SITE_DEFAULT;

		warn_recurring(&unused, "%s: line %" PRIu64 ": '%.*s' at %.*s matched nothing%s%s",
			       remarks->file, remark->line, SPAN_BRIEF(remark->callee),
			       SPAN_BRIEF(remark->where),
			       names_format ? ": the site is not in --format " : "",
			       names_format ? site_formats[remarks->format] : "");
		if (all)
			recurring_finish(&unused);
	}
	recurring_finish(&unused);
}

void
remarks_free(struct remarks *remarks)
{
	free(remarks->all.items);
	map_free(&remarks->sites);
	map_free(&remarks->callers);
	arena_free(&remarks->arena);
}
