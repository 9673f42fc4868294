// Needs no library, so it links for any target. Compiled twice, with two values of ENTRY.
namespace bare {
static volatile unsigned sink;

template <int N> struct Mixer {
	static unsigned mix(unsigned x);
};

template <int N> inline unsigned Mixer<N>::mix(unsigned x)
{
	for (unsigned i = 0; i < (x & 7); i++)
		sink = sink + (i ^ N);
	return x & N ? Mixer<N - 1>::mix(x + sink) : x ^ sink;
}

template <> inline unsigned Mixer<0>::mix(unsigned x)
{
	return x + sink;
}

inline __attribute__((noinline)) unsigned shared(unsigned x)
{
	return Mixer<3>::mix(x);
}
}

extern "C" unsigned ENTRY(unsigned x)
{
	return bare::Mixer<12>::mix(x) + bare::shared(x);
}
