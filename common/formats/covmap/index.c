/* Finds an object's coverage sections, and keeps the maps that are new; see index.h. */
#include "formats/covmap/index.h"

#include "base/policy.h"
#include "stream/name.h"

#define NO_RECORD UINT32_MAX

enum section_role { ROLE_NONE, ROLE_TABLES, ROLE_MAPS, ROLE_NAMES, ROLE_COUNTERS, ROLE_COUNT };

/* The names that start with a dot are those of COFF. */
static const struct known_section {
	const char *name;
	enum section_role role;
} known_sections[] = {
    {"__llvm_covmap", ROLE_TABLES},	{".lcovmap", ROLE_TABLES},
    {"__llvm_covfun", ROLE_MAPS},	{".lcovfun", ROLE_MAPS},
    {"__llvm_prf_names", ROLE_NAMES},	{".lprfn", ROLE_NAMES},
    {"__llvm_covnames", ROLE_NAMES},	{".lcovn", ROLE_NAMES},
    {"__llvm_prf_cnts", ROLE_COUNTERS}, {".lprfc", ROLE_COUNTERS},
};

static const struct known_section *
identify(const struct object_section *section)
{
	if (!section->size || !(span_starts(section->name, SPAN("__llvm_")) ||
				span_starts(section->name, SPAN(".l"))))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(known_sections); i++)
		if (span_is(section->name, known_sections[i].name))
			return &known_sections[i];
	return NULL;
}

static struct mapped_name *
intern_name(struct covmap_index *index, uint64_t id)
{
	struct mapped_name *name = map_get_id(&index->names_by_id, id);

	if (!name) {
		name = arena_alloc(&index->arena, sizeof *name);
		*name = (struct mapped_name){.id = id, .number = (uint32_t)index->names.len};
		*ARRAY_PUSH(index->names) = name;
		map_put_id(&index->names_by_id, id, name);
	}
	return name;
}

/* Moves the names that were just read into the index. Most of them it has already. */
static void
keep_names(struct covmap_index *index)
{
	const struct name_list *list = &index->listed;

	for (size_t i = 0; i < list->names.len; i++) {
		struct mapped_name *name = intern_name(index, list->ids.items[i]);

		if (i + LOOK_AHEAD < list->names.len)
			map_prefetch_id(&index->names_by_id, list->ids.items[i + LOOK_AHEAD]);
		if (!name->name.len)
			name->name = arena_span(&index->texts, list->names.items[i]);
	}
	name_list_drop_names(&index->listed);
}

static enum map_use
use_of(const struct map_record *record)
{
	return record->hash ? MAP_USED : map_peek_use(record->bytes);
}

/* Whether a later record of the same name in the same object takes this one's place. */
static bool
gives_way(const struct map_record *record, const struct map_record *later)
{
	if (like_llvm.chooses_first_map)
		return use_of(record) == MAP_DUMMY && use_of(later) != MAP_DUMMY;
	return use_of(later) < use_of(record);
}

/* Notes that the current object has a map. */
static void
count_map(struct covmap_index *index, struct function_map *map)
{
	map->nobjects++;
	build_list_add(&index->builds, &map->builds, index->build);
	if (index->build && map->use == MAP_USED) {
		map->name->is_in_build = true;
		index->build->nfunctions++;
	}
}

/* An object gets one record for each name. That of unused code may give way to a later one. */
static void
take_record(struct covmap_index *index, const struct map_record *record)
{
	struct mapped_name *name = record->name;

	if (name->last_object == index->nobjects) {
		if (name->last_record != NO_RECORD &&
		    gives_way(&index->records.items[name->last_record], record))
			index->records.items[name->last_record] = *record;
	} else if (record->known && record->known->use == MAP_USED) {
		name->last_record = NO_RECORD;
		count_map(index, record->known);
	} else {
		name->last_record = (uint32_t)index->records.len;
		*ARRAY_PUSH(index->records) = *record;
	}
	name->last_object = index->nobjects;
}

static void
read_records(struct covmap_index *index, struct cursor *c)
{
	struct mapped_name *previous = NULL;

	while (covmap_skip_padding(c)) {
		const uint64_t id = cur_u64(c);
		const uint32_t size = cur_u32(c);
		struct map_record record = {.hash = cur_u64(c)};

		record.table_id = cur_u64(c);
		record.offset = c->origin + c->pos;
		record.bytes = cur_span(c, size);
		if (!cur_ok(c))
			return;

		/* Programs that link the same unit list its functions in the same order. */
		struct mapped_name *name = previous ? previous->follower : NULL;

		if (!name || name->id != id)
			name = intern_name(index, id);
		if (previous)
			previous->follower = name;
		previous = record.name = name;
		/* Most maps are known, and are cheapest to compare while they are in the cache. */
		if (name->maps && name->maps->table_id == record.table_id &&
		    name->maps->hash == record.hash && span_equal(name->maps->bytes, record.bytes))
			record.known = name->maps;
		take_record(index, &record);
		index->nrecords++;
	}
}

bool
maps_have_same_regions(const struct function_map *a, const struct function_map *b)
{
	return span_equal(span_after(a->bytes, a->files.size), span_after(b->bytes, b->files.size));
}

static bool
is_same_map(const struct function_map *a, const struct function_map *b)
{
	if (a->hash != b->hash || a->use != b->use)
		return false;
	if (a->table_id == b->table_id)
		return span_equal(a->bytes, b->bytes);
	return a->files.source && b->files.source && a->files.hash == b->files.hash &&
	       maps_have_same_regions(a, b);
}

