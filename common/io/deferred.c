/* Holds output back in a temporary file. */
#include "io/deferred.h"

#include <unistd.h>

#include "io/source.h"

enum { WORTH_WAITING = 96 << 20 };

struct output *
deferred_begin(struct deferred *deferred, struct output *out, size_t memory_held)
{
	struct error ignored = {0};
	struct stat status;

	if (memory_held < WORTH_WAITING || fstat(out->fd, &status) != 0 ||
	    !S_ISFIFO(status.st_mode))
		return out;
	deferred->fd = tempfile_anonymous(&ignored);
	if (deferred->fd < 0)
		return out;
	if (output_open_fd(&deferred->out, deferred->fd, temp_directory(), &ignored))
		return &deferred->out;
	close(deferred->fd);
	return out;
}

void
deferred_end(struct deferred *deferred, struct output *out, struct error *error)
{
	struct source source = {0};

	if (!deferred->out.name)
		return;
	if (!output_commit(&deferred->out, error)) {
		close(deferred->fd);
		return;
	}
	source_open_fd(&source, deferred->fd, temp_directory(), error);
	while (!failed(error) && source_fill(&source, 1, error) && source.bytes.len) {
		output_write(out, source.bytes);
		source_consume(&source, source.bytes.len);
	}
	source_free(&source);
}
