#include "supplement.h"

void
supplement_merge_stages(struct pipeline *pipeline, const struct common_options *common,
			const struct supplement_options *o)
{
	(void)pipeline, (void)common, (void)o;
}
