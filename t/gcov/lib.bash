# What the tests of GCC's profiles share.
# shellcheck shell=bash disable=SC2034

GCOV_DATA=$DATA/gcov

# The folders of t/data/gcov whose names start so.
releases() {
	(cd "$GCOV_DATA" && ls -d "${1-}"*/) | tr -d /
}

# merge_trees OUT ARGUMENT...: merges what prof-parse reads into the tree OUT.
merge_trees() {
	prof-parse "${@:2}" | prof-merge | prof-fmt -t gcda -o "$1"
}

# same_counters A B: the two trees hold the same bytes.
same_counters() {
	cmp "$1/main.gcda" "$2/main.gcda" && cmp "$1/work.gcda" "$2/work.gcda"
}

# copy_release NAME: copies its folders 1, 2, 3 and all here.
copy_release() {
	cp -R "$GCOV_DATA/$1"/* . && chmod -R u+w .
}
