/*
 * A demangler may hold back its answers until its input ends, so it must be given all names at
 * once. The records wait in a temporary file meanwhile, and only the names stay in memory.
 */
#include "demangled.h"

#include <unistd.h>

static struct span
note_name(void *context, struct span name, enum name_role role)
{
	struct demangled *demangled = context;

	(void)role;
	if (!map_get_text(&demangled->labels.by_name, name))
		label_of(&demangled->labels, arena_span(&demangled->names, name));
	return name;
}

static bool
copy_input(struct demangled *demangled, struct filter *filter, int fd)
{
	struct output copy = {0};

	if (!output_open_fd(&copy, fd, "a temporary file", &filter->error))
		return false;
	write_open_mark(&copy);
	for (struct record *record; (record = filter_next(filter));) {
		write_line(&copy, reader_line(&filter->in));
		record_map_names(record, &demangled->names, note_name, demangled);
	}
	write_close_mark(&copy);
	return output_commit(&copy, &filter->error) && !failed(&filter->error);
}

void
demangle_input(struct demangled *demangled, struct filter *filter, const char *demangler)
{
	struct error *error = &filter->error;
	const int fd = tempfile_anonymous(error);

	if (fd < 0)
		return;
	if (!copy_input(demangled, filter, fd) ||
	    !labels_demangle(&demangled->labels, demangler, error)) {
		close(fd);
	} else if (source_open_fd(&demangled->copy, fd, "a temporary file", error)) {
		reader_free(&filter->in);
		reader_init_source(&filter->in, &demangled->copy, filter->rules, error);
	}
}

void
demangled_free(struct demangled *demangled)
{
	source_free(&demangled->copy);
	labels_free(&demangled->labels);
	arena_free(&demangled->names);
}
