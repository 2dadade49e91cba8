package renderer

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

func TestAmbientAndEachLight(t *testing.T) {
	b := newBench(t)
	model := squares(material(func(m *scene.Material) { m.Maps[scene.DiffuseMap] = flat(200, 100, 50, 255) }))
	view := frontView()
	view.Lighting.Ambient = mgl32.Vec3{0.5, 0.2, 1}
	b.want("ambient", model, view, 100, 20, 50)

	// The cosines of these directions are 1, 0.8, 0.6 and 0.28.
	lights := [scene.LightCount]scene.Light{
		{Color: mgl32.Vec3{1, 0, 0}, Intensity: 0.25, Direction: mgl32.Vec3{0, 0, 7}},
		{Color: mgl32.Vec3{0, 1, 0}, Intensity: 1, Direction: mgl32.Vec3{3, 0, 4}},
		{Color: mgl32.Vec3{0, 0, 1}, Intensity: 2, Direction: mgl32.Vec3{0, -4, 3}},
		{Color: mgl32.Vec3{1, 1, 1}, Intensity: 0.5, Direction: mgl32.Vec3{24, 0, 7}},
	}
	for i, want := range [][3]float32{{50, 0, 0}, {0, 80, 0}, {0, 0, 60}, {28, 14, 7}} {
		alone := frontView()
		alone.Lighting = scene.Lighting{Lights: lights}
		alone.Lighting.Lights[i].On = true
		b.want(fmt.Sprint("light ", i+1), model, alone, want[0], want[1], want[2])
		view.Lighting.Lights[i] = alone.Lighting.Lights[i]
	}
	b.want("all five", model, view, 178, 114, 117)
	b.want("a light behind the surface", model, litFrom(0, 0, -1), 0, 0, 0)

	point := litFrom(0, 0, 1)
	point.Lighting.Lights[0].Point, point.Lighting.Lights[0].Position, point.Lighting.Lights[0].Range = true, mgl32.Vec3{3, 0, 4}, 10
	b.want("a point light", model, point, 128, 64, 32) // 0.8 / (1 + 0.5^2)

	turned := litFrom(0, 0, 1)
	turned.Camera.Yaw, turned.Lighting.FollowCamera = 60, true
	b.want("a light that follows the camera", model, turned, 100, 50, 25)
}

func TestEachMap(t *testing.T) {
	b := newBench(t)
	// This normal is (0.6, 0, 0.8), and the next (0, 0.6, 0.8).
	toRight := squares(material(func(m *scene.Material) { m.Maps[scene.NormalMap] = flat(204, 128, 230, 255) }))
	toTop := squares(material(func(m *scene.Material) { m.Maps[scene.NormalMap] = flat(128, 204, 230, 255) }))
	b.want("a normal to the right, lit from the right", toRight, litFrom(1, 0, 0), 153, 153, 153)
	b.want("a normal to the right, lit from the left", toRight, litFrom(-1, 0, 0), 0, 0, 0)
	b.want("green up, lit from above", toTop, litFrom(0, 1, 0), 153, 153, 153)
	flipped := litFrom(0, -1, 0)
	flipped.FlipGreen = true
	b.want("green flipped, lit from below", toTop, flipped, 153, 153, 153)
	toTop.Materials[0].Maps[scene.NormalMap].Image.GreenDown = true
	b.want("normals made from heights, lit from below", toTop, litFrom(0, -1, 0), 153, 153, 153)

	// A quarter turn of the UVs shows the image turned clockwise, so that its right side is at the bottom.
	toRight.Materials[0].Maps[scene.NormalMap].Transform = new(scene.UVTransform(mgl32.Vec2{}, math.Pi/2, mgl32.Vec2{3, 2}))
	b.want("a rotated map, lit from below", toRight, litFrom(0, -1, 0), 153, 153, 153)
	toRight.Materials[0].Maps[scene.NormalMap].Transform = new(mgl32.Scale2D(-2, 1))
	b.want("a mirrored map, lit from the left", toRight, litFrom(-1, 0, 0), 153, 153, 153)

	shiny := squares(material(func(m *scene.Material) {
		m.Color, m.Specular, m.Glossiness = mgl32.Vec4{0, 0, 0, 1}, mgl32.Vec3{1, 1, 0.5}, 10
		m.Maps[scene.SpecularMap] = flat(250, 100, 200, 51) // its alpha makes the exponent 2
	}))
	b.want("specular", shiny, litFrom(3, 0, 4), 160, 64, 64) // 0.8^2

	glowing := squares(material(func(m *scene.Material) {
		m.Emission, m.Maps[scene.EmissionMap] = mgl32.Vec3{0.5, 1, 2}, flat(100, 60, 20, 255)
	}))
	b.want("emission in the dark", glowing, litFrom(0, 0, -1), 50, 60, 40)

	baked := squares(material(func(m *scene.Material) {
		m.Maps[scene.DiffuseMap], m.Maps[scene.LightMap] = flat(200, 200, 200, 255), flat(255, 51, 255, 255)
	}))
	tint := mgl32.Vec4{1, 1, 0.5, 1}
	baked.Meshes[0].Colors = []mgl32.Vec4{tint, tint, tint, tint}
	unlit := litFrom(0, 0, -1)
	unlit.Shading = scene.UnlitShading
	b.want("a light map and vertex colours, unlit", baked, unlit, 200, 40, 100)
}

