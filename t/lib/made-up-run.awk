# From the output of llvm-objdump -d --no-show-raw-insn, makes up LLVM's counted ranges: one for each
# stretch of code that ends in a branch, and a branch for each direct call. The function "never"
# does not run. Offsets count from base, a hexadecimal address.
function number(hex,    i, n) {
	for (i = 1; i <= length(hex); i++)
		n = n * 16 + index("0123456789abcdef", substr(hex, i, 1)) - 1
	return n
}

/^[0-9a-f]+ <.*>:$/ {
	runs = $2 != "<never>:"
	start = ""
}

runs && /^ *[0-9a-f]+:/ {
	at = sprintf("%x", number(substr($1, 1, length($1) - 1)) - number(base))
	if (start == "")
		start = at
	if ($2 !~ /^(j|call|ret|b$|b\.|bl$|[ct]bn?z)/)
		next
	count = 1000 + 37 * (NR % 23)
	ranges[++nranges] = start "-" at ":" count
	if ($2 ~ /^(call|bl$)/ && $3 ~ /^0x/ && $4 != "<never>")
		calls[++ncalls] = sprintf("%s->%x:%d", at, number(substr($3, 3)) - number(base), count)
	start = ""
}

END {
	print nranges + 0
	for (i = 1; i <= nranges; i++)
		print ranges[i]
	print ncalls + 0
	for (i = 1; i <= ncalls; i++)
		print calls[i]
}
