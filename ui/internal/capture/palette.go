package capture

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
)

// clearIndex is the palette's one transparent colour.
const clearIndex = 0

// A census counts the colours of some pictures, in cells of 4 levels a side.
type census map[[3]uint8]*cell

type cell struct {
	sum    [3]float64
	pixels float64
}

func (c census) add(picture *image.NRGBA) {
	var last *cell
	var lastKey [3]uint8
	for pixel := range slices.Chunk(picture.Pix, 4) {
		if pixel[3] < 128 {
			continue
		}
		if key := [3]uint8{pixel[0] >> 2, pixel[1] >> 2, pixel[2] >> 2}; last == nil || key != lastKey {
			if last, lastKey = c[key], key; last == nil {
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

// A swatch is a colour, and how much it matters.
type swatch struct {
	color          [3]float64
	pixels, weight float64
}

// A cluster is the swatches that one colour of the palette stands for.
type cluster struct {
	swatches []swatch
	mean     [3]float64
	widest   int // channel
	spread   float64
}

func newCluster(swatches []swatch) cluster {
	c := cluster{swatches: swatches}
	var pixels float64
	for _, s := range swatches {
		pixels += s.pixels
		for channel := range c.mean {
			c.mean[channel] += s.color[channel] * s.pixels
		}
	}
	for channel := range c.mean {
		c.mean[channel] /= pixels
		var spread float64
		for _, s := range swatches {
			spread += s.weight * (s.color[channel] - c.mean[channel]) * (s.color[channel] - c.mean[channel])
		}
		if spread > c.spread && len(swatches) > 1 {
			c.widest, c.spread = channel, spread
		}
	}
	return c
}

// palette splits the cluster that strays most from its mean, until there are 255. A colour counts by less than its
// area, so that the backdrop leaves colours for the model's details.
func (c census) palette() color.Palette {
	var swatches []swatch
	for _, cell := range c {
		s := swatch{pixels: cell.pixels, weight: math.Pow(cell.pixels, 0.75)}
		for channel, sum := range cell.sum {
			s.color[channel] = sum / cell.pixels
		}
		swatches = append(swatches, s)
	}
	colors := color.Palette{clearIndex: color.NRGBA{}}
	if len(swatches) == 0 {
		return append(colors, color.NRGBA{A: 255})
	}
	slices.SortFunc(swatches, func(a, b swatch) int { return slices.Compare(a.color[:], b.color[:]) }) // a map has no order
	clusters := []cluster{newCluster(swatches)}
	for len(clusters) < 255 {
		slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.spread, a.spread) })
		worst := clusters[0]
		if worst.spread == 0 {
			break
		}
		level := func(s swatch) float64 { return s.color[worst.widest] }
		slices.SortStableFunc(worst.swatches, func(a, b swatch) int { return cmp.Compare(level(a), level(b)) })
		cut := max(1, slices.IndexFunc(worst.swatches, func(s swatch) bool { return level(s) > worst.mean[worst.widest] }))
		clusters[0], clusters = newCluster(worst.swatches[:cut]), append(clusters, cluster{})
		clusters[len(clusters)-1] = newCluster(worst.swatches[cut:])
	}
	for _, c := range clusters {
		colors = append(colors, color.NRGBA{uint8(c.mean[0] + 0.5), uint8(c.mean[1] + 0.5), uint8(c.mean[2] + 0.5), 255})
	}
	return colors
}

// A painter turns pictures into a palette's indices.
type painter struct {
	palette color.Palette
	colors  [][3]int
	nearest []uint8 // by 24-bit colour; clearIndex until it is first needed
}

func newPainter(palette color.Palette) *painter {
	p := &painter{palette: palette, nearest: make([]uint8, 1<<24)}
	for _, entry := range palette {
		r, g, b, _ := entry.RGBA()
		p.colors = append(p.colors, [3]int{int(r >> 8), int(g >> 8), int(b >> 8)})
	}
	return p
}

func (p *painter) indexOf(c [3]int) uint8 {
	found := &p.nearest[c[0]<<16|c[1]<<8|c[2]]
	if *found != clearIndex {
		return *found
	}
	least := math.MaxInt
	for i, other := range p.colors[1:] {
		r, g, b := c[0]-other[0], c[1]-other[1], c[2]-other[2]
		if distance := 3*r*r + 4*g*g + 2*b*b; distance < least {
			least, *found = distance, uint8(1+i)
		}
	}
	return *found
}

// bayer is added to a colour by its place. Unlike diffused error, the pattern holds still from frame to frame.
var bayer = [4][4]int{{-4, 0, -3, 1}, {2, -2, 3, -1}, {-2, 2, -3, 1}, {4, 0, 3, -1}}

func (p *painter) paint(picture *image.NRGBA) *image.Paletted {
	painted := image.NewPaletted(picture.Rect, p.palette)
	for i := range painted.Pix {
		pixel := picture.Pix[4*i : 4*i+4]
		if pixel[3] < 128 {
			continue
		}
		c := [3]int{int(pixel[0]), int(pixel[1]), int(pixel[2])}
		if painted.Pix[i] = p.indexOf(c); p.colors[painted.Pix[i]] == c {
			continue
		}
		for channel := range c {
			c[channel] = min(max(c[channel]+bayer[i/painted.Stride%4][i%painted.Stride%4], 0), 255)
		}
		painted.Pix[i] = p.indexOf(c)
	}
	return painted
}