func TestAMeshWithNoNormalsIsFlat(t *testing.T) {
	model := squares(colored(1, 1, 1, 1))
	model.Meshes[0].Normals = nil
	newBench(t).want("lit at an angle", model, litFrom(3, 0, 4), 204, 204, 204)
}

func TestAMeshKeepsItsNormalsBesideOneWithNone(t *testing.T) {
	b := newBench(t)
	for name, model := range map[string]*scene.Model{
		"plain":    squares(colored(1, 1, 1, 1), colored(1, 1, 1, 1)),
		"scripted": b.scripted("s { { map $whiteimage rgbGen lightingDiffuse } }", "s", "s"),
	} {
		for v := range model.Meshes[0].Normals {
			model.Meshes[0].Normals[v] = mgl32.Vec3{0.6, 0.529, 0.6}                                       // an MD3 faces +X, and the squares +Z
			model.Meshes[1].Positions[v] = model.Meshes[1].Positions[v].Mul(1e-3).Add(mgl32.Vec3{9, 9, 9}) // out of sight
		}
		model.Meshes[1].Normals = nil
		b.wantAt(name, b.drawAt(model, litFrom(0, 0, 1), 0), 16, 16, 153, 153, 153)
	}
}

func TestTransparentPartsBlendFromBackToFront(t *testing.T) {
	b := newBench(t)
	model := squares(colored(0, 0, 1, 1), colored(0, 1, 0, 0.5), colored(1, 0, 0, 0.5))
	model.Parts[0], model.Parts[2] = model.Parts[2], model.Parts[0]
	b.want("red over green over blue", model, frontView(), 127.5, 63.75, 63.75)

	empty := frontView()
	empty.Background.Kind = scene.Transparent
	picture := b.draw(squares(colored(1, 0.4, 0, 0.5)), empty)
	b.wantAt("over nothing", picture, 16, 16, 255, 102, 0)
	if mgl32.Abs(float32(picture.NRGBAAt(16, 16).A)-127.5) > 1 {
		t.Errorf("the alpha is %d", picture.NRGBAAt(16, 16).A)
	}
	for alpha, want := range map[scene.AlphaMode]float32{scene.Opaque: 255, scene.Mask: 0, scene.Blend: 102} {
		model := squares(material(func(m *scene.Material) {
			m.Alpha, m.AlphaLimit, m.Maps[scene.DiffuseMap] = alpha, 0, flat(255, 0, 0, 102)
		}))
		if alpha == scene.Mask {
			model.Materials[0].AlphaLimit = 0.5
		}
		b.want(fmt.Sprint("alpha mode ", alpha), model, frontView(), want, 0, 0)
	}
}

func TestVertexAlphaFadesUnlessItIsIgnored(t *testing.T) {
	b, model := newBench(t), squares(colored(1, 1, 1, 0.8))
	model.Meshes[0].Colors = slices.Repeat([]mgl32.Vec4{{1, 0.5, 0, 0.25}}, 4)
	b.want("0.8 of a quarter", model, frontView(), 51, 25.5, 0)
	model.Materials[0].IgnoreVertexAlpha = true
	b.want("the material's 0.8 alone", model, frontView(), 204, 102, 0)
}

