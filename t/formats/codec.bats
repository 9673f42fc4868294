#!/usr/bin/env bats
# MD5, inflate and deflate, against Python's hashlib and zlib, and gzip.

load ../lib/common

# Writes NAME.in, and zlib's stream of it at three levels and with fixed codes.
samples() {
	need python3
	python3 - <<-'END'
		import random, zlib
		r = random.Random(1)
		words = ["%d%s" % (n, "".join(r.choices("abcdefghij", k=n))) for n in range(2, 30)]
		samples = {
		    "empty": b"",
		    "byte": b"x",
		    "short": b"main\1foo\1bar\1a.c;helper\1a.c;other",
		    "ones": b"\xff" * 300000,
		    "noise": r.randbytes(70000),
		    "periods": b"".join(r.randbytes(n) * 40 for n in range(1, 40)),
		    "skewed": bytes(int(r.expovariate(0.5)) % 256 for _ in range(60000)),
		    "names": "\1".join("_ZN" + "".join(r.choices(words, k=4)) for _ in range(3000)).encode(),
		}
		for name, data in samples.items():
		    open(name + ".in", "wb").write(data)
		    for level in 0, 1, 9:
		        open("%s.z%d" % (name, level), "wb").write(zlib.compress(data, level))
		    fixed = zlib.compressobj(strategy=zlib.Z_FIXED)
		    open(name + ".zf", "wb").write(fixed.compress(data) + fixed.flush())
	END
}

# both COMMAND...: runs it with the machine's best instructions, then with portable ones.
both() {
	"$@"
	PROF_PORTABLE=1 "$@"
}

# gives EXPECTED INPUT ARGUMENT...
gives() {
	codec "${@:3}" <"$2" | cmp - "$1"
}

# refuses MESSAGE BYTES ARGUMENT...
refuses() {
	printf '%b' "$2" >damaged
	run -1 codec "${@:3}" <damaged
	contains "$output" "$1"
}

@test "md5 of every length up to five blocks, alone and in lanes" {
	need python3
	python3 - <<-'END'
		import hashlib
		with open("names", "wb") as names, open("ids", "w") as ids:
		    for i in range(331):
		        name = bytes(32 + (i + k) % 224 for k in range(i * 97 % 331))
		        names.write(name + b"\n")
		        print(*[hashlib.md5(name).digest()[7::-1].hex()] * 2, file=ids)
	END
	both gives ids names md5
	equal "$(echo main | codec md5)" 'db956436e78dd5fa db956436e78dd5fa'
	equal "$(codec md5 </dev/null)" ''
}

@test "inflate reads stored, fixed and dynamic blocks" {
	samples
	for stream in *.z?; do
		both gives "${stream%.*}.in" "$stream" unzlib $(($(wc -c <"${stream%.*}.in")))
	done
}

@test "zlib reads what deflate writes, which is within 5% of its best" {
	samples
	for file in *.in; do
		codec zlib <"$file" >ours
		both gives ours "$file" zlib
		python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read()))' \
			<ours | cmp - "$file"
		[ $(($(wc -c <ours) * 100)) -le $(($(wc -c <"${file%.in}.z9") * 105)) ]
	done
}

@test "gzip in both directions, with names and several members" {
	need gzip
	samples
	for file in *.in; do
		codec gzip <"$file" >ours
		gzip -d <ours | cmp - "$file"
	done
	gzip -c ./*.in >members
	cat ./*.in >all
	both gives all members gunzip
}

@test "a stream cut at any byte is refused" {
	numbers 1 60 >text
	codec zlib <text >whole.zlib
	for ((size = 1; size < $(wc -c <whole.zlib); size++)); do
		head -c $size whole.zlib >part
		run -1 codec unzlib $(($(wc -c <text))) <part
		contains "$output" 'cut short'
	done
}

@test "damage is named, with its offset" {
	refuses 'offset 0: expected a zlib header, found 0x789d' '\x78\x9d\x03\0' unzlib 0
	refuses 'expected a zlib header, found 0x78bb' '\x78\xbb\x03\0' unzlib 0 # a preset dictionary
	refuses 'expected a gzip header, found 0x1f8b0820' '\x1f\x8b\x08\x20\0\0\0\0\0\x03' gunzip
	refuses 'offset 3: expected a block type of 0 to 2' '\x78\x9c\x07\0' unzlib 0
	refuses 'and its complement' '\x78\x9c\x01\x01\0\0\0x' unzlib 1
	refuses 'found one before its start' '\x78\x9c\x03\x02\0\0\0\0\0' unzlib 3
	refuses 'too many or too few codes' '\x78\x9c\x05\0\x92\x04\0\0\0\0' unzlib 3
	refuses 'offset 5: expected the checksum' '\x78\x9c\xab\0\0\0\x79\0\x78' unzlib 1
	refuses 'expected a gzip header' 'plain text' gunzip
	refuses 'expected the length' '\x1f\x8b\x08\0\0\0\0\0\0\x03\x03\0\0\0\0\0\x01\0\0\0' gunzip
}

@test "the stated size must be the true one, and one that the stream can back" {
	local x='\x78\x9c\xab\0\0\0\x79\0\x79'
	refuses 'expected at most 0 bytes when inflated' "$x" unzlib 0
	refuses 'expected 2 bytes when inflated, found 1' "$x" unzlib 2
	refuses 'found a size of 1000000' "$x" unzlib 1000000
}
