# Prints random instrumentation records: awk -v seed=N -v lines=N -f streams.awk
# The same in every awk. With -v tame=1, only what a profile file can hold.

function draw(limit) {
	state = state * 16807 % 2147483647
	return int(state / 7) % limit
}

function count(    kind) {
	kind = draw(200)
	if (kind == 0 && !tame)
		return "184467440737095" (51000 + draw(614))
	if (kind < 20)
		return (1 + draw(999999)) "" (100000 + draw(900000))
	return kind < 70 ? 0 : draw(kind < 140 ? 4 : 100000)
}

function name(number) {
	return number <= nodd ? odd[number] : "f" number
}

# Some targets come both by name and by MD5; one only by MD5.
function target(    number) {
	number = draw(8)
	if (number >= 2 || tame)
		return name(1 + draw(nodd + 3))
	return number ? "%h5cf8c24cdb18bdac" : "%h0123456789abcdef"
}

function values(tag, sites,    site, n, value, seen, text) {
	for (site = 0; site < sites; site++)
		for (n = draw(4); n > 0; n--) {
			value = tag == "icall" ? target() : tag == "memop" ? draw(12) : "_ZTV1" draw(3)
			if (!seen[site, value == "%h5cf8c24cdb18bdac" ? "foo" : value]++)
				text = text "\t" tag ":" site ":" count() ":" value
		}
	return text
}

function put_function(number, hash, shape,    is_pseudo, n, icalls, memops, vtables) {
	is_pseudo = shape % 23 == 22
	printf "%s\t%s\th%d%015x\t-\t", name(number), (hash == 2 ? "cs" : "ir"), (hash == 2),
		hash + 1
	for (n = shape % 9; n >= 0; n--)
		printf "%s%s", is_pseudo ? 0 : count(), n ? "," : ""
	if (is_pseudo) {
		print "\tpseudo:" (draw(2) ? "hot" : "warm")
		return
	}
	if (shape % 5 == 0)
		printf "\tbitmap:%02x%02x", 2 ^ draw(8), 2 ^ draw(8)
	icalls = shape % 3
	memops = shape % 4 == 1
	vtables = shape % 7 == 2
	printf "\tsites:icall:%d\tsites:memop:%d\tsites:vtable:%d", icalls, memops, vtables
	printf "%s%s%s", values("icall", icalls), values("memop", memops), values("vtable", vtables)
	print tame || draw(10) ? "" : "\tx-run:" draw(3)
}

BEGIN {
	state = 12345 + 7919 * seed
	nodd = split("foo a.c;foo a.c:foo a%20b%2C%25 %2D[A%20b:] %FF%01 foo! foo%7F 1e3 0.7", odd)
	# An indexed file spells every static function one way, so a tame stream does too.
	if (tame)
		odd[3] = "b.c;foo"
	print "-\tformat\tcs\tllvm:22\tflag:temporal"
	for (i = 0; i < 3; i++)
		print "-\tvtable\t_ZTV1" i
	for (i = 1; i <= nodd + 3; i++)
		put_function(i, 0, i)
	for (i = 0; i < lines; i++) {
		number = 1 + draw(int(lines / 8))
		hash = draw(3)
		kind = draw(100)
		if (kind == 0)
			printf "-\tbinary-id\t%08x\n", draw(5)
		else if (kind == 1)
			printf "-\ttrace\t%s,%s\tweight:%d\n", name(5 + draw(3)), name(1 + draw(3)), 1 + draw(2)
		else
			put_function(number, hash, number + hash + (tame || draw(12) ? 0 : draw(30)))
	}
}
