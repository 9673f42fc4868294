# Prints a random stream of sample records, in which frames repeat and some parents are missing.
# Variables: seed; type, such as context+probe; plain, to use only what every format holds.
function below(n) {
	seed = seed * 48271 % 2147483647
	return seed % n
}
function place() {
	return below(12) (below(3) ? "" : "." (1 + below(300)))
}
function name() {
	return names[1 + below(8)]
}
function checksum(f) {
	return sprintf("h%016d", length(f))
}
function line(root, key, cfg, is_root,    n, at, count, counts, total, fields) {
	for (n = below(5); n > 0; n--) {
		at = place()
		count = below(4) ? below(200) : below(2000000000)
		counts = counts (counts == "" ? "" : ",") at ":" count
		total += count
		while (!below(3))
			fields = fields " call:" at ":" below(3) ":" name()
	}
	if (is_root)
		fields = fields " head:" below(50)
	if (!plain && !below(4))
		fields = fields " type:" place() ":" below(9) ":" name()
	if (type ~ /probe/)
		fields = fields " cfg:" cfg
	printf "%s %s %s %.0f %s%s\n", root, type, (key == "" ? "." : key), total,
	    (counts == "" ? "-" : counts), fields
}
BEGIN {
	split("main $x _Z1fv a.c;s f%20<a%2Cb> ns::g 3d é.__uniq.1", names, " ")
	for (tree = 0; tree < 60; tree++) {
		root = name()
		cfg = checksum(root)
		key = ""
		for (n = type ~ /context/ ? below(3) : 0; n > 0; n--)
			key = key (key == "" ? "^" : ",^") place() ":" name()
		line(root, key, cfg, 1)
		# Extbinary has no checksums for the inlinees of a context.
		for (n = type == "context+probe" ? 0 : below(4); n > 0; n--) {
			callee = name()
			key = key (key == "" ? "" : ",") place() ":" callee
			cfg = cfg "," checksum(callee)
			if (below(5))
				line(root, key, cfg, 0)
		}
	}
}
