package main

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	textureSide = 1024
	tileMargin  = 3 // texels around each tile, for filtering
)

// A material is the value of all four maps at one point.
type material struct {
	color, emission vec
	specular, gloss float64
	height          float64 // in the robot's units
}

// A painter gives the material at a point of a shape, which is also at (u, v).
type painter func(p vec, u, v float64) material

var (
	cream     = material{color: vec{0.90, 0.88, 0.82}, specular: 0.30, gloss: 0.45}
	orange    = material{color: vec{0.95, 0.45, 0.13}, specular: 0.38, gloss: 0.5}
	steel     = material{color: vec{0.27, 0.30, 0.36}, specular: 0.45, gloss: 0.25}
	rubber    = material{color: vec{0.19, 0.21, 0.25}, specular: 0.22, gloss: 0.12}
	glass     = material{color: vec{0.035, 0.055, 0.09}, specular: 0.55, gloss: 1, height: -0.006}
	cyanLamp  = material{color: vec{0.05, 0.16, 0.2}, emission: vec{0.25, 0.85, 0.95}, specular: 0.5, gloss: 1, height: -0.006}
	amberLamp = material{color: vec{0.45, 0.25, 0.05}, emission: vec{0.75, 0.5, 0.12}, specular: 0.6, gloss: 0.8}
)

// with lays another material where a signed distance is negative.
func (f material) with(other material, distance float64) material {
	t := smoothstep(0.003, -0.003, distance)
	mix := func(a, b float64) float64 { return a + (b-a)*t }
	return material{
		color: f.color.Add(other.color.Sub(f.color).Mul(t)), emission: f.emission.Add(other.emission.Sub(f.emission).Mul(t)),
		specular: mix(f.specular, other.specular), gloss: mix(f.gloss, other.gloss), height: mix(f.height, other.height),
	}
}

// seam cuts a groove where a signed distance is zero.
func (f material) seam(distance float64) material {
	depth := smoothstep(0.008, 0.001, math.Abs(distance))
	f.color = f.color.Mul(1 - 0.55*depth)
	f.specular *= 1 - depth
	f.height -= 0.004 * depth
	return f
}

// panel lays another material, with a groove around it.
func (f material) panel(other material, distance float64) material {
	return f.with(other, distance).seam(distance)
}

// roundBox is the signed distance from a rectangle with round corners, centred on the origin.
func roundBox(x, y, halfWidth, halfHeight, radius float64) float64 {
	x, y = math.Abs(x)-halfWidth+radius, math.Abs(y)-halfHeight+radius
	return math.Hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0) - radius
}

func plain(f material) painter { return func(vec, float64, float64) material { return f } }

func ribbed(ribs float64) painter {
	return func(_ vec, _, v float64) material {
		f := rubber
		rib := math.Abs(math.Sin(math.Pi * ribs * v))
		f.height = 0.009 * rib
		f.color = f.color.Mul(0.6 + 0.6*rib)
		return f
	}
}

func paintHead(p vec, _, _ float64) material {
	p = p.Sub(headCenter)
	visor := roundBox(p[0], p[1]+0.015, 0.315, 0.185, 0.13)
	f := cream.panel(orange, max(math.Abs(p[0])-0.085, min(0.205-p[1], p[2]+0.1), -0.14-p[1])).seam(p[2] + 0.13)
	if p[2] < 0 {
		for slot := range 3 {
			f = f.with(rubber, max(roundBox(math.Abs(p[0])-0.2, p[1]+0.045*float64(slot-1), 0.06, 0.011, 0.011), p[2]+0.2))
		}
		return f
	}
	f = f.panel(steel, visor-0.02).with(glass, visor)
	eyes := roundBox(math.Abs(p[0])-0.135, p[1]-0.01, 0.047, 0.078, 0.047)
	smile := max(math.Abs(math.Hypot(p[0], p[1]+0.03)-0.09)-0.009, p[1]+0.098)
	face := min(eyes, smile)
	f = f.with(cyanLamp, face)
	if visor < 0 {
		halo := cyanLamp.emission.Mul(0.22 * math.Exp(-max(face, 0)/0.022))
		f.emission = f.emission.Add(halo).Mul(0.9 + 0.1*math.Sin(p[1]*420))
	}
	return f
}

func paintChest(p vec, _, _ float64) material {
	p = p.Sub(chestCenter)
	f := orange.panel(steel, p[1]+0.165)
	if p[2] < 0 {
		return f
	}
	f = f.panel(cream, roundBox(p[0], p[1]-0.01, 0.175, 0.135, 0.07))
	core := math.Hypot(p[0], p[1]-0.04)
	f = f.panel(steel, core-0.072).with(cyanLamp, core-0.05)
	for i, lamp := range []material{amberLamp, rubber, rubber} {
		f = f.with(lamp, roundBox(p[0]+0.06*float64(1-i), p[1]+0.078, 0.02, 0.01, 0.01))
	}
	return f
}

