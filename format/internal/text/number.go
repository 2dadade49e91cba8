package text

import (
	"math"
	"strconv"
	"strings"
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Number reads a whole token as a decimal that float32 can hold. A comma is a decimal mark like a point.
func Number(token []byte) (float64, bool) {
	digits := token
	if len(digits) > 0 && (digits[0] == '-' || digits[0] == '+') {
		digits = digits[1:]
	}
	// Up to 15 digits make an exact integer, and one division by an exact power of ten rounds properly.
	if len(digits) == 0 || len(digits) >= len(powersOfTen) {
		return longNumber(token)
	}
	var whole uint64
	mark := -1
	for i, c := range digits {
		switch {
		case c-'0' <= 9:
			whole = whole*10 + uint64(c-'0')
		case (c == '.' || c == ',') && mark < 0 && len(digits) > 1:
			mark = i
		default:
			return longNumber(token)
		}
	}
	value := float64(whole)
	if mark >= 0 {
		value /= powersOfTen[len(digits)-1-mark]
	}
	if token[0] == '-' {
		value = -value
	}
	return value, true
}

func longNumber(token []byte) (float64, bool) {
	// strconv would also take hexadecimal, "inf" and "nan".
	if strings.Trim(string(token), "0123456789+-.,eE") != "" || strings.ContainsAny(string(token), "xX_") {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(string(token), ",", ".", 1), 64)
	return value, err == nil && math.Abs(value) <= math.MaxFloat32
}

// Integer reads a whole token as an integer that int32 can hold.
func Integer(token []byte) (int, bool) {
	digits := token
	if len(digits) > 0 && (digits[0] == '-' || digits[0] == '+') {
		digits = digits[1:]
	}
	var value int64
	for _, c := range digits {
		if value = value*10 + int64(c-'0'); c-'0' > 9 || value > math.MaxInt32 {
			return 0, false
		}
	}
	if len(digits) > 0 && token[0] == '-' {
		value = -value
	}
	return int(value), len(digits) > 0
}