func TestFacesAndMirroredInstances(t *testing.T) {
	b := newBench(t)
	model := squares(colored(1, 1, 1, 1))
	behind := litFrom(0, 0, -1)
	behind.Camera.Yaw = 180
	b.want("a back face", model, behind, 0, 0, 0)
	model.Materials[0].DoubleSided = true
	b.want("a double-sided back face", model, behind, 255, 255, 255)

	model = squares(colored(1, 1, 1, 1))
	model.Parts = nil
	for i, scale := range []float32{0.3, -0.3, 0.3} {
		placed := mgl32.Translate3D(0.66*float32(i-1), 0, 0).Mul4(mgl32.Scale3D(scale, 1, 1))
		model.Nodes, model.Parts = append(model.Nodes, scene.NewMatrixNode("", scene.None, placed)), append(model.Parts, scene.Part{Node: i, Skin: scene.None})
	}
	picture := b.draw(model, litFrom(3, 0, 4))
	for _, x := range []int{5, 16, 27} {
		b.wantAt("an instance", picture, x, 16, 204, 204, 204)
	}
	if b.stats != (Stats{DrawCalls: 2, Triangles: 6}) {
		t.Errorf("got %+v, want a draw for the plain instances and one for the mirrored", b.stats)
	}
}

func TestPassesDrawAsDeclared(t *testing.T) {
	b := newBench(t)
	type edit = func(*scene.Pass)
	variable := func(name string, value ...float32) edit {
		return func(p *scene.Pass) { p.Variables = append(p.Variables, scene.Variable{Name: name, Value: value}) }
	}
	shader := func(s scene.Shader) edit { return func(p *scene.Pass) { p.Shader = s } }
	depth := func(test scene.DepthTest) edit { return func(p *scene.Pass) { p.DepthTest = test } }
	add := func(p *scene.Pass) { p.Source, p.Destination = scene.One, scene.One }
	for _, tc := range []struct {
		name  string
		edits []edit
		want  [3]float32
	}{
		{"blending by the map's alpha of 0.4", nil, [3]float32{40, 0, 120}},
		{"disabled", []edit{func(p *scene.Pass) { p.Enabled = false }}, [3]float32{0, 0, 200}},
		{"uAlpha and uColor", []edit{variable("uAlpha", 0.5), variable("uColor", 2, 1, 1)}, [3]float32{40, 0, 160}},
		{"uEmission", []edit{variable("uEmission", 0.5)}, [3]float32{40, 20, 120}},
		{"adding", []edit{add}, [3]float32{100, 0, 200}},
		{"subtracting", []edit{add, func(p *scene.Pass) { p.Operation = scene.Subtract }}, [3]float32{100, 0, 0}},
		{"failing the depth test", []edit{depth(scene.Greater)}, [3]float32{0, 0, 200}},
		{"the same mesh again, at equal depth", []edit{depth(scene.Equal), func(p *scene.Pass) { p.Meshes = []int{0} }}, [3]float32{40, 0, 120}},
		{"opaque.generic cuts at 0.5", []edit{shader(scene.OpaqueShader)}, [3]float32{0, 0, 200}},
		{"nonemissive writes uAlpha", []edit{shader(scene.NonEmissiveShader), variable("uAlphaLimit", 0), variable("uEmission", 1)}, [3]float32{100, 0, 0}},
		{"matte tests before uAlpha", []edit{shader(scene.MatteShader), variable("uAlphaLimit", 0.3), variable("uAlpha", 0.5)}, [3]float32{50, 0, 100}},
		{"unlit ignores the ambient light", []edit{shader(scene.UnlitShader)}, [3]float32{80, 0, 120}},
	} {
		model := squares(material(func(m *scene.Material) { m.Alpha, m.Maps[scene.DiffuseMap] = scene.Blend, flat(0, 0, 200, 255) }),
			material(func(m *scene.Material) {
				m.Maps[scene.DiffuseMap], m.Maps[scene.EmissionMap], m.Emission = flat(200, 0, 0, 102), flat(0, 100, 0, 255), mgl32.Vec3{1, 1, 1}
			}))
		model.Variants = []scene.Variant{{Materials: []int{0, 0}}, {Materials: []int{1, 1}}}
		for i := range 2 {
			model.Passes = append(model.Passes, scene.Pass{
				Meshes: []int{i}, Variant: i, Enabled: true, Source: scene.SourceAlpha, Destination: scene.OneMinusSourceAlpha, DepthWrite: true,
			})
		}
		for _, change := range tc.edits {
			change(&model.Passes[1])
		}
		view := frontView()
		view.Lighting.Ambient[0] = 0.5
		b.want(tc.name, model, view, tc.want[0], tc.want[1], tc.want[2])
	}
}

