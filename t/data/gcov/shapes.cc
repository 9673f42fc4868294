#include "shapes.h"

#include <memory>
#include <vector>

struct Square : Shape {
	int sides() const override { return checked(4); }
};

int
count_sides(int rounds)
{
	std::vector<std::unique_ptr<Shape>> shapes;
	int sum = 0;

	for (int i = 0; i < rounds; i++)
		shapes.emplace_back(i % 3 ? new Shape : new Square);
	for (const auto &shape : shapes) sum = clamp_sum(sum, shape->sides(), 9);
	return sum;
}
