#include "memory.h"

void
memory_parse_words(struct stage *parse, const struct memory_options *o)
{
	(void)parse, (void)o;
}

void
memory_write_words(struct stage *fmt, const struct memory_options *o)
{
	(void)fmt, (void)o;
}

void
memory_show_words(struct stage *fmt, const struct memory_options *o)
{
	(void)fmt, (void)o;
}

void
memory_merge_stages(struct pipeline *pipeline, const struct common_options *common,
		    const struct memory_options *o)
{
	(void)pipeline, (void)common, (void)o;
}

bool
memory_names_input(const struct memory_options *o)
{
	return o->none;
}
