# One run of a program of n functions, as a stream of the given type. Its counts depend on run.
BEGIN {
	srand(run)
	print "- binary-id 0102030405060708\n- vtable vt2\n- vtable vt1"
	for (i = n; i > 0; i--) {
		printf "f%d %s h%016x - ", i, type, i
		ran = rand() < 0.3
		for (c = 0; c <= i % 9; c++)
			printf "%s%d", c ? "," : "", ran * int(rand() * (type == "ir" ? 999 : 2))
		if (i % 7 == 0)
			printf " bitmap:%02x01", ran * int(rand() * 256)
		if (i % 11 == 0)
			printf " sites:icall:2 sites:memop:1 sites:vtable:1"
		if (i % 11 == 0 && ran)
			printf " icall:1:%d:f%d icall:1:1:f1 memop:0:2:%d vtable:0:3:vt%d", \
				run + 1, run + 1, run, run % 2 + 1
		print ""
	}
}
