#include "sample.h"

void
sample_parse_words(struct stage *parse, const struct sample_options *o)
{
	(void)parse, (void)o;
}

void
sample_write_words(struct stage *fmt, const struct sample_options *o)
{
	(void)fmt, (void)o;
}

void
sample_show_words(struct stage *fmt, const struct sample_options *o)
{
	(void)fmt, (void)o;
}

void
sample_merge_stages(struct pipeline *pipeline, const struct common_options *common,
		    const struct sample_options *o)
{
	(void)pipeline, (void)common, (void)o;
}

void
sample_final_stages(struct pipeline *pipeline, const char *type, const struct sample_options *o)
{
	(void)pipeline, (void)type, (void)o;
}
