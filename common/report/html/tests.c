/*
 * Which tests ran each line. Thousands of lines are run by the very same tests, so a page lists
 * each such group once, and a line links to its group.
 */
#include "report/html/file-view.h"

static uint64_t
hash_of_tests(const struct cov_line *line)
{
	uint64_t hash = 0;

	for (uint32_t i = 0; i < line->ninputs; i++)
		hash = hash_span(hash, line->inputs[i].name);
	return hash;
}

static bool
same_tests(const struct test_group *group, const struct cov_line *line)
{
	bool same = group->count == line->ninputs;

	for (uint32_t i = 0; same && i < group->count; i++)
		same = span_equal(group->tests[i].name, line->inputs[i].name);
	return same;
}

static const struct test_group *
group_of(struct test_groups *groups, const struct cov_line *line)
{
	const uint64_t hash = hash_of_tests(line);
	struct map_probe probe = map_probe(&groups->by_tests, hash);
	struct test_group *group;

	while ((group = map_next(&groups->by_tests, &probe)))
		if (same_tests(group, line))
			return group;
	group = xmalloc(sizeof *group);
	*group = (struct test_group){line->inputs, line->ninputs, groups->all.len};
	map_insert(&groups->by_tests, hash, group);
	*ARRAY_PUSH(groups->all) = group;
	return group;
}

static void
put_group_id(const struct file_view *view, const struct test_group *group)
{
	buf_printf(view->out, "F%zuT%zu", view->row, group->number);
}

/* A single test is named on the spot, by the last part of its path. */
void
html_put_tests_link(struct file_view *view, const struct cov_line *line)
{
	struct buf *out = view->out;
	const struct span first = line->inputs[0].name;
	const size_t slash = span_find_last(first, '/');

	buf_puts(out, "<a class=\"tests\" href=\"#");
	put_group_id(view, group_of(&view->test_groups, line));
	buf_puts(out, "\">");
	if (line->ninputs == 1)
		buf_markup_name(out, slash == SPAN_ABSENT ? first : span_after(first, slash + 1));
	else
		html_put_amount(out, line->ninputs, "test");
	buf_puts(out, "</a>");
}

void
html_put_test_groups(const struct file_view *view)
{
	const struct test_groups *groups = &view->test_groups;
	struct buf *out = view->out;

	if (!groups->all.len)
		return;
	buf_puts(out, "<details class=\"test-groups\">\n"
		      "<summary>The groups of tests that the lines link to</summary>\n");
	for (size_t i = 0; i < groups->all.len; i++) {
		const struct test_group *group = groups->all.items[i];

		buf_puts(out, "<pre id=\"");
		put_group_id(view, group);
		buf_puts(out, "\">");
		for (uint32_t t = 0; t < group->count; t++) {
			buf_markup_name(out, group->tests[t].name);
			buf_putc(out, '\n');
		}
		buf_puts(out, "</pre>\n");
	}
	buf_puts(out, "</details>\n");
}

void
test_groups_free(struct test_groups *groups)
{
	for (size_t i = 0; i < groups->all.len; i++)
		free(groups->all.items[i]);
	free(groups->all.items);
	map_free(&groups->by_tests);
}
