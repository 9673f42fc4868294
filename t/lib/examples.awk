# Turns the examples of a manual page into a script. In any literal block, a command starts with
# "$ " and goes on after a trailing | or backslash; the lines after it are what it must print.
function unescape(text) {
	gsub(/\\\(aq/, "'", text)
	gsub(/\\\(dq/, "\"", text)
	gsub(/\\\(ga/, "`", text)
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

/^\.Bd -literal/ { in_block = 1 }
/^\.Ed/ {
	end_command()
	in_block = 0
}
!in_block || /^\./ { next }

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
