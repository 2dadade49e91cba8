package renderer

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// These are glTF's formulas as its specification writes them, for a square that faces the eye. The light is in the
// plane of x and z, at an angle from the normal. A light of intensity 1 has an illuminance of pi.

func squared(x float64) float64 { return x * x }

func specD(alpha, cosHalf float64) float64 {
	return alpha * alpha / (math.Pi * squared(cosHalf*cosHalf*(alpha*alpha-1)+1))
}

func specV(alpha, cosLight float64) float64 {
	return 0.5 / (cosLight + math.Sqrt(alpha*alpha+(1-alpha*alpha)*cosLight*cosLight))
}

func specGGX(alpha, angle float64) float64 {
	return specD(alpha, math.Cos(angle/2)) * specV(alpha, math.Cos(angle))
}

func specFresnel(f0, angle float64) float64 { return f0 + (1-f0)*math.Pow(1-math.Cos(angle/2), 5) }

func specDielectric(albedo, alpha, f0, weight, angle float64) float64 {
	F := weight * specFresnel(f0, angle)
	return (1-F)*albedo/math.Pi + F*specGGX(alpha, angle)
}

func litAt(angle float64) scene.View {
	view := litFrom(float32(math.Sin(angle)), 0, float32(math.Cos(angle)))
	view.ToneMap = scene.NoToneMap
	return view
}

func withMap(m *scene.Material, p *scene.Physical, kind scene.MapKind, use scene.Map) {
	m.Physical = p
	*m.Map(kind) = use
}

func TestEachLobeUnderALight(t *testing.T) {
	b := newBench(t)
	const angle, albedo, alpha = 0.5, 0.05, 0.25
	base := specDielectric(albedo, alpha, 0.04, 1, angle)
	NoL, NoH, sinH := math.Cos(angle), math.Cos(angle/2), math.Sin(angle/2)
	anisotropic := func(alongLight, across float64) float64 {
		D := 1 / (math.Pi * alongLight * across * squared(squared(sinH/alongLight)+NoH*NoH))
		V := 0.5 / (NoL + math.Hypot(alongLight*math.Sin(angle), NoL))
		return specFresnel(0.3, angle) * D * V
	}
	brushed := func(m *scene.Material, p *scene.Physical) {
		m.Metalness, m.Color, p.Anisotropy = 1, grey(0.3).Vec4(1), 0.6
	}
	const stretched = alpha + (1-alpha)*0.6*0.6
	for _, tc := range []struct {
		name string
		edit func(m *scene.Material, p *scene.Physical)
		bsdf float64
	}{
		{"the base", func(*scene.Material, *scene.Physical) {}, base},
		{"half a metal", func(m *scene.Material, _ *scene.Physical) { m.Metalness = 0.5 }, (base + specFresnel(albedo, angle)*specGGX(alpha, angle)) / 2},
		{"an IOR of 3", func(_ *scene.Material, p *scene.Physical) { p.IOR = 3 }, specDielectric(albedo, alpha, 0.25, 1, angle)},
		{"specular", func(_ *scene.Material, p *scene.Physical) { p.SpecularWeight, p.SpecularColor = 0.5, grey(10) }, specDielectric(albedo, alpha, 0.4, 0.5, angle)},
		{"specular, by its maps", func(m *scene.Material, p *scene.Physical) {
			p.SpecularColor = grey(20)
			withMap(m, p, scene.SpecularWeightMap, flat(0, 0, 0, 102))
			withMap(m, p, scene.SpecularColorMap, flat(188, 188, 188, 255))
		}, specDielectric(albedo, alpha, 0.04*20*0.503, 0.4, angle)},
		{"a clearcoat", func(_ *scene.Material, p *scene.Physical) { p.Clearcoat, p.ClearcoatRoughness = 0.8, 0.45 }, (1-0.032)*base + 0.032*specGGX(0.2025, angle)},
		{"a clearcoat, by its maps", func(m *scene.Material, p *scene.Physical) {
			p.Clearcoat, p.ClearcoatRoughness = 1, 0.75
			withMap(m, p, scene.ClearcoatMap, flat(204, 0, 0, 255))
			withMap(m, p, scene.ClearcoatRoughnessMap, flat(0, 153, 0, 255))
		}, (1-0.032)*base + 0.032*specGGX(0.2025, angle)},
		{"a clearcoat whose normals a mirrored map turns to the light", func(m *scene.Material, p *scene.Physical) {
			p.Clearcoat, p.ClearcoatRoughness = 0.8, 0.6
			leftward := flat(96, 128, 251, 255) // by half of the light's angle
			leftward.Transform = new(mgl32.Scale2D(-1, 1))
			withMap(m, p, scene.ClearcoatNormalMap, leftward)
		}, (1-0.032)*base + 0.032*specD(0.36, 1)/(4*NoH*math.Hypot(NoH, 0.36*sinH))*NoH/NoL},
		{"sheen over black", func(m *scene.Material, p *scene.Physical) {
			m.Color, p.SpecularWeight, p.SheenColor, p.SheenRoughness = mgl32.Vec4{3: 1}, 0, grey(0.8), 1
		}, 0.8 * 3 * sinH / (2 * math.Pi) / 4},
		{"anisotropy along the light", brushed, anisotropic(stretched, alpha)},
		{"anisotropy, turned across it", func(m *scene.Material, p *scene.Physical) {
			brushed(m, p)
			p.AnisotropyRotation = math.Pi / 2
		}, anisotropic(alpha, stretched)},
		{"anisotropy, turned by its map", func(m *scene.Material, p *scene.Physical) {
			brushed(m, p)
			withMap(m, p, scene.AnisotropyMap, flat(128, 255, 255, 255))
		}, anisotropic(alpha, stretched)},
		{"transmission takes from the diffuse", func(_ *scene.Material, p *scene.Physical) { p.Transmission = 0.6 }, specDielectric(0.4*albedo, alpha, 0.04, 1, angle)},
		{"so does diffuse transmission", func(_ *scene.Material, p *scene.Physical) { p.DiffuseTransmission = 0.6 }, specDielectric(0.4*albedo, alpha, 0.04, 1, angle)},
	} {
		model := squares(pbr(func(m *scene.Material, p *scene.Physical) {
			m.Color, m.Roughness = grey(albedo).Vec4(1), 0.5
			tc.edit(m, p)
		}))
		want := shown(math.Pi * NoL * tc.bsdf)
		b.want(tc.name, model, litAt(angle), want, want, want)
	}

	leaf := squares(pbr(func(_ *scene.Material, p *scene.Physical) {
		p.DiffuseTransmission, p.DiffuseTransmissionColor = 0.5, mgl32.Vec3{0.2, 1, 0}
	}))
	through := 0.5 * (1 - specFresnel(0.04, angle)) * NoL
	b.want("diffuse transmission, lit from behind", leaf, litAt(math.Pi-angle), shown(0.2*through), shown(through), 0)
}

