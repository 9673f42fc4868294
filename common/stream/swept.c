#include "stream/swept.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/number.h"
#include "io/file-status.h"

/* Column 4 is a word, which passes awk's $4 > N, and is 0 to a sum or to sort -n. */
#define OPENING "#swept\tfiles\tby\tidentity\t"

enum { ID_DIGITS = 16 };

static ARRAY(uint64_t) identities;

void
swept_add(const struct stat *file)
{
	*ARRAY_PUSH(identities) = file_identity(file);
}

bool
swept_has(const struct stat *file)
{
	const uint64_t identity = file_identity(file);

	for (size_t i = 0; i < identities.len; i++)
		if (identities.items[i] == identity)
			return true;
	return false;
}

bool
swept_take_comment(struct span line)
{
	uint64_t identity;

	if (!span_is(span_cut_word(&line), "#swept"))
		return false;
	while (line.len) {
		const struct span word = span_cut_word(&line);

		if (word.len == ID_DIGITS && parse_hex(word, &identity))
			*ARRAY_PUSH(identities) = identity;
	}
	return true;
}

void
swept_write_comment(struct output *out)
{
	struct stat status;

	/* Some shells make their pipes of sockets. */
	if (!identities.len || fstat(out->fd, &status) != 0 ||
	    !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
		return;
	buf_puts(&out->buf, OPENING);
	for (size_t i = 0; i < identities.len; i++)
		buf_printf(&out->buf, "%016" PRIx64 "%c", identities.items[i],
			   i + 1 < identities.len ? ' ' : '\n');
}
