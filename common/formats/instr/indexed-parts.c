/* Reads the header and summaries of an indexed file, and finds its sections. */
#include "formats/instr/indexed-parts.h"

static bool
read_header(struct cursor *c, struct indexed_head *head)
{
	cur_take(c, 8);
	head->flags = cur_u64(c);
	head->version = (uint32_t)head->flags;
	if (head->version < 1 || head->version > INDEXED_NEWEST)
		return cur_unsupported(c, "expected an indexed version from 1 to %d, found %u",
				       INDEXED_NEWEST, head->version);
	cur_take(c, 8);

	uint64_t hash_kind = cur_u64(c);

	if (hash_kind != 0)
		return cur_fail_as(c, PROBLEM_HASH_TYPE,
				   "expected names hashed with MD5 (0), found %" PRIu64, hash_kind);
	for (unsigned part = 0; part < indexed_parts(head->version); part++)
		head->offsets[part] = cur_u64(c);
	return check_flags(c, head->flags) && cur_ok(c);
}

static bool
read_summary(struct cursor *c, uint64_t stored[SUMMARY_FIELDS])
{
	c->section = "summary";

	uint64_t fields = cur_u64(c), cutoffs = cur_u64(c);
	struct cursor values = cur_section(c, saturating_mul(fields, 8), c->section);

	for (size_t i = 0; i < SUMMARY_FIELDS && cur_more(&values); i++)
		stored[i] = cur_u64(&values);
	return cur_take(c, saturating_mul(cutoffs, 24));
}

bool
indexed_read_head(struct cursor *file, struct indexed_head *head)
{
	*head = (struct indexed_head){0};
	return read_header(file, head) &&
	       (head->version < INDEXED_SUMMARY ||
		(read_summary(file, head->summaries[0]) &&
		 (!(head->flags & FLAG_CS) || read_summary(file, head->summaries[1]))));
}

struct cursor
indexed_sized_part(const struct cursor *file, uint64_t offset, const char *section)
{
	struct cursor c = *file;

	c.section = section;
	if (!offset || !cur_seek(&c, offset - c.origin))
		return cur_over(SPAN(""), section, c.error);

	uint64_t size = cur_u64(&c);
	struct cursor contents = cur_section(&c, size, section);

	cur_take(&c, padding8(size));
	return contents;
}
