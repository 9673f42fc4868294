/* Checks the operands of a filter that compares two profiles, and makes their names comparable. */
#include "program/pair.h"

#include "base/diag.h"

void
pair_check_operands(struct operands streams)
{
	if (streams.count != 2)
		misuse("expected two streams, found %zu", streams.count);
	if (strcmp(streams.words[0], "-") == 0 && strcmp(streams.words[1], "-") == 0)
		misuse("only one of the streams can be standard input");
}

void
pair_agree_on_names(struct profile pair[2], struct spellings *spellings)
{
	for (struct profile *p = pair; p < pair + 2; p++)
		for (size_t i = 0; p->merge.table.may_hold_hashed_names && i < p->records.len; i++)
			spellings_want(spellings, p->records.items[i]);
	for (struct profile *p = pair; spellings->wanted.len && p < pair + 2; p++)
		for (size_t i = 0; i < p->records.len; i++)
			spellings_learn(spellings, p->records.items[i]);
	for (struct profile *p = pair; spellings->any_found && p < pair + 2; p++)
		for (size_t i = 0; i < p->records.len; i++)
			spellings_apply(spellings, p->records.items[i], &p->arena);
}
