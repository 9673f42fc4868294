#include "report/coverage/function-names.h"

#include "report/demangle.h"

struct known_symbol {
	struct span symbol;
	size_t index; /* into shown */
};

void
function_names_add(struct function_names *names, struct span symbol)
{
	const struct known_symbol known = {symbol, names->shown.len};

	if (map_get_text(&names->by_symbol, symbol))
		return;
	map_put_text(&names->by_symbol, arena_copy(&names->arena, &known, sizeof known));
	*ARRAY_PUSH(names->shown) = symbol;
}

bool
function_names_demangle(struct function_names *names, const char *const command[],
			struct error *error)
{
	return !names->shown.len ||
	       demangle_names(command, names->shown.items, names->shown.len, &names->arena, error);
}

struct span
function_name_of(const struct function_names *names, struct span symbol)
{
	const struct known_symbol *known = map_get_text(&names->by_symbol, symbol);

	return known ? names->shown.items[known->index] : symbol;
}

void
function_names_free(struct function_names *names)
{
	free(names->shown.items);
	map_free(&names->by_symbol);
	arena_free(&names->arena);
}
