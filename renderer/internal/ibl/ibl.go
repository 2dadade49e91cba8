// Package ibl turns a panorama into what image-based light needs: prefiltered radiance, irradiance, and directions to
// cast shadows from. It needs no context. shaders/environment.glsl reads the result.
//
// Each level is an octahedral map, +Y in the middle, whose outer texels lie exactly on the folds. So it needs no gutter.
package ibl

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/parallel"
	"plinth/scene"
)

const (
	// RoughnessLevels are evenly spaced in perceptual roughness, from 0 to 1.
	RoughnessLevels = 9
	// IrradianceLevel follows them. It holds irradiance over pi, which is what a white Lambertian surface shows.
	IrradianceLevel = RoughnessLevels
	// Levels counts them all.
	Levels = RoughnessLevels + 1
)

// A small panorama has less detail to keep.
const smallWidth = 512

var (
	smallSides = [Levels]int{129, 49, 33, 25, 17, 17, 13, 13, 13, 25}
	largeSides = [Levels]int{513, 129, 65, 49, 33, 33, 25, 17, 17, 49}
)

// An Environment is a prefiltered panorama.
type Environment struct {
	Size      image.Point
	Texels    []mgl32.Vec4
	Areas     [Levels]image.Rectangle
	Harmonics Harmonics
	// Keys are the few compact sources that give much of the light, strongest first.
	Keys []Source
	// Sunny says that it has a sun or a lamp: light so compact that samples of a lobe would seldom find it.
	Sunny bool

	sampler sampler
}

// A Source is some of the environment's light, taken as coming from one direction.
type Source struct {
	Direction mgl32.Vec3
	// Color is what a white surface that faces it shows.
	Color mgl32.Vec3
	// SolidAngle is how much of the sphere it stands for.
	SolidAngle float32
}

// New prefilters a panorama, on all cores. If the panorama comes with its convolved levels, it takes those.
func New(panorama *scene.Panorama) *Environment {
	sides := largeSides
	if panorama.Width <= smallWidth {
		sides = smallSides
	}
	e := &Environment{}
	e.layOut(sides)
	sharp := Reduce(panorama, 2*sides[0])
	e.fill(0, func(direction mgl32.Vec3) mgl32.Vec3 { return lookUp(sharp, direction) })

	cells := newTree(sharp)
	if !e.setConvolved(panorama.Prefiltered) {
		e.convolve(cells)
	}
	e.Harmonics, e.Keys, e.sampler = cells.harmonics(), cells.keys(), cells.newSampler()
	e.Sunny = cells.hasSun()
	return e
}

func (e *Environment) convolve(cells *tree) {
	for level := 1; level < RoughnessLevels; level++ {
		roughness := float32(level) / (RoughnessLevels - 1)
		e.fill(level, func(direction mgl32.Vec3) mgl32.Vec3 { return cells.convolveGGX(direction, roughness*roughness) })
	}
	e.fill(IrradianceLevel, cells.convolveCosine)
}

// layOut puts the mirror's level at the left, and the others in a column beside it.
func (e *Environment) layOut(sides [Levels]int) {
	var all image.Rectangle
	var corner image.Point
	for level, side := range sides {
		e.Areas[level] = image.Rect(0, 0, side, side).Add(corner)
		all = all.Union(e.Areas[level])
		if level == 0 {
			corner.X = side
		} else {
			corner.Y += side
		}
	}
	e.Size = all.Size()
	e.Texels = make([]mgl32.Vec4, e.Size.X*e.Size.Y)
}

func (e *Environment) fill(level int, radiance func(direction mgl32.Vec3) mgl32.Vec3) {
	area := e.Areas[level]
	step := 2 / float32(area.Dx()-1)
	parallel.For(area.Dy(), func(y int) {
		row := e.Texels[(area.Min.Y+y)*e.Size.X+area.Min.X:][:area.Dx()]
		for x := range row {
			row[x] = radiance(octahedralDirection(float32(x)*step-1, float32(y)*step-1)).Vec4(1)
		}
	})
}

func octahedralDirection(x, z float32) mgl32.Vec3 {
	y := 1 - mgl32.Abs(x) - mgl32.Abs(z)
	if y < 0 {
		x, z = withSign(1-mgl32.Abs(z), x), withSign(1-mgl32.Abs(x), z)
	}
	return mgl32.Vec3{x, y, z}.Normalize()
}

func withSign(value, sign float32) float32 {
	return float32(math.Copysign(float64(value), float64(sign)))
}

// Reduce averages blocks of texels until a panorama is no larger than that either way.
func Reduce(source *scene.Panorama, side int) *scene.Panorama {
	if max(source.Width, source.Height) <= side {
		return source
	}
	factor := (max(source.Width, source.Height) + side - 1) / side
	return resample(source, max(1, source.Width/factor), max(1, source.Height/factor))
}

// resample gives each texel the mean of those that begin in it, or if there are none the one that it lies in.
func resample(source *scene.Panorama, width, height int) *scene.Panorama {
	out := &scene.Panorama{Width: width, Height: height, Radiance: make([]mgl32.Vec3, width*height)}
	parallel.For(height, func(y int) {
		top := y * source.Height / height
		bottom := max(top+1, (y+1)*source.Height/height)
		for x := range width {
			left := x * source.Width / width
			right := max(left+1, (x+1)*source.Width/width)
			var sum mgl32.Vec3
			for row := top; row < bottom; row++ {
				for _, texel := range source.Radiance[row*source.Width+left : row*source.Width+right] {
					sum = sum.Add(texel)
				}
			}
			out.Radiance[y*width+x] = sum.Mul(1 / float32((bottom-top)*(right-left)))
		}
	})
	return out
}

// lookUp filters bilinearly.
func lookUp(p *scene.Panorama, direction mgl32.Vec3) mgl32.Vec3 {
	u := 0.5 + math.Atan2(float64(direction[2]), float64(direction[0]))/(2*math.Pi)
	v := math.Acos(float64(mgl32.Clamp(direction[1], -1, 1))) / math.Pi
	left, across := math.Modf((u+1)*float64(p.Width) - 0.5)
	top, down := math.Modf(max(0, v*float64(p.Height)-0.5))
	row := func(y int) mgl32.Vec3 {
		texels := p.Radiance[min(y, p.Height-1)*p.Width:]
		return texels[int(left)%p.Width].Mul(float32(1 - across)).Add(texels[(int(left)+1)%p.Width].Mul(float32(across)))
	}
	return row(int(top)).Mul(float32(1 - down)).Add(row(int(top) + 1).Mul(float32(down)))
}

// Luminance weighs the channels as Rec. 709 does.
func Luminance(color mgl32.Vec3) float32 { return 0.2126*color[0] + 0.7152*color[1] + 0.0722*color[2] }
