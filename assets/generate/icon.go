package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"

	"golang.org/x/image/vector"
)

const iconSide = 128

// iconFacets draws a gem above a plinth, from back to front.
var iconFacets = []struct {
	rgb    uint32
	points []float32
}{
	{0x5d6b86, []float32{14, 88, 64, 106, 64, 124, 14, 106}},
	{0x414c63, []float32{114, 88, 64, 106, 64, 124, 114, 106}},
	{0xaab7cf, []float32{14, 88, 64, 70, 114, 88, 64, 106}},
	{0x8493b0, []float32{42, 88, 64, 80, 86, 88, 64, 96}},
	{0xffc46b, []float32{64, 4, 28, 40, 56, 52}},
	{0xff9a3c, []float32{64, 4, 56, 52, 100, 40}},
	{0xf07f2a, []float32{28, 40, 56, 52, 64, 86}},
	{0xc85a1b, []float32{56, 52, 100, 40, 64, 86}},
}

func iconSVG() []byte {
	var svg bytes.Buffer
	fmt.Fprintf(&svg, "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\">\n", iconSide, iconSide)
	for _, facet := range iconFacets {
		points := fmt.Sprint(facet.points)
		fmt.Fprintf(&svg, "  <polygon fill=\"#%06x\" points=\"%s\"/>\n", facet.rgb, points[1:len(points)-1])
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}

func iconImage(side int) image.Image {
	icon := image.NewRGBA(image.Rect(0, 0, side, side))
	scale := float32(side) / iconSide
	for _, facet := range iconFacets {
		outline := vector.NewRasterizer(side, side)
		outline.MoveTo(facet.points[0]*scale, facet.points[1]*scale)
		for i := 2; i < len(facet.points); i += 2 {
			outline.LineTo(facet.points[i]*scale, facet.points[i+1]*scale)
		}
		outline.ClosePath()
		fill := color.RGBA{uint8(facet.rgb >> 16), uint8(facet.rgb >> 8), uint8(facet.rgb), 255}
		outline.Draw(icon, icon.Rect, image.NewUniform(fill), image.Point{})
	}
	return icon
}

// iconICO is for Windows: a directory, and then a PNG of each size.
func iconICO() []byte {
	const headerSize, entrySize = 6, 16
	sides := []int{16, 24, 32, 48, 64, 256}
	directory := []byte{0, 0, 1, 0, byte(len(sides)), 0}
	images := []byte(nil)
	for _, side := range sides {
		img := encode(iconImage(side))
		directory = append(directory, byte(side), byte(side), 0, 0, 1, 0, 32, 0) // a side of 0 means 256
		directory = binary.LittleEndian.AppendUint32(directory, uint32(len(img)))
		directory = binary.LittleEndian.AppendUint32(directory, uint32(headerSize+entrySize*len(sides)+len(images)))
		images = append(images, img...)
	}
	return append(directory, images...)
}

// iconICNS is for macOS: a chunk that holds a chunk of PNG for each size.
func iconICNS() []byte {
	chunk := func(kind string, content []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(content))), content...)
	}
	var images []byte
	for _, size := range []struct {
		kind string
		side int
	}{{"ic11", 32}, {"ic12", 64}, {"ic07", 128}, {"ic08", 256}, {"ic09", 512}} {
		images = append(images, chunk(size.kind, encode(iconImage(size.side)))...)
	}
	return chunk("icns", images)
}
