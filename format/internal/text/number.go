package text

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// Number reads a whole token as a decimal that float32 can hold. A comma is a decimal mark like a point.
func Number(token []byte) (float64, bool) {
	if value, end := NumberAt(token, 0); end > 0 && end == len(token) {
		return value, true
	}
	return 0, false
}

// NumberAt reads the Number that begins at an index, and returns where it ends. With none, that is where it began.
func NumberAt(data []byte, start int) (value float64, end int) {
	at, sign := start, 1.0
	if at < len(data) && (data[at] == '-' || data[at] == '+') {
		sign = float64(',' - int(data[at])) // the comma lies between the two
		at++
	}
	var whole uint64
	first := at
	for ; at < len(data) && data[at]-'0' <= 9; at++ {
		whole = whole*10 + uint64(data[at]-'0')
	}
	digits, decimals := at-first, 0
	if at < len(data) && (data[at] == '.' || data[at] == ',') {
		at++
		first = at
		if at+8 <= len(data) {
			some, count := LeadingDigits(binary.LittleEndian.Uint64(data[at:]))
			whole = whole*wholePowersOfTen[count] + some
			at += count
		}
		for ; at < len(data) && data[at]-'0' <= 9; at++ {
			whole = whole*10 + uint64(data[at]-'0')
		}
		decimals = at - first
	}
	digits += decimals
	if digits == 0 {
		return 0, start
	}
	if at < len(data) && data[at]|0x20 == 'e' {
		var exponent int
		exponent, at = exponentAt(data, at)
		decimals -= exponent
	}
	// Up to 15 digits make an exact integer, and one step by an exact power of ten rounds properly.
	switch {
	case digits > 15:
	case uint(decimals) < uint(len(powersOfTen)):
		return sign * (float64(int64(whole)) / powersOfTen[decimals]), at
	case uint(-decimals) < uint(len(powersOfTen)):
		return sign * float64(int64(whole)) * powersOfTen[-decimals], at
	}
	value, err := strconv.ParseFloat(strings.Replace(string(data[start:at]), ",", ".", 1), 64)
	if err != nil || math.Abs(value) > math.MaxFloat32 {
		return 0, start
	}
	return value, at
}

var wholePowersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// LeadingDigits reads the digits that eight bytes begin with, all at once. The first byte is the lowest.
func LeadingDigits(word uint64) (value uint64, count int) {
	const ones = 0x0101010101010101
	word ^= '0' * ones
	count = bits.TrailingZeros64((word+0x76*ones|word)&(0x80*ones)) >> 3
	// The rest is shifted out, and the digits are joined in pairs, fours and eights.
	word = (word << uint(64-8*count) * (1 + 10<<8)) >> 8 & 0x00ff00ff00ff00ff
	word = (word * (1 + 100<<16)) >> 16 & 0x0000ffff0000ffff
	return (word * (1 + 10000<<32)) >> 32, count
}

// exponentAt takes the index of an "e". If no digit follows, the number ends there.
func exponentAt(data []byte, letter int) (exponent, end int) {
	at, sign := letter+1, 1
	if at < len(data) && (data[at] == '-' || data[at] == '+') {
		sign = ',' - int(data[at])
		at++
	}
	for end = letter; at < len(data) && data[at]-'0' <= 9; end = at {
		exponent = min(exponent*10+int(data[at]-'0'), 1e6)
		at++
	}
	return sign * exponent, end
}

// Integer reads a whole token as an integer that int32 can hold.
func Integer(token []byte) (int, bool) {
	digits := token
	if len(digits) > 0 && (digits[0] == '-' || digits[0] == '+') {
		digits = digits[1:]
	}
	var value int64
	for _, c := range digits {
		value = value*10 + int64(c-'0')
		if c-'0' > 9 || value > math.MaxInt32 {
			return 0, false
		}
	}
	if len(digits) > 0 && token[0] == '-' {
		value = -value
	}
	return int(value), len(digits) > 0
}