// Airy's sum gives a film's reflectance at one wavelength. The model integrates it over the spectrum.
func TestIridescenceIsAThinFilmsInterference(t *testing.T) {
	b := newBench(t)
	const film, glass = 2.0, 1.5
	// The specification lights the interference with an even spectrum, which is this colour in linear sRGB.
	evenSpectrum, wavelengths := [3]float64{1.205, 0.948, 0.909}, [3]float64{610, 545, 450}
	airy := func(thickness float64, channel int) float32 {
		top, bottom := (1-film)/(1+film), (film-glass)/(film+glass)
		cross := 2 * top * bottom * math.Cos(4*math.Pi*film*thickness/wavelengths[channel])
		reflectance := (top*top + bottom*bottom + cross) / (1 + top*top*bottom*bottom + cross)
		incoherent := (top*top + bottom*bottom - 2*top*top*bottom*bottom) / (1 - top*top*bottom*bottom)
		return shown(incoherent + evenSpectrum[channel]*(reflectance-incoherent))
	}
	for _, thickness := range []float64{1, 30, 68, 100} {
		model := squares(pbr(func(m *scene.Material, p *scene.Physical) {
			m.Color, m.Roughness = mgl32.Vec4{3: 1}, float32(math.Sqrt(0.5)) // head on, pi D V is 1
			p.Iridescence, p.IridescenceIOR, p.IridescenceThicknessMax = 1, film, float32(thickness)
		}))
		got := b.draw(model, litAt(0)).NRGBAAt(16, 16)
		for i, level := range []uint8{got.R, got.G, got.B} {
			if want := airy(thickness, i); mgl32.Abs(float32(level)-want) > 7 {
				t.Errorf("a film of %v nm is %v; want channel %d near %.0f", thickness, got, i, want)
			}
		}
	}
}

func clearGlass(edit func(p *scene.Physical)) scene.Material {
	return pbr(func(m *scene.Material, p *scene.Physical) {
		m.Roughness, p.Transmission = 0, 1
		edit(p)
	})
}

