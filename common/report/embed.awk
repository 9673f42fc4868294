# Turns text files into the C arrays that assets.h declares: svg.js becomes asset_svg_js.
# Each line is a string of its own, because C promises only 4095 bytes for one string.
BEGIN { print "#include \"report/assets.h\"" }

FNR == 1 {
	if (NR > 1)
		print "0};"
	name = FILENAME
	gsub(/[^a-z]/, "_", name)
	print "const char *const asset_" name "[] = {"
}

# A question mark is escaped so that two of them never start a trigraph.
{
	escaped = ""
	for (i = 1; i <= length($0); i++) {
		c = substr($0, i, 1)
		escaped = escaped (index("\\\"?", c) ? "\\" : "") c
	}
	print "\"" escaped "\\n\","
}

END { print "0};" }
