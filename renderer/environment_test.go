package renderer

import (
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// shown is the sRGB encoding of linear light, from 0 to 255.
func shown(radiance float64) float32 {
	if radiance <= 0.0031308 {
		return float32(255 * 12.92 * radiance)
	}
	return float32(255 * (1.055*math.Pow(min(radiance, 1), 1/2.4) - 0.055))
}

// panoramaOf maps texels to directions by the documented formula, and not by scene.PanoramaDirection.
func panoramaOf(radiance func(x, y, z float64) mgl32.Vec3) *scene.Panorama {
	p := &scene.Panorama{Width: 128, Height: 64}
	for i := range p.Width * p.Height {
		azimuth, polar := 2*math.Pi*((float64(i%p.Width)+0.5)/128-0.5), math.Pi*(float64(i/p.Width)+0.5)/64
		p.Radiance = append(p.Radiance, radiance(math.Sin(polar)*math.Cos(azimuth), math.Cos(polar), math.Sin(polar)*math.Sin(azimuth)))
	}
	return p
}

func grey(level float32) mgl32.Vec3 { return mgl32.Vec3{level, level, level} }

func evenPanorama(level float32) *scene.Panorama {
	return &scene.Panorama{Width: 1, Height: 1, Radiance: []mgl32.Vec3{grey(level)}}
}

// within is the front view, lit by a panorama alone, with no tone map.
func within(panorama *scene.Panorama, quality scene.Quality) scene.View {
	view := frontView()
	view.Environment.Panorama, view.Quality, view.ToneMap = panorama, quality, scene.NoToneMap
	return view
}

// pbr is a white, rough dielectric, until it is edited.
func pbr(edit func(m *scene.Material, p *scene.Physical)) scene.Material {
	m, p := scene.NewMaterial(""), scene.NewPhysical()
	m.Equation, m.Linear = scene.MetalRough, true
	edit(&m, &p)
	if m.Physical == nil && p != scene.NewPhysical() {
		m.Physical = &p
	}
	return m
}

func lambertian(albedo float32) scene.Material {
	return pbr(func(m *scene.Material, p *scene.Physical) { m.Color, p.SpecularWeight = grey(albedo).Vec4(1), 0 })
}

func glowing(color mgl32.Vec3) scene.Material {
	return pbr(func(m *scene.Material, _ *scene.Physical) { m.Color, m.Emission = mgl32.Vec4{3: 1}, color })
}

func (b *bench) wantGreyNear(what string, picture *image.NRGBA, x, y int, want, tolerance float32) {
	b.Helper()
	got := picture.NRGBAAt(x, y)
	if !(max(mgl32.Abs(float32(got.R)-want), mgl32.Abs(float32(got.G)-want), mgl32.Abs(float32(got.B)-want)) <= tolerance) {
		b.Errorf("%s: pixel (%d, %d) is %v, want %.1f within %v", what, x, y, got, want, tolerance)
	}
}

// A white model in an even environment cannot be told from it, whatever its lobes, and in its creases too.
func TestAWhiteFurnaceLosesAndGainsNoEnergy(t *testing.T) {
	b, furnace := newBench(t), evenPanorama(0.5)
	b.renderer.effort.frames = 4
	type edit = func(*scene.Material, *scene.Physical)
	for name, edit := range map[string]edit{
		"dielectric": func(*scene.Material, *scene.Physical) {},
		"metal":      func(m *scene.Material, _ *scene.Physical) { m.Metalness = 1 },
		"half metal": func(m *scene.Material, _ *scene.Physical) { m.Metalness = 0.5 },
		"all lobes": func(_ *scene.Material, p *scene.Physical) {
			p.IOR, p.Clearcoat, p.ClearcoatRoughness, p.SheenColor, p.SheenRoughness = 2, 1, 0.3, grey(1), 0.5
			p.Anisotropy, p.DiffuseTransmission = 0.7, 0.4
		},
	} {
		for quality := range scene.HighQuality + 1 {
			for _, roughness := range []float32{0, 0.5, 1} {
				model := squares(pbr(edit))
				model.Meshes[0], model.Materials[0].Roughness = ring(), roughness
				model.Meshes[0].Tangents = make([]mgl32.Vec4, len(model.Meshes[0].Positions))
				view := within(furnace, quality)
				view.Camera.Pitch, view.Background.Kind = 35, scene.EnvironmentBackground
				picture := b.draw(model, view)
				for i := 0; i < b.size*b.size && !t.Failed(); i++ {
					b.wantGreyNear(fmt.Sprint(name, ", roughness ", roughness, ", quality ", quality), picture, i%b.size, i/b.size, shown(0.5), 1.6)
				}
			}
		}
	}
}

func TestTheEnvironmentLiesAsDocumented(t *testing.T) {
	b := newBench(t)
	ramp := panoramaOf(func(x, y, z float64) mgl32.Vec3 {
		return mgl32.Vec3{float32(0.5 + 0.3*x), float32(0.5 + 0.3*y), float32(0.5 + 0.3*z)}
	})
	mirror := squares(pbr(func(m *scene.Material, _ *scene.Physical) { m.Metalness, m.Roughness = 1, 0 }))
	for quality := range scene.HighQuality + 1 {
		view, what := within(ramp, quality), fmt.Sprint("at quality ", quality, ", ")
		b.want(what+"a mirror shows +Z", mirror, view, shown(0.5), shown(0.5), shown(0.8))
		// A cosine lobe keeps two thirds of a linear ramp.
		b.want(what+"irradiance", squares(lambertian(1)), view, shown(0.5), shown(0.5), shown(0.7))
		view.Camera.Pitch = -30
		b.want(what+"from below it shows the sky", mirror, view, shown(0.5), shown(0.65), shown(0.5+0.3*math.Sqrt(0.75)))
		view.Camera.Pitch, view.Environment.Rotation = 0, 90
		b.want(what+"a quarter turn brings -X to +Z", mirror, view, shown(0.2), shown(0.5), shown(0.5))
	}
	view := within(ramp, scene.NormalQuality)
	gamma := func(radiance float64) float32 { return float32(255 * math.Pow(radiance, 1/2.2)) }
	b.want("a classic surface", squares(colored(1, 1, 1, 1)), view, gamma(0.5), gamma(0.5), gamma(0.7))
	view.Background.Kind = scene.EnvironmentBackground
	b.want("the background is -Z", squares(), view, shown(0.5), shown(0.5), shown(0.2))
	view.Environment.Blur, view.Lighting.Ambient = 0.2, grey(0.1)
	b.want("and stays so when it is blurred, and the ambient light is low", squares(), view, shown(0.5), shown(0.5), shown(0.2))
}

// A cosine lobe keeps two thirds of the first band, and a quarter of the second.
func TestIrradianceTurnsWithTheEnvironment(t *testing.T) {
	b := newBench(t)
	first := func(x, y, z float64) float64 { return 0.1*x + 0.05*y - 0.07*z }
	second := func(x, y, z float64) float64 { return 0.15*x*y - 0.2*y*z + 0.3*z*x + 0.17*(x*x-z*z) }
	tilted := squares(lambertian(1))
	normal := mgl32.Vec3{0.48, 0.6, 0.64}
	tilted.Meshes[0].Normals = slices.Repeat([]mgl32.Vec3{normal}, len(tilted.Meshes[0].Positions))
	for _, tint := range []mgl32.Vec3{{1, 1, 1}, {1, 0.6, 0.3}} {
		panorama := panoramaOf(func(x, y, z float64) mgl32.Vec3 { return tint.Mul(float32(0.5 + first(x, y, z) + second(x, y, z))) })
		for _, degrees := range []float32{0, 35, 100, 230} {
			x, y, z := mgl32.Rotate3DY(mgl32.DegToRad(-degrees)).Mul3x1(normal).Elem()
			level := 0.5 + first(float64(x), float64(y), float64(z))*2/3 + second(float64(x), float64(y), float64(z))/4
			for quality := range scene.HighQuality {
				view := within(panorama, quality)
				view.Environment.Rotation = degrees
				b.want(fmt.Sprint(tint, " turned by ", degrees, " at quality ", quality), tilted, view,
					shown(level), shown(level*float64(tint[1])), shown(level*float64(tint[2])))
			}
		}
	}
}

// A rough metal's lobe is NoL / (1 + NoL) when it is seen head on, whose mean NoL is (ln 2 - 1/2) / (1 - ln 2).
func TestARoughMetalAveragesItsLobe(t *testing.T) {
	b := newBench(t)
	ramp := panoramaOf(func(_, _, z float64) mgl32.Vec3 { return grey(float32(0.4 + 0.4*z)) })
	metal := squares(pbr(func(m *scene.Material, _ *scene.Physical) { m.Metalness = 1 }))
	for quality := range scene.HighQuality + 1 {
		b.wantGreyNear(fmt.Sprint("quality ", quality), b.draw(metal, within(ramp, quality)), 16, 16, shown(0.4+0.4*(math.Ln2-0.5)/(1-math.Ln2)), 3)
	}
}

// The sun is one texel, so it is nearly a directional light. What scatters between facets adds under 5% at these alphas.
func TestASunsHighlightConvergesToItsLobe(t *testing.T) {
	b := newBench(t)
	const column, row, radiance = 80, 31, 1000
	sky := panoramaOf(func(_, _, _ float64) mgl32.Vec3 { return grey(0) })
	sky.Radiance[row*sky.Width+column] = grey(radiance)
	texel := 2 * math.Pi / float64(sky.Width)
	for _, alpha := range []float64{0.04, 0.16} {
		metal := squares(pbr(func(m *scene.Material, _ *scene.Physical) { m.Metalness, m.Roughness = 1, float32(math.Sqrt(alpha)) }))
		for _, degrees := range []float32{0, 10, 20} {
			view := within(sky, scene.HighQuality)
			view.Environment.Rotation = degrees
			angle := math.Pi/2 - (column+0.5-64)*texel + float64(mgl32.DegToRad(degrees))
			want := shown(radiance * texel * texel * specGGX(alpha, angle) * math.Cos(angle))
			b.wantGreyNear(fmt.Sprint("alpha ", alpha, ", turned by ", degrees), b.draw(metal, view), 16, 16, want, 1+0.03*want)
		}
	}
}

func TestToneMapsAndExposure(t *testing.T) {
	b := newBench(t)
	aces := func(radiance float64) float32 { // both matrices leave grey as it is
		v := radiance / 0.6
		return float32(255 * math.Pow((v*(v+0.0245786)-0.000090537)/(v*(0.983729*v+0.4329510)+0.238081), 1/2.2))
	}
	unlit := material(func(m *scene.Material) { m.Equation, m.Linear, m.Color = scene.Unlit, true, grey(0.25).Vec4(1) })
	classic := colored(shown(0.25)/255, shown(0.25)/255, shown(0.25)/255, 1)
	for i, tc := range []struct {
		material scene.Material
		curve    scene.ToneMap
		stops    float32
		want     float32
	}{
		{glowing(grey(0.25)), scene.NoToneMap, 1, shown(0.5)},
		{glowing(grey(0.5)), scene.NeutralToneMap, 0, shown(0.46)},
		{glowing(grey(4)), scene.NeutralToneMap, -1, shown(1 - 0.24*0.24/(1.96+0.24-0.76))},
		{glowing(grey(2)), scene.ACESToneMap, 0, aces(2)},
		{glowing(grey(0.18)), scene.AgXToneMap, 0, 127.5}, // it puts middle grey at a half
		{unlit, scene.NeutralToneMap, 0, shown(0.25)},
		{unlit, scene.ACESToneMap, 0, aces(0.25)},
		{classic, scene.NeutralToneMap, 0, shown(0.25)},
		{classic, scene.NeutralToneMap, 1, shown(0.5)},
		{classic, scene.ACESToneMap, 0, aces(0.25)},
	} {
		for quality := range scene.HighQuality {
			view := frontView()
			view.Lighting.Ambient = grey(oneIf(tc.material.Equation == scene.Classic))
			view.Quality, view.ToneMap, view.Exposure = quality, tc.curve, tc.stops
			b.want(fmt.Sprint("case ", i, " at quality ", quality), squares(tc.material), view, tc.want, tc.want, tc.want)
		}
	}
	view := frontView()
	view.Shading, view.ToneMap, view.Exposure, view.Quality = scene.UnlitShading, scene.ACESToneMap, 2, scene.HighQuality
	b.want("the unlit view", squares(lambertian(0.25)), view, shown(0.25), shown(0.25), shown(0.25))
}

func TestRadianceBlendsInLinearLight(t *testing.T) {
	b, view := newBench(t), within(evenPanorama(0), scene.NormalQuality)
	veil := glowing(mgl32.Vec3{})
	veil.Alpha, veil.Color[3] = scene.Blend, 0.75
	b.want("a quarter of what is over white", squares(glowing(mgl32.Vec3{2, 1, 0}), veil), view, shown(0.5), shown(0.25), 0)
}

func TestBloomSpreadsOnlyWhatIsBrighterThanWhite(t *testing.T) {
	b, view := newBench(t), within(evenPanorama(0), scene.DraftQuality)
	view.Camera.Distance = 5 // the square is 7 pixels wide
	for _, tc := range []struct {
		radiance, bloom float32
		glows           bool
	}{{10, 0, false}, {0.9, 1, false}, {10, 1, true}} {
		view.Bloom = tc.bloom
		picture := b.draw(squares(glowing(mgl32.Vec3{tc.radiance})), view)
		near, far := picture.NRGBAAt(22, 16), picture.NRGBAAt(31, 16)
		if (near.R > 0) != tc.glows || tc.glows && near.R < far.R+20 || near.G != 0 {
			t.Errorf("%+v: beside it there is %v, and further off %v", tc, near, far)
		}
	}
}

func TestAPanoramaOfTheWrongSizeIsRefused(t *testing.T) {
	b := newBench(t)
	target, err := NewTarget(4, 4, 0)
	b.must(err)
	defer target.Release()
	if _, err := b.renderer.Draw(target, &Frame{View: within(&scene.Panorama{Width: 2, Height: 1}, scene.DraftQuality)}); err == nil {
		t.Error("it was drawn")
	}
}
