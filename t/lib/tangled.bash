# shellcheck shell=bash

# tangled SEED TYPE: 400 lines over few names, some of which begin with others. With a probe type,
# a frame's checksum follows from its name, and CONFLICT=1 changes one in fifty.
tangled() {
	awk -v seed="$1" -v type="$2" -v conflict="${CONFLICT-0}" '
	function pick() { picked = int(rand() * count) + 1; return names[picked] }
	function place() { return places[int(rand() * 4) + 1] }
	function checksum() { return sprintf("h%016d", picked + (conflict && rand() < 0.02)) }
	BEGIN {
		srand(seed)
		count = split("f f(int) f$ f%20g f.cold $a ff", names, " ")
		split("1 10 1.2 2", places, " ")
		for (line = 0; line < 400; line++) {
			name = pick(); cfg = checksum(); key = ""
			for (i = type ~ /^context/ ? int(rand() * 3) : 0; i; i--)
				key = key ",^1:" pick()
			for (i = int(rand() * 4); i; i--) {
				key = key "," place() ":" pick()
				cfg = cfg "," checksum()
			}
			printf "%s %s %s 9 %s:3,%s:4", name, type, key ? substr(key, 2) : ".", place(), place()
			for (i = int(rand() * 3); i; i--)
				printf " call:%s:%d:%s", place(), rand() * 3, pick()
			print (rand() < 0.2 ? " head:1 x-note" : "") (type ~ /probe/ ? " cfg:" cfg : "")
		}
		print "- symbol f"
	}'
}
