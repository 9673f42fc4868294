# Turns the examples of a manual page into a script. In a literal block, a command starts with
# "$ " and goes on after a trailing | or backslash; the other lines are what it must print.
function unescape(text) {
	gsub(/\\\(aq/, "'", text)
	gsub(/\\\(dq/, "\"", text)
	gsub(/\\\(ha/, "^", text)
	gsub(/\\\(ti/, "~", text)
	gsub(/\\&/, "", text)
	gsub(/\\-/, "-", text)
	gsub(/\\e/, "\\", text)
	return text
}

function end_command() {
	if (!in_command)
		return
	print "} >printed.txt"
	if (expected != "") {
		print "cat >expected.txt <<'END'\n" expected "END"
		print "diff -b expected.txt printed.txt"
	}
	in_command = 0
	expected = ""
}

/^\.Sh/ { in_examples = $2 == "EXAMPLES" }
/^\.Ed/ { end_command() }
!in_examples || /^\./ { next }

{ line = unescape($0) }
!goes_on && line ~ /^\$ / {
	end_command()
	in_command = goes_on = 1
	line = "{ " substr(line, 3)
}
goes_on {
	print line
	goes_on = line ~ /[|\\]$/
	next
}
in_command { expected = expected line "\n" }
