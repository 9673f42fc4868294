# Reads the --help of a program, and prints what may come next on the command line in ARGV, whose last
# word is the one being completed. Each line is WORD:DESCRIPTION, or else the only line is one of
# "files", "directories" and "commands". The build puts this text between apostrophes.

function add_option(name, argument) {
	names[++count] = name
	arguments[count] = argument
	row_of[name] = count
}

function read_usage(usage,    parts) {
	runs_command = usage ~ /command \[argument/
	while (match(usage, /\[[^]]*\]/)) {
		split(substr(usage, RSTART + 1, RLENGTH - 2), parts, " ")
		if (parts[1] ~ /^--./)
			in_usage[substr(parts[1], 3)] = parts[2]
		usage = substr(usage, 1, RSTART - 1) substr(usage, RSTART + RLENGTH)
	}
	if (match(usage, /[a-z]+( \| [a-z]+)+/))
		verbs = substr(usage, RSTART, RLENGTH)
}

# Two spaces part an option and its argument from its description.
function read_option(line,    letter, gap, parts) {
	letter = line ~ /^  -/ ? substr(line, 4, 1) : ""
	line = substr(line, 9) "  "
	gap = index(line, "  ")
	split(substr(line, 1, gap - 1), parts, " ")
	add_option(parts[1], parts[2])
	if (letter != "")
		row_of[letter] = count
	describe(substr(line, gap))
}

function describe(text) {
	gsub(/^ +| +$/, "", text)
	descriptions[count] = descriptions[count] (descriptions[count] == "" ? "" : " ") text
}

function offer_list(list,    words, n, i) {
	n = split(list, words, /[ ,|]+/)
	for (i = 1; i <= n; i++)
		print words[i] ":"
}

function offer_value(row) {
	if (match(descriptions[row], /\([^ ()]+(, [^ ()]+)+\)$/))
		offer_list(substr(descriptions[row], RSTART + 1, RLENGTH - 2))
	else if (arguments[row] ~ /FILE|LIST|PATH|STREAM/)
		print "files"
	else if (arguments[row] == "DIR")
		print "directories"
	else if (arguments[row] == "PROGRAM")
		print "commands"
}

function offer_options(dashes,    row) {
	for (row = 1; row <= count; row++)
		print dashes names[row] ":" descriptions[row]
}

# Sets operands, options_ended, and awaited: the row of an option that still lacks its value.
function read_words(    i, name) {
	for (i = 1; i < last; i++) {
		name = ARGV[i]
		if (awaited)
			awaited = 0
		else if (!options_ended && name == "--")
			options_ended = 1
		else if (options_ended || !sub(/^--?/, "", name) || name == "")
			operands++
		else if (name in row_of && arguments[row_of[name]] != "")
			awaited = row_of[name]
		if (operands && runs_command)
			options_ended = 1
	}
}

BEGIN {
	last = ARGC - 1
	ARGC = 1
}

/^usage: / { read_usage($0) }
sub(/.*The commands: /, "") { verbs = $0 }
/^(  -., |      )--/ { read_option($0) }
/^       / { describe($0) }

END {
	if (!count)
		for (name in in_usage)
			add_option(name, in_usage[name])
	if (!("help" in row_of))
		add_option("help", "")
	read_words()
	if (awaited)
		offer_value(awaited)
	else if (!options_ended && ARGV[last] ~ /^-/)
		offer_options(one_dash && ARGV[last] ~ /^-[^-]/ ? "-" : "--")
	else if (!operands && verbs != "")
		offer_list(verbs)
	else
		print (!operands && runs_command ? "commands" : "files")
}
