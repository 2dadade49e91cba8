package widgets

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// FormatCount writes a count with commas between its thousands.
func FormatCount(count int) string {
	digits := strconv.Itoa(count)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// FormatBrief keeps four significant digits.
func FormatBrief(value float32) string {
	if value == 0 {
		return "0" // and not -0
	}
	if size := mgl32.Abs(value); size >= 1e4 && size < 1e9 {
		return strconv.FormatFloat(float64(value), 'f', 0, 32)
	}
	return strconv.FormatFloat(float64(value), 'g', 4, 32)
}

// FormatSeconds has hundredths, unless the time is too long for them to mean anything.
func FormatSeconds(seconds float64) string {
	if seconds >= 1e6 {
		return fmt.Sprintf("%.4g s", seconds)
	}
	return fmt.Sprintf("%.2f s", seconds)
}

func FormatSize(size image.Point) string { return fmt.Sprintf("%d × %d", size.X, size.Y) }

func FormatBytes(count int) string {
	if count < 1<<20 {
		return fmt.Sprintf("%.0f KiB", float64(count)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(count)/(1<<20))
}

func FormatBool(yes bool) string {
	if yes {
		return "Yes"
	}
	return "No"
}

// Capitalize is for Plinth's own words, which begin with an ASCII letter.
func Capitalize(name string) string { return strings.ToUpper(name[:1]) + name[1:] }
