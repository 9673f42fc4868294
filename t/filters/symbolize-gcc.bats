#!/usr/bin/env bats
# prof-symbolize on what GCC's optimiser leaves in the debug information.

load ../lib/common

# profile_of COMPILER: builds app.c, and prints the profile of equal samples on every instruction.
profile_of() {
	need "$1" llvm-objdump-22
	[ "$(uname -m)" = x86_64 ] || skip_without "an x86-64 host"
	"$1" -O2 -g -no-pie app.c -o app
	llvm-objdump-22 -d --no-show-raw-insn app |
		awk '/^ +[0-9a-f]+:/ { sub(/:/, ""); printf "[link-addresses]\tip\t%s\t100\t-\n", $1 }' |
		prof-symbolize -q app | prof-fmt -t text -o profile
}

@test "the copies that GCC 16 makes of a line add up under its base discriminator" {
	cat >app.c <<-'END'
		volatile int sink;
		int main(void) {
		#pragma GCC unroll 4
			for (int i = 0; i < 4; i++)
				sink += i;
			return 0;
		}
	END
	profile_of gcc-16
	equal "$(sed -n 's/^ 3[.0-9]*: //p' profile)" $((4 * $(sed -n 's/^main:.*://p' profile)))
}

@test "a body that GCC split off and inlined again stays in its function" {
	cat >app.c <<-'END'
		volatile int sink;
		#define TEN(x) x x x x x x x x x x
		int work(int n) {
			if (__builtin_expect(n < 5, 1))
				return 0;
			TEN(sink += n; sink *= 3;)
			return sink;
		}
		int main(void) { return work(2); }
	END
	profile_of gcc-12
	contains "$(cat profile)" $'\n 3: '
	lacks "$(cat profile)" ' 0: work'
}

@test "local C++ functions of one bare name keep their own profiles" {
	cat >app.c <<-'END'
		volatile int sink;
		namespace {
		struct A { __attribute__((noinline)) static void parse(int n) { sink += n; } };
		struct B { __attribute__((noinline)) static void parse() { sink *= 3; } };
		}
		int main() { A::parse(7); B::parse(); }
	END
	profile_of g++-12
	equal "$(sed -n 's/^\([^ ]*parse[^:]*\):.*/\1/p' profile | sort | xargs)" \
		"_ZN12_GLOBAL__N_11A5parseEi _ZN12_GLOBAL__N_11B5parseEv"
	equal "$(prof-symbolize --lines -i profile app 2>&1 | awk '!/^[#-]/ { print $3 }' | xargs)" "3 4 6"
}
