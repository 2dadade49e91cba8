// Package baseline compares a test's picture with one that has been looked at, in the test's testdata/baselines.
//
//	baseline.Check(t, "classic", picture, baseline.Renderer)
//
// With -renew-baselines, go test writes those that differ or are missing. Look at each before you commit it.
package baseline

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

var renew = flag.Bool("renew-baselines", false, "replace the baseline pictures that differ")

// A Tolerance is how far two pictures may differ. A pixel's error is the largest of its channels', from 0 to 255.
type Tolerance struct {
	Mean float64 // of all pixels' errors, which catches a slight change to a large area
	// At most OutlierShare of the pixels may have an error over Outlier, which catches a large change to a small area.
	Outlier      int
	OutlierShare float64
}

// Renderer allows for what differs between versions of Mesa's llvmpipe.
var Renderer = Tolerance{Mean: 0.25, Outlier: 12, OutlierShare: 0.001}

// Check fails the test if the picture is not within the tolerance of its baseline. It then leaves the picture and the
// difference in the system's temporary folder.
func Check(t testing.TB, name string, picture image.Image, tolerance Tolerance) {
	t.Helper()
	path := filepath.Join("testdata", "baselines", name+".png")
	var difference *image.Gray
	want, err := read(path)
	if err == nil {
		difference, err = tolerance.compare(picture, want)
	}
	switch {
	case err == nil:
	case *renew:
		write(t, path, picture)
		t.Logf("%s is renewed: %v", path, err)
	default:
		stem := filepath.Join(os.TempDir(), "plinth-baselines", name)
		write(t, stem+".png", picture)
		if difference != nil {
			write(t, stem+"-difference.png", difference)
		}
		t.Errorf("%s: %v\nLook at %s*.png. If the change is right, test again with -renew-baselines.", path, err, stem)
	}
}

// compare returns the errors, made brighter, unless the sizes differ.
func (tolerance Tolerance) compare(got, want image.Image) (*image.Gray, error) {
	const gain = 8
	size := want.Bounds().Size()
	if got.Bounds().Size() != size {
		return nil, fmt.Errorf("the picture's size is %v, want %v", got.Bounds().Size(), size)
	}
	difference := image.NewGray(image.Rectangle{Max: size})
	var sum, outliers int
	for i := range difference.Pix {
		at := image.Pt(i%size.X, i/size.X)
		g, w := at.Add(got.Bounds().Min), at.Add(want.Bounds().Min)
		pixelError := distance(got.At(g.X, g.Y), want.At(w.X, w.Y))
		difference.Pix[i] = uint8(min(255, gain*pixelError))
		sum += pixelError
		if pixelError > tolerance.Outlier {
			outliers++
		}
	}
	pixels := float64(len(difference.Pix))
	mean, share := float64(sum)/pixels, float64(outliers)/pixels
	if mean > tolerance.Mean || share > tolerance.OutlierShare {
		return difference, fmt.Errorf("the mean error is %.3f (at most %g), and %.3f%% of the pixels are off by over %d (at most %g%%)",
			mean, tolerance.Mean, 100*share, tolerance.Outlier, 100*tolerance.OutlierShare)
	}
	return difference, nil
}

// distance is of premultiplied colours, so that what cannot be seen does not count.
func distance(a, b color.Color) int {
	p, q := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	apart := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(apart(p.R, q.R), apart(p.G, q.G), apart(p.B, q.B), apart(p.A, q.A))
}

func read(path string) (image.Image, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(data))
}

func write(t testing.TB, path string, picture image.Image) {
	t.Helper()
	var data bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	if err := encoder.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}
