#include <stdexcept>
#include <string>

inline int
checked(int n)
{
	if (n > 7)
		throw std::range_error("too large: " + std::to_string(n));
	return n;
}

template <typename T> T
clamp_sum(T a, T b, T most)
{
	T sum = a + b;
	return sum > most ? most : sum;
}

struct Shape {
	std::string name;
	virtual ~Shape() {}
	virtual int sides() const { return 0; }
};

int count_sides(int rounds);