func paintPack(p vec, _, _ float64) material {
	p = p.Sub(packCenter)
	f := cream.panel(steel, roundBox(p[0], p[1], 0.125, 0.095, 0.03))
	for cell := range 4 {
		f = f.with(cyanLamp, roundBox(p[0]+0.056*(float64(cell)-1.5), p[1], 0.017, 0.062, 0.01))
	}
	return f
}

func paintEar(p vec, _, _ float64) material {
	p = p.Sub(earCenter)
	radius := math.Hypot(p[1], p[2])
	return orange.panel(steel, radius-0.092).with(cyanLamp, math.Abs(radius-0.06)-0.009)
}

func paintHand(p vec, _, _ float64) material {
	p = p.Sub(handCenter)
	f := cream.panel(orange, 0.035-p[1])
	if p[1] < -0.035 {
		f = f.seam(math.Abs(p[2]) - 0.035)
	}
	return f
}

func paintBoot(p vec, _, _ float64) material {
	p = p.Sub(bootCenter)
	return orange.panel(cream, 0.085-p[2]).panel(rubber, p[1]+0.04)
}

func paintPlug(_ vec, _, v float64) material { return orange.panel(amberLamp, 0.2*(v-0.3)) }

// ambientOcclusion is how little the other pieces occlude a point, from 0 to 1.
func (r *robot) ambientOcclusion(own int, point, normal vec) float64 {
	visibility := 1.0
	for i, other := range r.pieces {
		// The limbs swing away from where they rest, so only pieces that share a bone with this one shade it.
		if i != own && r.joined(r.pieces[own].bones, other.bones) {
			const radius = 0.045
			visibility *= 0.62 + 0.38*smoothstep(-0.2*radius, radius, other.distance(point.Add(normal.Mul(0.5*radius))))
		}
	}
	return visibility
}

// joined reports whether two pieces have a bone in common, or one's bone is the parent of the other's.
func (r *robot) joined(first, second []string) bool {
	for _, a := range first {
		for _, b := range second {
			if a == b || r.bones[r.boneIndex(a)].parent == b || r.bones[r.boneIndex(b)].parent == a {
				return true
			}
		}
	}
	return false
}

// texel returns where a point of the piece lies on the texture.
func (p *piece) texel(u, v float64) (x, y float64) {
	inner := p.tile.Inset(tileMargin)
	return float64(inner.Min.X) + u*float64(inner.Dx()), float64(inner.Min.Y) + v*float64(inner.Dy())
}

// paint returns the maps, by the ends of their files' names.
func (r *robot) paint() map[string]*image.NRGBA {
	maps := map[string]*image.NRGBA{}
	for _, name := range []string{"diffuse", "normal", "specular", "emission"} {
		maps[name] = image.NewNRGBA(image.Rect(0, 0, textureSide, textureSide))
		draw.Draw(maps[name], maps[name].Rect, image.Black, image.Point{}, draw.Src)
	}
	for i, p := range r.pieces {
		if p.mirror {
			continue
		}
		inner := p.tile.Inset(tileMargin)
		du := 1 / float64(inner.Dx())
		dv := 1 / float64(inner.Dy())
		at := func(u, v float64) material { return p.paint(p.at(u, v), u, v) }
		slope := func(u0, v0, u1, v1 float64) float64 {
			return (at(u1, v1).height - at(u0, v0).height) / max(p.at(u1, v1).Sub(p.at(u0, v0)).Len(), 1e-4)
		}
		for y := p.tile.Min.Y; y < p.tile.Max.Y; y++ {
			for x := p.tile.Min.X; x < p.tile.Max.X; x++ {
				u, v := (float64(x-inner.Min.X)+0.5)*du, mgl64.Clamp((float64(y-inner.Min.Y)+0.5)*dv, dv, 1-dv)
				f := at(u, v)
				visibility := r.ambientOcclusion(i, p.at(u, v), p.normal(u, v))
				// Green points to the top of the image, against v.
				normal := vec{-slope(u-du, v, u+du, v), slope(u, v-dv, u, v+dv), 1}.Normalize()
				maps["diffuse"].SetNRGBA(x, y, rgba(f.color.Mul(visibility), 1))
				maps["normal"].SetNRGBA(x, y, rgba(normal.Add(vec{1, 1, 1}).Mul(0.5), 1))
				maps["specular"].SetNRGBA(x, y, rgba(vec{1, 1, 1}.Mul(f.specular*visibility), f.gloss))
				maps["emission"].SetNRGBA(x, y, rgba(f.emission, 1))
			}
		}
	}
	return maps
}

func rgba(c vec, alpha float64) color.NRGBA {
	channel := func(v float64) uint8 { return uint8(math.Round(255 * mgl64.Clamp(v, 0, 1))) }
	return color.NRGBA{channel(c[0]), channel(c[1]), channel(c[2]), channel(alpha)}
}
