/* The tables of RFC 1951, and the assignment of canonical Huffman codes. */
#include "codec/huffman.h"

#include "base/bytes.h"

const struct symbol_range huffman_length_ranges[] = {
    {3, 0},  {4, 0},  {5, 0},  {6, 0},	 {7, 0},   {8, 0},   {9, 0},   {10, 0},	 {11, 1}, {13, 1},
    {15, 1}, {17, 1}, {19, 2}, {23, 2},	 {27, 2},  {31, 2},  {35, 3},  {43, 3},	 {51, 3}, {59, 3},
    {67, 4}, {83, 4}, {99, 4}, {115, 4}, {131, 5}, {163, 5}, {195, 5}, {227, 5}, {258, 0}};

const struct symbol_range huffman_distance_ranges[] = {
    {1, 0},	{2, 0},	    {3, 0},	{4, 0},	     {5, 1},	  {7, 1},
    {9, 2},	{13, 2},    {17, 3},	{25, 3},     {33, 4},	  {49, 4},
    {65, 5},	{97, 5},    {129, 6},	{193, 6},    {257, 7},	  {385, 7},
    {513, 8},	{769, 8},   {1025, 9},	{1537, 9},   {2049, 10},  {3073, 10},
    {4097, 11}, {6145, 11}, {8193, 12}, {12289, 12}, {16385, 13}, {24577, 13}};

const struct symbol_range huffman_run_ranges[] = {{3, 2}, {3, 3}, {11, 7}};

const uint8_t huffman_header_order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
					11, 4,	12, 3, 13, 2, 14, 1, 15};

void
huffman_fixed_lengths(uint8_t main[FIXED_MAIN_SYMBOLS], uint8_t distance[FIXED_DISTANCE_SYMBOLS])
{
	for (size_t i = 0; i < FIXED_MAIN_SYMBOLS; i++)
		main[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : 8;
	memset(distance, 5, FIXED_DISTANCE_SYMBOLS);
}

static uint16_t
reverse16(uint32_t bits)
{
	bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
	bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
	bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
	return swap16((uint16_t)bits);
}

bool
huffman_codes(const uint8_t *lengths, size_t count, uint16_t *codes)
{
	/* Codes are counted in units of 2^-16 of the whole code space. */
	uint32_t of_length[CODE_BITS_MAX + 1] = {0}, next[CODE_BITS_MAX + 1] = {0}, used = 0;

	for (size_t i = 0; i < count; i++)
		of_length[lengths[i]]++;
	for (unsigned length = 1; length <= CODE_BITS_MAX; length++) {
		next[length] = used;
		used += of_length[length] << (16 - length);
	}
	for (size_t i = 0; i < count; i++) {
		codes[i] = reverse16(next[lengths[i]]);
		next[lengths[i]] += UINT32_C(0x10000) >> lengths[i];
	}
	return used == 0x10000 || used == 0 || (used == 0x8000 && of_length[1] == 1);
}
