/* The calling contexts of one module, as a tree in which each function is under its caller. */
#ifndef PROF_SYMBOLIZE_CONTEXT_TREE_H
#define PROF_SYMBOLIZE_CONTEXT_TREE_H

#include "chain.h"
#include "samples/tree.h"

struct context {
	struct context *parent; /* the top of the tree, if no caller is known */
	uint64_t place;		/* of the call, in the parent; 0 under the top */
	struct pooled_name *name;
	struct frame *frame; /* its counts, or NULL if it only leads to other contexts */
	struct context *first_child, *sibling;
	struct context **link;	      /* the pointer that leads to it among its siblings */
	const struct caller *callers; /* for context_tree_finish */
	void *note;		      /* for whatever is filling the tree */
};

struct context_tree {
	struct trees *trees; /* which own the frames */
	struct context top;
	ARRAY(struct context *) all; /* each after the parent that it was made under */
	/* Of pooled names and places. A chain's note is the context that makes its last call. */
	struct chains calls;
	struct map index;
	struct arena arena;
};

/* No context will have more than max_depth callers, unless context_child adds one. */
void context_tree_init(struct context_tree *tree, struct trees *trees, uint32_t max_depth);
void context_tree_free(struct context_tree *tree);

/* Frees the chains early. Neither they nor context_under may be used afterwards. */
void context_tree_drop_chains(struct context_tree *tree);

/* Appends a root to the trees for each context that has a frame. None can be found afterwards. */
void context_tree_finish(struct context_tree *tree);

/* The context of a call from a parent. If there is none, only context_child makes it. */
struct context *context_find(const struct context_tree *tree, const struct context *parent,
			     uint64_t place, const struct pooled_name *name);
struct context *context_child(struct context_tree *tree, struct context *parent, uint64_t place,
			      struct pooled_name *name);

/* The context of a function that is reached by one of the tree's chains, once that is shortened. */
struct context *context_under(struct context_tree *tree, struct chain *calls,
			      struct pooled_name *name);

/* Returns the context's frame, and makes an empty one if it has none. */
struct frame *context_frame(struct context_tree *tree, struct context *context);

/*
 * Makes a context, with all that is under it, part of its function's context without callers. A
 * context that is added to another is left without a parent or a frame.
 */
void context_forget_callers(struct context_tree *tree, struct context *context);

#endif
