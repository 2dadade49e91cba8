#include <stddef.h>
#include <stdint.h>

// How many bytes past the last row are read.
#define UNFILTER_OVERREAD 8

// Undoes PNG's filters in place, for the rows that follow the first, and writes them as RGBA. It returns 0 for a filter
// that does not exist.
int unfilter_rows(uint8_t *filtered, uint8_t *rgba, size_t rows, size_t width, int channels, int sample_bytes);