func TestAGlowOnATransparentBackgroundHasNoBlackAroundIt(t *testing.T) {
	b, view := newBench(t), frontView()
	view.Background.Kind = scene.Transparent
	// 51 and 102 are a fifth and two fifths: the same light as 128 and 255 at an alpha of 102.
	for glow, want := range map[color.NRGBA]color.NRGBA{{0, 0, 0, 255}: {}, {102, 51, 0, 255}: {255, 128, 0, 102}} {
		model := squares(material(func(m *scene.Material) { m.Maps[scene.DiffuseMap] = flat(glow.R, glow.G, glow.B, glow.A) }))
		model.Variants = []scene.Variant{{Materials: []int{0}}}
		model.Passes = []scene.Pass{{Meshes: []int{0}, Enabled: true, Source: scene.One, Destination: scene.One}}
		if got := b.draw(model, view).NRGBAAt(b.size/2, b.size/2); got != want {
			t.Errorf("adding %v gives %v, want %v", glow, got, want)
		}
	}
}

func TestThePhysicalEquation(t *testing.T) {
	b := newBench(t)
	physical := func(edit func(*scene.Material)) *scene.Model {
		return squares(material(func(m *scene.Material) {
			m.Equation, m.Linear = scene.MetalRough, true
			edit(m)
		}))
	}
	// Head on and fully rough, the highlight is F / 4. sRGB 188 is 0.503, so there is 0.503 * 0.96 + 0.01, and tone
	// mapping takes off 0.04. That leaves 0.453, which is sRGB 179.
	b.want("a dielectric", physical(func(m *scene.Material) { m.Maps[scene.DiffuseMap] = flat(188, 188, 188, 255) }), litFrom(0, 0, 1), 179, 179, 179)
	// 1 / 4 - 0.04 is sRGB 126.
	metal := physical(func(m *scene.Material) { m.Metalness = 1 })
	b.want("a metal", metal, litFrom(0, 0, 1), 126.3, 126.3, 126.3)
	b.want("its twin by specular and gloss", physical(func(m *scene.Material) {
		m.Equation, m.Specular, m.Glossiness = scene.SpecularGloss, mgl32.Vec3{1, 1, 1}, 0
	}), litFrom(0, 0, 1), 126.3, 126.3, 126.3)
	b.want("occluded ambient light", physical(func(m *scene.Material) { m.Maps[scene.LightMap] = flat(0, 255, 255, 255) }), frontView(), 0, 0, 0)
	b.want("unlit, in linear light", physical(func(m *scene.Material) { m.Equation, m.Color = scene.Unlit, mgl32.Vec4{0.5, 0.2, 1, 1} }), frontView(), 187.5, 123.6, 255)

	metal.Materials[0].Roughness = 0
	if got := b.draw(metal, frontView()).NRGBAAt(16, 16); got.R < 128 {
		t.Errorf("a mirror with no light but the studio's is %v", got)
	}
}

func TestLinesAndPointsAreDrawn(t *testing.T) {
	b := newBench(t)
	for primitive, indices := range map[scene.Primitive][]uint32{scene.Lines: {0, 1}, scene.Points: {2}} {
		model := squares(colored(0, 1, 0, 1))
		model.Meshes[0] = scene.Mesh{Primitive: primitive, Indices: indices, Positions: []mgl32.Vec3{{-1, 0, 0}, {1, 0, 0}, {0, 0, 0}}}
		b.want(fmt.Sprint("primitive ", primitive), model, litFrom(0, 0, -1), 0, 255, 0)
	}
}