func TestGlassShowsWhatIsBehindIt(t *testing.T) {
	b, view := newBench(t), within(evenPanorama(0), scene.NormalQuality)
	wall, thin := glowing(grey(0.8)), clearGlass(func(*scene.Physical) {})
	once, twice := shown(0.8*0.96), shown(0.8*0.96*0.96)
	b.want("a thin pane reflects 4%", squares(wall, thin), view, once, once, once)
	b.want("two panes", squares(wall, thin, thin), view, twice, twice, twice)
	b.want("over a classic surface", squares(material(func(m *scene.Material) { m.Emission = grey(shown(0.8) / 255) }), thin), view, once, once, once)
	tinted := clearGlass(func(p *scene.Physical) {
		p.Thickness, p.AttenuationDistance, p.AttenuationColor = 0.2, 0.1, mgl32.Vec3{1, 0.5, 0.25}
	})
	b.want("twice the attenuation distance", squares(wall, tinted), view, once, shown(0.8*0.96/4), shown(0.8*0.96/16))

	view = within(evenPanorama(0.5), scene.DraftQuality)
	view.Background.Kind = scene.Transparent
	b.want("with nothing behind it, the environment", squares(thin), view, shown(0.5), shown(0.5), shown(0.5))
	view.Shading = scene.UnlitShading
	b.want("unlit, it has a fifth of its own colour", squares(colored(1, 0, 0, 1), thin), view, 255, 51, 51)
}

func TestAVolumeRefractsAndDisperses(t *testing.T) {
	b, view := newBench(t), within(evenPanorama(0), scene.NormalQuality)
	b.size = 65
	// The wall's radiance is 0.5 + x / 2, and the glass's normals lean 45 degrees toward +X.
	wall := glowing(grey(1))
	wall.Maps[scene.EmissionMap].Image = painted(64, 1, func(x, _ int) color.NRGBA {
		level := uint8(shown((float64(x)+0.5)/64) + 0.5)
		return color.NRGBA{level, level, level, 255}
	})
	const thickness = 2
	through := func(ior float64) float32 { // by Snell's law
		return shown(0.5 - thickness*math.Sin(math.Pi/4-math.Asin(math.Sqrt(0.5)/ior))/2)
	}
	for _, dispersion := range []float32{0, 10} {
		model := squares(wall, clearGlass(func(p *scene.Physical) { p.Thickness, p.Dispersion, p.SpecularWeight = thickness, dispersion, 0 }))
		for i := range model.Meshes[1].Normals {
			model.Meshes[1].Normals[i] = mgl32.Vec3{1, 0, 1}.Normalize()
		}
		spread := 0.5 * 0.025 * float64(dispersion)
		b.want(fmt.Sprint("dispersion ", dispersion), model, view, through(1.5-spread), through(1.5), through(1.5+spread))
	}
}

func TestAModelsOwnLights(t *testing.T) {
	b, view := newBench(t), within(evenPanorama(0), scene.DraftQuality)
	lit := func(lights ...scene.PunctualLight) *scene.Model {
		model := squares(lambertian(1))
		model.Nodes, model.Lights = []scene.Node{scene.NewMatrixNode("", scene.None, mgl32.Translate3D(0, 0, 2))}, lights
		return model
	}
	sun := func(lux float32, color mgl32.Vec3) scene.PunctualLight {
		return scene.PunctualLight{Color: color, Intensity: lux}
	}
	b.want("a directional light, in lux", lit(sun(1, mgl32.Vec3{1, 0.5, 0})), view, shown(1/math.Pi), shown(0.5/math.Pi), 0)
	red, blue := sun(0.5, mgl32.Vec3{1, 0, 0}), sun(0.4, mgl32.Vec3{0, 0, 1})
	b.want("the four strongest", lit(blue, red, red, red, red), view, shown(2/math.Pi), 0, 0)

	lamp := scene.PunctualLight{Kind: scene.PointLight, Color: grey(1), Intensity: 8}
	b.wantGreyNear("8 candela at 2 units", b.draw(lit(lamp), view), 16, 16, shown(2/math.Pi), 1.5)
	lamp.Range = 2.5
	b.wantGreyNear("near the end of its range", b.draw(lit(lamp), view), 16, 16, shown(2/math.Pi*(1-math.Pow(0.8, 4))), 1.5)

	lamp.Kind, lamp.Range, lamp.InnerCone, lamp.OuterCone = scene.SpotLight, 0, 0.1, 0.35
	picture := b.draw(lit(lamp), view)
	for _, x := range []int{16, 24, 32} {
		distance := math.Hypot(2, float64(x-16)*2/33)
		cone := min(max((2/distance-math.Cos(0.35))/(math.Cos(0.1)-math.Cos(0.35)), 0), 1)
		b.wantGreyNear("a spot light", picture, x, 16, shown(8/math.Pi*cone*cone*(2/distance)/squared(distance)), 1.5)
	}

	view.Lighting.Lights[0] = scene.Light{On: true, Color: grey(1), Direction: mgl32.Vec3{0, 0, 1}}
	daylit := lit(sun(1e5, grey(1)))
	daylit.Materials[0] = lambertian(0.5)
	b.wantGreyNear("beside a rig, a sun is dimmed to 1", b.draw(daylit, view), 16, 16, shown(0.5), 1.5)
}
