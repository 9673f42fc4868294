/* The former names of report/text-table.h, until prof-diff has the new ones. */
#include "report/text-table.h"

#define listing text_table
#define listing_start text_table_start
#define listing_word text_table_word
#define listing_count text_table_count
#define listing_share text_table_share
#define listing_end_row text_table_end_row
#define listing_finish text_table_finish
