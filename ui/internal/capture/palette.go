package capture

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
)

// transparentIndex is the palette's one transparent colour.
const transparentIndex = 0

// A histogram counts the colours of some pictures, in cells of 4 levels a side.
type histogram map[[3]uint8]*cell

type cell struct {
	sum    [3]float64
	pixels float64
}

func (c histogram) add(picture *image.NRGBA) {
	var last *cell
	var lastKey [3]uint8
	for pixel := range slices.Chunk(picture.Pix, 4) {
		if pixel[3] < 128 {
			continue
		}
		if key := [3]uint8{pixel[0] >> 2, pixel[1] >> 2, pixel[2] >> 2}; last == nil || key != lastKey {
			last, lastKey = c[key], key
			if last == nil {
				last = &cell{}
				c[key] = last
			}
		}
		for channel := range last.sum {
			last.sum[channel] += float64(pixel[channel])
		}
		last.pixels++
	}
}

// A colorSample is a colour, and how much it matters.
type colorSample struct {
	color          [3]float64
	pixels, weight float64
}

// A cluster is the samples that one colour of the palette stands for.
type cluster struct {
	samples  []colorSample
	mean     [3]float64
	widest   int // channel
	variance float64
}

func newCluster(samples []colorSample) cluster {
	c := cluster{samples: samples}
	var pixels float64
	for _, s := range samples {
		pixels += s.pixels
		for channel := range c.mean {
			c.mean[channel] += s.color[channel] * s.pixels
		}
	}
	for channel := range c.mean {
		c.mean[channel] /= pixels
		var variance float64
		for _, s := range samples {
			variance += s.weight * (s.color[channel] - c.mean[channel]) * (s.color[channel] - c.mean[channel])
		}
		if variance > c.variance && len(samples) > 1 {
			c.widest, c.variance = channel, variance
		}
	}
	return c
}

// palette is a variance cut: it splits the cluster that strays most from its mean, until there are 255. A colour counts by less than its
// area, so that the backdrop leaves colours for the model's details.
func (c histogram) palette() color.Palette {
	var samples []colorSample
	for _, cell := range c {
		s := colorSample{pixels: cell.pixels, weight: math.Pow(cell.pixels, 0.75)}
		for channel, sum := range cell.sum {
			s.color[channel] = sum / cell.pixels
		}
		samples = append(samples, s)
	}
	colors := color.Palette{transparentIndex: color.NRGBA{}}
	if len(samples) == 0 {
		return append(colors, color.NRGBA{A: 255})
	}
	slices.SortFunc(samples, func(a, b colorSample) int { return slices.Compare(a.color[:], b.color[:]) }) // a map has no order
	clusters := []cluster{newCluster(samples)}
	for len(clusters) < 255 {
		slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.variance, a.variance) })
		worst := clusters[0]
		if worst.variance == 0 {
			break
		}
		level := func(s colorSample) float64 { return s.color[worst.widest] }
		slices.SortStableFunc(worst.samples, func(a, b colorSample) int { return cmp.Compare(level(a), level(b)) })
		cut := max(1, slices.IndexFunc(worst.samples, func(s colorSample) bool { return level(s) > worst.mean[worst.widest] }))
		clusters[0], clusters = newCluster(worst.samples[:cut]), append(clusters, cluster{})
		clusters[len(clusters)-1] = newCluster(worst.samples[cut:])
	}
	for _, c := range clusters {
		colors = append(colors, color.NRGBA{uint8(c.mean[0] + 0.5), uint8(c.mean[1] + 0.5), uint8(c.mean[2] + 0.5), 255})
	}
	return colors
}

// A quantizer turns pictures into a palette's indices.
type quantizer struct {
	palette color.Palette
	colors  [][3]int
	nearest []uint8 // by 24-bit colour; transparentIndex until it is first needed
}

func newQuantizer(palette color.Palette) *quantizer {
	q := &quantizer{palette: palette, nearest: make([]uint8, 1<<24)}
	for _, entry := range palette {
		r, g, b, _ := entry.RGBA()
		q.colors = append(q.colors, [3]int{int(r >> 8), int(g >> 8), int(b >> 8)})
	}
	return q
}

func (q *quantizer) indexOf(c [3]int) uint8 {
	found := &q.nearest[c[0]<<16|c[1]<<8|c[2]]
	if *found != transparentIndex {
		return *found
	}
	least := math.MaxInt
	for i, other := range q.colors[1:] {
		r, g, b := c[0]-other[0], c[1]-other[1], c[2]-other[2]
		if distance := 3*r*r + 4*g*g + 2*b*b; distance < least {
			least, *found = distance, uint8(1+i)
		}
	}
	return *found
}

// bayer is the ordered dither. Unlike diffused error, the pattern holds still from frame to frame.
var bayer = [4][4]int{{-4, 0, -3, 1}, {2, -2, 3, -1}, {-2, 2, -3, 1}, {4, 0, 3, -1}}

func (q *quantizer) quantize(picture *image.NRGBA) *image.Paletted {
	indexed := image.NewPaletted(picture.Rect, q.palette)
	for i := range indexed.Pix {
		pixel := picture.Pix[4*i : 4*i+4]
		if pixel[3] < 128 {
			continue
		}
		c := [3]int{int(pixel[0]), int(pixel[1]), int(pixel[2])}
		indexed.Pix[i] = q.indexOf(c)
		if q.colors[indexed.Pix[i]] == c {
			continue
		}
		for channel := range c {
			c[channel] = min(max(c[channel]+bayer[i/indexed.Stride%4][i%indexed.Stride%4], 0), 255)
		}
		indexed.Pix[i] = q.indexOf(c)
	}
	return indexed
}