/* Returns the index's copy of the record's map, and makes one if the map is new. */
static struct function_map *
keep_record(struct covmap_index *index, const struct map_record *record, const char *object)
{
	if (record->known)
		return record->known;

	struct mapped_name *name = record->name;
	struct function_map fresh = {.name = name,
				     .hash = record->hash,
				     .table_id = record->table_id,
				     .table = map_get_id(&index->tables.by_id, record->table_id),
				     .bytes = record->bytes,
				     .offset = record->offset,
				     .object = object,
				     .use = use_of(record)};
	struct function_map **link = &name->maps;

	if (fresh.table)
		fresh.files = map_peek_files(record->bytes, fresh.table);
	for (; *link; link = &(*link)->next)
		if (is_same_map(*link, &fresh))
			return *link;
	if (fresh.use == MAP_USED) {
		name->has_versions = name->is_used;
		name->is_used = true;
		index->has_versions |= name->has_versions;
	}
	fresh.bytes = arena_span(&index->texts, record->bytes);
	return *link = *ARRAY_PUSH(index->maps) = arena_copy(&index->arena, &fresh, sizeof fresh);
}

static enum covmap_contents
survey(const struct object *object)
{
	bool has[ROLE_COUNT] = {false};

	for (size_t i = 0; i < object->sections.len; i++) {
		const struct known_section *known = identify(&object->sections.items[i]);

		has[known ? known->role : ROLE_NONE] = true;
	}
	if (has[ROLE_TABLES])
		return has[ROLE_NAMES] ? CONTENTS_MAPS : CONTENTS_NO_NAMES;
	if (has[ROLE_COUNTERS] || has[ROLE_NAMES] || has[ROLE_MAPS])
		return CONTENTS_NO_MAPS;
	return has[ROLE_NONE] ? CONTENTS_NO_COUNTERS : CONTENTS_NO_SECTIONS;
}

static void
read_sections(struct covmap_index *index, const struct object *object, enum section_role role,
	      struct error *error)
{
	/* Sections that overlap could take quadratic time. */
	uint64_t total = 0;

	for (size_t i = 0; i < object->sections.len && !failed(error); i++) {
		const struct object_section *section = &object->sections.items[i];
		const struct known_section *known = identify(section);

		if (!known || known->role != role)
			continue;

		struct cursor c = object_read_section(object, section, known->name, error);

		total += c.len;
		if (total > object->bytes.len)
			cur_error(&c, "sections of this name overlap");
		else if (role == ROLE_TABLES)
			file_tables_read(&index->tables, &c);
		else if (role == ROLE_NAMES)
			name_list_read(&index->listed, &c);
		else
			read_records(index, &c);
	}
}

static const char *
label_object(struct covmap_index *index, const struct object *object, const char *path)
{
	char *text = object->member.len ? xformat("%s(%.*s)", path, SPAN_BRIEF(object->member))
					: xstrdup(path);
	const char *label = arena_string(&index->arena, span_of(text));

	free(text);
	return label;
}

/* Returns NULL if the object has no build id, or if builds do not matter. */
static struct build *
add_build(struct builds *builds, const struct object *object)
{
	struct buf id = {0};

	if (!object->build_id.len || like_llvm.chooses_first_map)
		return NULL;
	buf_hex(&id, object->build_id);

	struct build *build = builds_find(builds, buf_view(&id));

	buf_free(&id);
	build->is_object = builds->has_objects = true;
	return build;
}

bool
covmap_index_add(struct covmap_index *index, const struct object *object, const char *path,
		 enum covmap_contents *contents, struct error *error)
{
	*contents = survey(object);
	if (*contents != CONTENTS_MAPS)
		return true;

	const uint64_t nrecords = index->nrecords;
	const char *label = label_object(index, object, path);

	index->nobjects++;
	index->records.len = 0;
	index->build = add_build(&index->builds, object);
	read_sections(index, object, ROLE_TABLES, error);
	read_sections(index, object, ROLE_NAMES, error);
	keep_names(index);
	read_sections(index, object, ROLE_MAPS, error);
	for (size_t i = 0; i < index->records.len; i++)
		count_map(index, keep_record(index, &index->records.items[i], label));
	/* This comes last, so that a map too old to have records is refused by its version. */
	if (index->nrecords == nrecords && !like_llvm.takes_only_maps)
		*contents = CONTENTS_NO_MAPS;

	const struct mapped_name *entry = map_get_id(&index->names_by_id, name_id(SPAN("main")));

	if (index->build && entry && entry->last_object == index->nobjects)
		index->build->has_main = true;
	return !failed(error);
}

/* This is put off until counters arrive, by when their sender has freed most of its memory. */
static void
index_texts(struct covmap_index *index)
{
	map_reserve(&index->names_by_text, index->names.len + 1);
	for (size_t i = 0; i < index->names.len; i++)
		if (index->names.items[i]->name.len)
			map_put_text(&index->names_by_text, index->names.items[i]);
}

const struct mapped_name *
covmap_index_find(struct covmap_index *index, struct span name)
{
	if (name_is_hashed(name))
		return map_get_id(&index->names_by_id, name_id(name));
	if (!index->names_by_text.cap)
		index_texts(index);
	return map_get_text(&index->names_by_text, name);
}

void
covmap_index_free(struct covmap_index *index)
{
	file_tables_free(&index->tables);
	builds_free(&index->builds);
	map_free(&index->names_by_id);
	map_free(&index->names_by_text);
	name_list_free(&index->listed);
	free(index->maps.items);
	free(index->names.items);
	free(index->records.items);
	arena_free(&index->arena);
	arena_free(&index->texts);
}
