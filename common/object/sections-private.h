/* What the readers of each object format offer to visit.c. */
#ifndef OBJECT_SECTIONS_PRIVATE_H
#define OBJECT_SECTIONS_PRIVATE_H

#include "object/sections.h"

/* Each list function fills in the sections and the byte order of a file that it recognized. */
bool macho_is_recognized(struct span file);
bool macho_list_sections(struct object *object, struct error *error);

bool coff_is_recognized(struct span file);
bool coff_list_sections(struct object *object, struct error *error);

bool wasm_is_component(struct span file);
bool wasm_is_recognized(struct span file);
bool wasm_list_sections(struct object *object, struct error *error);

/* Containers of objects. */
bool universal_is_recognized(struct span file);
bool universal_visit(struct span file, const struct object_visitor *visitor, struct error *error);

bool archive_is_recognized(struct span file);
bool archive_visit(struct span file, const struct object_visitor *visitor, struct error *error);

/* Visits one part of a container if it is an object. An error gets the part's name. */
bool object_visit_member(struct span bytes, struct span name, const struct object_visitor *visitor,
			 struct error *error);

/* The text of a field of fixed width that is padded with NULs. */
static inline struct span
before_nul(struct span field)
{
	return span_cut(&field, '\0');
}

#endif
