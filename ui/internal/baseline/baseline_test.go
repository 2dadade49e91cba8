package baseline

import (
	"image"
	"testing"
)

func TestBothKindsOfChangeAreCaught(t *testing.T) {
	// grey has 100 pixels, of which the first few are brighter than black.
	grey := func(count int, level uint8) image.Image {
		picture := image.NewGray(image.Rect(5, 5, 15, 15))
		for i := range count {
			picture.Pix[i] = level
		}
		return picture
	}
	black := image.NewGray(image.Rect(0, 0, 10, 10))
	tolerance := Tolerance{Mean: 1, Outlier: 10, OutlierShare: 0.02}
	for _, c := range []struct {
		name    string
		picture image.Image
		passes  bool
	}{
		{"all off by one", grey(100, 1), true},
		{"just over half off by two", grey(51, 2), false},
		{"two outliers", grey(2, 11), true},
		{"three outliers", grey(3, 11), false},
		{"three that are nearly outliers", grey(3, 10), true},
		{"transparent", image.NewNRGBA(black.Rect), false},
		{"another size", image.NewGray(image.Rect(0, 0, 20, 5)), false},
	} {
		if _, err := tolerance.compare(c.picture, black); (err == nil) != c.passes {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
