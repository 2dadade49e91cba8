#include <string.h>

#include "unfilter.h"

// Each pixel depends on the one before, so a vector holds one pixel, with a lane for each byte.
typedef int16_t lanes __attribute__((vector_size(16)));
typedef uint8_t bytes __attribute__((vector_size(8)));

#define SPECIALISED static inline __attribute__((always_inline))

enum filter { NONE, SUB, UP, AVERAGE, PAETH };

SPECIALISED lanes load(const uint8_t *at) {
	bytes pixel;
	memcpy(&pixel, at, sizeof pixel);
	return __builtin_convertvector(pixel, lanes);
}

SPECIALISED lanes choose(lanes mask, lanes yes, lanes no) { return (mask & yes) | (~mask & no); }

SPECIALISED lanes magnitude(lanes v) { return (v ^ (v >> 15)) - (v >> 15); }

SPECIALISED lanes paeth(lanes left, lanes above, lanes corner) {
	lanes from_left = magnitude(above - corner), from_above = magnitude(left - corner);
	lanes from_corner = magnitude(left - corner + (above - corner));
	return choose((from_left > from_above) | (from_left > from_corner), choose(from_above > from_corner, corner, above), left);
}

SPECIALISED void unfilter(enum filter filter, uint8_t *row, const uint8_t *prior, size_t size, size_t pixel_bytes) {
	lanes left = {0}, corner = {0};
	for (size_t i = 0; i < size; i += pixel_bytes) {
		lanes above = load(prior + i);
		lanes predicted = filter == SUB ? left : filter == UP ? above : filter == AVERAGE ? (left + above) >> 1 : paeth(left, above, corner);
		left = (load(row + i) + predicted) & 255;
		corner = above;
		bytes pixel = __builtin_convertvector(left, bytes);
		memcpy(row + i, &pixel, pixel_bytes);
	}
}

// Of 16 bits, the first byte is the high one.
SPECIALISED void widen(uint8_t *restrict to, const uint8_t *restrict from, size_t width, size_t channels, size_t sample_bytes) {
	size_t step = channels < 3 ? 0 : sample_bytes;
	for (size_t x = 0; x < width; x++, to += 4, from += channels * sample_bytes) {
		uint8_t pixel[4] = {from[0], from[step], from[2 * step], channels % 2 ? 255 : from[(channels - 1) * sample_bytes]};
		memcpy(to, pixel, sizeof pixel);
	}
}

SPECIALISED int decode(uint8_t *filtered, uint8_t *rgba, size_t rows, size_t width, size_t channels, size_t sample_bytes) {
	size_t pixel_bytes = channels * sample_bytes, size = width * pixel_bytes;
	for (uint8_t *prior = filtered + 1; rows > 0; rows--, prior += 1 + size, rgba += 4 * width) {
		uint8_t *row = prior + 1 + size;
		switch (row[-1]) {
		case NONE: break;
		case SUB: unfilter(SUB, row, prior, size, pixel_bytes); break;
		case UP: unfilter(UP, row, prior, size, pixel_bytes); break;
		case AVERAGE: unfilter(AVERAGE, row, prior, size, pixel_bytes); break;
		case PAETH: unfilter(PAETH, row, prior, size, pixel_bytes); break;
		default: return 0;
		}
		widen(rgba, row, width, channels, sample_bytes);
	}
	return 1;
}

int unfilter_rows(uint8_t *filtered, uint8_t *rgba, size_t rows, size_t width, int channels, int sample_bytes) {
#define LAYOUT(c, s) if (channels == c && sample_bytes == s) return decode(filtered, rgba, rows, width, c, s)
	LAYOUT(1, 1); LAYOUT(2, 1); LAYOUT(3, 1); LAYOUT(4, 1);
	LAYOUT(1, 2); LAYOUT(2, 2); LAYOUT(3, 2); LAYOUT(4, 2);
	return 0;
}
