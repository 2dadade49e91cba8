package world

import (
	"embed"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

//go:generate go run ../prefilter

//go:embed prefiltered
var prefiltered embed.FS

// Environments lists the built-in panoramas, the default first. Each is painted when it is first asked for.
var Environments = []Choice[func() *scene.Panorama]{
	{"studio", painted("studio", 256, studio)},
	{"daylight", painted("daylight", 512, daylight)},
	{"sunset", painted("sunset", 512, sunset)},
	{"overcast", painted("overcast", 128, overcast)},
	{"white", painted("white", 2, func(mgl32.Vec3) mgl32.Vec3 { return mgl32.Vec3{1, 1, 1} })},
}

func painted(name string, width int, radiance func(direction mgl32.Vec3) mgl32.Vec3) func() *scene.Panorama {
	return sync.OnceValue(func() *scene.Panorama {
		p := &scene.Panorama{Name: name, Width: width, Height: width / 2, Neutral: name == "studio"}
		p.Prefiltered, _ = prefiltered.ReadFile("prefiltered/" + name + ".bin") // a new one has none until it is generated
		around := make([]mgl32.Vec3, width)
		for x := range around {
			around[x] = scene.PanoramaDirection((float32(x)+0.5)/float32(width), 0.5)
		}
		p.Radiance = make([]mgl32.Vec3, 0, p.Width*p.Height)
		for y := range p.Height {
			middle := scene.PanoramaDirection(0.5, (float32(y)+0.5)/float32(p.Height))
			for _, level := range around {
				p.Radiance = append(p.Radiance, radiance(mgl32.Vec3{middle[0] * level[0], middle[1], middle[0] * level[2]}))
			}
		}
		return p
	})
}

func smoothstep(from, to, x float32) float32 {
	t := mgl32.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

func mixColors(a, b mgl32.Vec3, t float32) mgl32.Vec3 { return a.Add(b.Sub(a).Mul(t)) }

// A softBox is a rectangle of light that faces the subject.
type softBox struct {
	right, up, toward mgl32.Vec3
	halfWidth         float32 // tangents of the angles
	halfHeight        float32
	radiance          float32
}

func newSoftBox(yaw, pitch, halfWidth, halfHeight, radiance float32) softBox {
	right, up, toward := scene.Camera{Yaw: yaw, Pitch: pitch}.Axes().Cols()
	return softBox{right, up, toward, halfWidth, halfHeight, radiance}
}

// The boxes stand all around, so that any side of a model has something to mirror.
var softBoxes = [...]softBox{
	newSoftBox(-5, 42, 0.34, 0.22, 7), newSoftBox(88, 14, 0.09, 0.45, 4), newSoftBox(165, 35, 0.3, 0.16, 4.5), newSoftBox(-105, 16, 0.1, 0.4, 4),
}

func studio(d mgl32.Vec3) mgl32.Vec3 {
	const edge = 0.04
	level := 0.5 - 0.16*smoothstep(-0.6, -0.05, d[1]) + 0.42*smoothstep(-0.08, 0.06, d[1]) + 0.5*smoothstep(0.1, 0.95, d[1])
	for i := range softBoxes {
		box := &softBoxes[i]
		if ahead := d.Dot(box.toward); ahead > 0.8 {
			level += box.radiance * smoothstep(edge, -edge, mgl32.Abs(d.Dot(box.right))/ahead-box.halfWidth) *
				smoothstep(edge, -edge, mgl32.Abs(d.Dot(box.up))/ahead-box.halfHeight)
		}
	}
	return mgl32.Vec3{level, level, level}
}

// A sky has a sun, over an even ground.
type sky struct {
	zenith, horizon, ground mgl32.Vec3
	toSun                   mgl32.Vec3
	sun, halo               mgl32.Vec3 // sun is what a white surface that faces it shows
}

func (s *sky) radiance(d mgl32.Vec3) mgl32.Vec3 {
	// The disc is a few texels wide, so that its sum hardly depends on where they fall.
	const discRadius = 0.035
	low := 1 - max(d[1], 0)
	distance2 := 2 * (1 - d.Dot(s.toSun))
	color := mixColors(s.zenith, s.horizon, low*low*low*low).Add(s.halo.Mul(1 / (1 + 14*distance2)))
	color = color.Add(s.sun.Mul(2 / (discRadius * discRadius) * max(0, 1-distance2/(discRadius*discRadius))))
	return mixColors(s.ground, color, smoothstep(-0.03, 0.01, d[1]))
}

var (
	daylight = (&sky{
		zenith: mgl32.Vec3{0.2, 0.36, 0.75}, horizon: mgl32.Vec3{0.72, 0.82, 0.95}, ground: mgl32.Vec3{0.27, 0.25, 0.21},
		toSun: scene.Camera{Yaw: -12, Pitch: 48}.Axes().Col(2), sun: mgl32.Vec3{1.05, 0.98, 0.86}, halo: mgl32.Vec3{0.6, 0.55, 0.45},
	}).radiance
	sunset = (&sky{
		zenith: mgl32.Vec3{0.2, 0.27, 0.55}, horizon: mgl32.Vec3{0.8, 0.52, 0.42}, ground: mgl32.Vec3{0.15, 0.12, 0.11},
		toSun: scene.Camera{Yaw: -25, Pitch: 12}.Axes().Col(2), sun: mgl32.Vec3{1.3, 0.74, 0.34}, halo: mgl32.Vec3{2.2, 1, 0.3},
	}).radiance
)

// overcast is the CIE's sky, which is three times as bright at the zenith as at the horizon.
func overcast(d mgl32.Vec3) mgl32.Vec3 {
	above := mgl32.Vec3{0.96, 1, 1.06}.Mul(0.5 * (1 + 2*max(d[1], 0)))
	return mixColors(mgl32.Vec3{0.26, 0.25, 0.23}, above, smoothstep(-0.06, 0.03, d[1]))
}
