#include "profile/sparse.h"

#include "profile/rules.h"

bool
record_never_ran(const struct record *record)
{
	const struct field *bitmap = record_field(record, TAG_BITMAP);

	if (!record_has_counters(record) || rules_of(record->type)->keeps_unrun)
		return false;
	for (size_t i = 0; bitmap && i < bitmap->text.len; i++)
		if (bitmap->text.ptr[i] != '0')
			return false;
	return record_heat(record) == 0 && !record_field(record, TAG_PSEUDO);
}

void
profile_make_sparse(struct profile *profile)
{
	struct record **records = profile->records.items;
	const size_t count = profile->records.len;
	size_t kept = 0;

	for (size_t start = 0, end = 0; start < count; start = end) {
		bool has_run = false;

		for (; end < count && span_equal(records[end]->name, records[start]->name); end++) {
			profile_look_ahead(profile, end);
			has_run = has_run || !record_never_ran(records[end]);
		}
		for (size_t i = start; has_run && i < end; i++)
			records[kept++] = records[i];
	}
	profile->records.len = kept;
	profile->facts_end = MIN(profile->facts_end, kept);
}
