# Prints a stream large enough to grow tables, fill blocks and gather rounding errors.
# Set type to ir or sample, and seed. rand() is not used, since each awk has its own.
function below(limit) {
	seed = seed * 16807 % 2147483647
	return seed % limit
}

function count(    digits) {
	digits = below(1000) + 1
	return sprintf("%.0f", digits * 2 ^ below(40))
}

BEGIN {
	for (f = 0; f < 2000; f++) {
		a = count()
		b = count()
		callee = below(2000)
		if (type == "ir") {
			printf "f%d ir h%016d - %s,%s", f, f, a, b
			printf " sites:icall:1 icall:0:%s:f%d\n", a, callee
		} else {
			printf "f%d sample . %.0f 1:%s,2.3:%d head:%d\n", f, a + b + f, a, f, f
			printf "f%d sample 4:f%d %s 1:%s\n", f, callee, b, b
		}
	}
	for (t = 0; type == "ir" && t < 20; t++) {
		printf "- trace f0"
		for (f = below(7) + 1; f < 400; f += below(7) + 1)
			printf ",f%d", f * (t % 2 + 1)
		print ""
	}
}
