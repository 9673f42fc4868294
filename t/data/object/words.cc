// Deep inlining from the standard library, with exceptions and cold parts.
#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

int main(int argc, char **argv)
{
	std::map<std::string, int> counts;
	std::vector<int> ranks;

	for (int i = 0; i < argc; i++)
		counts[argv[i]]++;
	for (const auto &entry : counts)
		ranks.push_back(entry.second);
	std::sort(ranks.begin(), ranks.end(), [](int a, int b) { return a > b; });
	std::printf("%d\n", ranks.at(0));
}
