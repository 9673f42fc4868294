/*
 * Callers ask for the version before they name any file, and choose their options by it: gcovr
 * reads JSON only from GCC 14 on. So that they do what they did with GCC's gcov, the answer is the
 * version of the compiler that goes with this program's name: gcc for gcov, and arm-none-eabi-gcc
 * for arm-none-eabi-gcov. Whatever they then choose works with the files of any release.
 */
#include "version.h"

#include <stdio.h>
#include <unistd.h>

#include "base/diag.h"
#include "io/file-path.h"
#include "io/process.h"

unsigned
release_in_name(const char *name)
{
	const char *dash = strrchr(name, '-');
	uint64_t release;

	return dash && parse_decimal(span_of(dash + 1), &release) && release < 100
		   ? (unsigned)release
		   : 0;
}

static unsigned
release_or_newest(const char *name)
{
	const unsigned release = release_in_name(name);

	return release ? release : GCC_NEWEST;
}

/* prof-llvm-cov starts this program by that name, for its command gcov. */
static bool
is_llvm_cov(const char *name)
{
	return strcmp(name, "llvm-cov") == 0;
}

struct style
style_of_name(const char *name)
{
	return (is_llvm_cov(name) ? style_of_clang : style_of_gcc)(release_or_newest(name));
}

static char *
compiler_for(struct span name)
{
	const size_t at = span_find(name, SPAN("gcov"));

	if (at == SPAN_ABSENT || span_starts(name, SPAN("prof-")))
		return xstrdup("gcc");

	struct span suffix = span_after(name, at + strlen("gcov"));

	span_skip(&suffix, SPAN("-tool"));
	return xformat("%.*sgcc%.*s", (int)at, name.ptr, SPAN_BRIEF(suffix));
}

/* Reads an answer such as 12.2.0. It is empty if there is no such compiler, or if it is clang. */
static struct span
ask_version(const char *compiler, char *room, size_t size)
{
	const char *const command[] = {compiler, "-dumpfullversion", NULL};
	struct error ignored = {0};
	int ends[2], status;

	if (!make_pipe(ends, &ignored))
		return SPAN("");

	const struct redirection outputs[] = {{ends[1], STDOUT_FILENO}, {ends[1], STDERR_FILENO}};
	const pid_t child = spawn(command, outputs, COUNT_OF(outputs), &ignored);

	close(ends[1]);

	const ssize_t len = read(ends[0], room, size);
	struct span answer = {room, (size_t)MAX(len, 0)};

	close(ends[0]);
	if (child < 0 || wait_for(child, &status) < 0 || status != 0)
		return SPAN("");
	return span_cut(&answer, '\n');
}

static void
print_version_of_gcc(struct span name)
{
	char *compiler = compiler_for(name), room[32];
	struct span version = ask_version(compiler, room, sizeof room), rest = version;
	uint64_t release;

	free(compiler);
	if (!parse_decimal(span_cut(&rest, '.'), &release) || release < GCC_OLDEST ||
	    release > GCC_NEWEST) {
		release = release_or_newest(name.ptr);
		snprintf(room, sizeof room, "%u.1.0", (unsigned)release);
		version = span_of(room);
	}
	printf("%s (%s) %.*s\n", name.ptr, PACKAGE_NAME, SPAN_BRIEF(version));
	if (style_of_gcc((unsigned)release).has_json_2)
		puts("JSON format version: 2");
}

const char *
option_print_version(const struct option *option, const char *text)
{
	const struct span name = path_last_part(span_of(options_invoked_as()));

	(void)option;
	(void)text;
	if (is_llvm_cov(name.ptr))
		puts("LLVM version 22.0.0");
	else
		print_version_of_gcc(name);
	/* Callers pass over a number that is in parentheses, or that follows no blank. */
	printf("(%s-%s stands in for that release)\n", PACKAGE_NAME, PACKAGE_VERSION);
	if (fflush(stdout) != 0)
		die("cannot write to standard output");
	exit(EXIT_SUCCESS);
}
