#include "shapes.h"

#include <algorithm>

static const std::string title = "shapes";

int
main(int argc, char *[])
{
	int grid[12], caught = 0;

	for (int i = 0; i < 4; i++) for (int j = 0; j < 3; j++) grid[3 * i + j] = (i * 7 + j) % 11;
	std::sort(grid, grid + 12, [](int a, int b) { return a > b; });
	for (int n : grid) {
		try {
			std::string label = title + " " + std::to_string(checked(n));
			switch (n) { case 0: case 1: caught--; break; case 5: continue; default: break; }
		} catch (const std::range_error &) {
			caught++;
		}
	}
	while (caught < 40) if (caught++ % 2 && argc) do caught++; while (caught % 5);
	return clamp_sum(0.5, 1.0 * count_sides(10), 3.0) + clamp_sum(caught, argc, 1) != 4;
}
