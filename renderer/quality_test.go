package renderer

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

func moved(mesh scene.Mesh, by mgl32.Mat4) scene.Mesh {
	for i := range mesh.Positions {
		mesh.Positions[i], mesh.Normals[i] = scene.TransformPoint(&by, mesh.Positions[i]), by.Mat3().Mul3x1(mesh.Normals[i]).Normalize()
	}
	return mesh
}

// awning is a wall, with a small square half a unit before its middle. Lit from +X at 45 degrees, that shadows pixel 8.
func awning(material scene.Material) *scene.Model {
	model := squares(material, material)
	model.Meshes[1] = moved(square(0, 1), mgl32.Translate3D(0, 0, 0.5).Mul4(mgl32.Scale3D(0.2, 0.2, 1)))
	return model
}

func TestALightCastsAShadow(t *testing.T) {
	b := newBench(t)
	lit := shown(math.Sqrt(0.5))
	for quality, shadowed := range []float32{lit, 0, 0} {
		view := litAt(math.Pi / 4)
		view.Quality = scene.Quality(quality)
		picture := b.draw(awning(lambertian(1)), view)
		b.wantGreyNear(fmt.Sprint("behind the square, at quality ", quality), picture, 8, 16, shadowed, 1.5)
		b.wantGreyNear("on the square", picture, 16, 16, lit, 1.5)
		b.wantGreyNear("on its other side", picture, 24, 16, lit, 1.5)
	}

	view := litAt(math.Pi / 4)
	view.Quality = scene.NormalQuality
	cutOut := awning(lambertian(1))
	cutOut.Materials[1].Alpha, cutOut.Materials[1].AlphaLimit, cutOut.Materials[1].Maps[scene.DiffuseMap] = scene.Mask, 0.5, flat(0, 0, 0, 0)
	b.wantGreyNear("what is cut out casts none", b.draw(cutOut, view), 8, 16, lit, 1.5)

	classic := float32(255 * math.Sqrt(0.5))
	picture := b.draw(awning(colored(1, 1, 1, 1)), view)
	b.wantGreyNear("a classic surface in the open", picture, 24, 16, classic, 1.5)
	b.wantGreyNear("in shadow it keeps 0.3", picture, 8, 16, 0.3*classic, 1.5)
	view.Lighting.Game = true
	b.wantGreyNear("the game has no shadows", b.draw(awning(colored(1, 1, 1, 1)), view), 8, 16, classic, 1.5)

	view.Lighting.Game = false
	view.Lighting.Lights[0].Point, view.Lighting.Lights[0].Position = true, mgl32.Vec3{3, 0, 3.5}
	b.wantGreyNear("a point light's", b.draw(awning(lambertian(1)), view), 8, 16, 0, 1.5)
}

func TestASunInTheEnvironmentCastsAShadow(t *testing.T) {
	b := newBench(t)
	sunny := panoramaOf(func(x, _, z float64) mgl32.Vec3 { return grey(60 * oneIf(x*math.Sqrt(0.5)-z*math.Sqrt(0.5) > 0.995)) })
	for quality := range scene.HighQuality + 1 {
		view := within(sunny, quality)
		view.Environment.Rotation = -90 // from (1, 0, -1) to (1, 0, 1)
		picture := b.draw(awning(lambertian(0.5)), view)
		shadowed, open := int(picture.NRGBAAt(8, 16).R), int(picture.NRGBAAt(28, 16).R)
		if open < 120 || (shadowed < open/3) != (quality > scene.DraftQuality) {
			t.Errorf("at quality %d the shadow is %d, and the open wall %d", quality, shadowed, open)
		}
	}
}

func TestTheFloorTakesACastShadow(t *testing.T) {
	b, model := newBench(t), squares(colored(1, 1, 1, 1))
	model.Meshes[0] = moved(square(0, 0), mgl32.Translate3D(0, 0.6, 0).Mul4(mgl32.HomogRotate3DX(-math.Pi/2)).Mul4(mgl32.Scale3D(0.2, 0.2, 1)))
	view := litFrom(1, 1, 0)
	view.Camera.Pitch, view.Floor, view.Show, view.Background.Color = 90, scene.Floor{Radius: 1}, scene.Shadow, grey(1)
	for quality, want := range []float32{255, 255 * 0.3, 255 * 0.3} {
		view.Quality = scene.Quality(quality)
		picture := b.draw(model, view)
		b.wantGreyNear(fmt.Sprint("away from the light, at quality ", quality), picture, 6, 16, want, 1.5)
		b.wantGreyNear("toward it", picture, 26, 16, 255, 1.5)
	}
}

func TestALevelOrthographicViewHasAGroundLine(t *testing.T) {
	b, model := newBench(t), squares(colored(1, 1, 1, 1))
	model.Meshes[0] = moved(square(0, 0), mgl32.Scale3D(0.1, 0.1, 1))
	view := frontView()
	// The view is 2 high over 33 rows, so this floor is 8 rows below the middle one.
	view.Floor = scene.Floor{Center: mgl32.Vec3{0, -8 * 2.0 / 33, 0}, Radius: 1}
	for _, yaw := range []float32{0, 90, 180} {
		for _, show := range []scene.Overlays{scene.Grid, 0} {
			view.Camera.Yaw, view.Show = yaw, show
			picture := b.draw(model, view)
			for row := 22; row <= 26; row++ {
				if lit := picture.NRGBAAt(3, row).B > 64; lit != (row == 24 && show == scene.Grid) {
					t.Errorf("from %v degrees, with the overlays %b, row %d is %v", yaw, show, row, picture.NRGBAAt(3, row))
				}
			}
		}
	}
}

// A point at a distance d from a wall of height h, which is endless the other way, has lost (1 - d / hypot(d, h)) / 2 of
// the sky. This wall is only long.
func TestACreaseIsOccluded(t *testing.T) {
	b, model := newBench(t), squares(lambertian(0.05), lambertian(0.05))
	b.size = 64
	const height, distance = 0.3, 2.5 / 32
	model.Meshes[1] = moved(square(0, 1), mgl32.Translate3D(0, 0, height/2).Mul4(mgl32.HomogRotate3DY(math.Pi/2)).Mul4(mgl32.Scale3D(height/2, 1, 1)))
	model.Materials[1].DoubleSided = true
	view := within(evenPanorama(16), scene.HighQuality)
	open := shown(0.8)
	b.wantGreyNear("accumulated", b.draw(model, view), 34, 32, shown(0.8*(1-(1-distance/math.Hypot(distance, height))/2)), 7)

	view.Camera.Yaw = 40 // for the wall to be in the depth buffer
	for quality := range scene.HighQuality {
		view.Quality = quality
		picture := b.draw(model, view)
		if darker := open - float32(picture.NRGBAAt(33, 32).R); (darker > 12) != (quality == scene.NormalQuality) || darker > 70 {
			t.Errorf("at quality %d the crease is %.0f levels darker", quality, darker)
		}
		b.wantGreyNear("far from the wall", picture, 53, 32, open, 2)
	}
}

func TestCrossingTranslucentSurfacesBlendInOrder(t *testing.T) {
	b, view := newBench(t), frontView()
	view.Quality, view.Lighting.Game = scene.NormalQuality, true
	model := squares(colored(1, 0, 0, 0.5), colored(0, 1, 0, 0.5), colored(0, 0, 1, 0.5))
	for i := range model.Meshes {
		model.Meshes[i] = moved(square(0, i), mgl32.HomogRotate3DY(0.3*float32(i-1)))
	}
	for _, samples := range []int{0, 4} {
		b.samples = samples
		picture := b.draw(model, view)
		b.wantAt("red is nearest at the right", picture, 26, 16, 127.5, 63.75, 31.9)
		b.wantAt("and blue at the left", picture, 6, 16, 31.9, 63.75, 127.5)
	}
	veil := colored(1, 1, 1, 0.2)
	want := float32(255 * (1 - math.Pow(0.8, 6)))
	b.wantGreyNear("layers past those that are peeled", b.draw(squares(veil, veil, veil, veil, veil, veil), view), 16, 16, want, 3)
}

func TestColourMapsAreFilteredInLinearLight(t *testing.T) {
	b, view := newBench(t), frontView()
	view.Shading, view.Quality = scene.UnlitShading, scene.NormalQuality
	stripes := func(width int, linear bool) *scene.Model {
		return squares(material(func(m *scene.Material) {
			m.Linear = linear
			m.Maps[scene.DiffuseMap].Image = painted(width, width, func(x, _ int) color.NRGBA {
				level := uint8(255 * (x % 2))
				return color.NRGBA{level, level, level, 255}
			})
		}))
	}
	for _, width := range []int{2, 256} {
		b.wantGreyNear(fmt.Sprint(width, " stripes"), b.draw(stripes(width, true), view), 16, 16, shown(0.5), 1.5)
		b.wantGreyNear("as the engine does for a classic material", b.draw(stripes(width, false), view), 16, 16, 127.5, 1.5)
	}
}

func TestAMapAtASlantStaysSharpAndInItsRegion(t *testing.T) {
	b, view := newBench(t), frontView()
	b.size, view.Shading = 32, scene.UnlitShading
	stripes := scene.Map{Image: painted(32, 32, func(x, _ int) color.NRGBA { return color.NRGBA{0, uint8(200 * (x % 2)), 0, 255} })}
	model := amongNeighbours(stripes, 0, 1)
	model.Meshes[0].UVs[0] = []mgl32.Vec2{{0, 8}, {1, 8}, {1, 0}, {0, 0}} // a pixel is one texel wide, and eight high
	draft := b.draw(model, view)
	view.Quality = scene.NormalQuality
	normal := b.draw(model, view)
	for i := range b.size * b.size {
		x, y := i%b.size, i/b.size
		b.wantAt("in a draft", draft, x, y, 0, 100, 0)
		b.wantAt("anisotropic", normal, x, y, 0, float32(200*(x%2)), 0)
	}
}

func TestAnEdgeBetweenRadianceAndAClassicSurfaceHidesTheBackground(t *testing.T) {
	b, view := newBench(t), within(nil, scene.NormalQuality)
	b.samples, view.Background.Color, view.Lighting.Ambient = 4, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{}
	classic, physical := material(func(m *scene.Material) { m.Emission = mgl32.Vec3{1, 0, 0} }), glowing(mgl32.Vec3{1, 0, 0})
	for _, model := range []*scene.Model{squares(classic, physical), squares(physical, classic)} {
		model.Meshes[1] = moved(model.Meshes[1], mgl32.HomogRotate3DZ(0.3).Mul4(mgl32.Scale3D(0.5, 0.5, 1)))
		picture := b.draw(model, view)
		for i := range b.size * b.size {
			b.wantAt("red on red", picture, i%b.size, i/b.size, 255, 0, 0)
		}
	}
}

func TestEdgesAreAveragedBeforeTheToneMap(t *testing.T) {
	b, model := newBench(t), squares(glowing(grey(0)), glowing(grey(1.6)))
	model.Meshes[1] = moved(model.Meshes[1], mgl32.Translate3D(1+0.5/33, 0, 0)) // over a quarter of the middle pixel
	b.wantGreyNear("accumulated", b.draw(model, within(evenPanorama(0), scene.HighQuality)), 16, 16, shown(0.4), 1.5)
	b.samples = 4
	b.wantGreyNear("multisampled", b.draw(model, within(evenPanorama(0), scene.NormalQuality)), 16, 16, shown(0.4), 1.5)
}

func TestRefiningEndsAtTheHighQualityPicture(t *testing.T) {
	b, model := newBench(t), awning(lambertian(0.7))
	b.renderer.effort = effort{frames: 16, stepTriangles: 10} // so that it pauses among the shadow maps
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	defer uploaded.Release()
	target, err := NewTarget(b.size, b.size, 4)
	b.must(err)
	defer target.Release()
	for _, side := range []Side{BothSides, LeftSide} {
		instance := Instance{Model: uploaded, Pose: anim.NewPoser(model).Pose(), Materials: anim.NewMaterialState(model), Side: side}
		frame := Frame{Instances: []Instance{instance}, View: litAt(0.6), Wipe: 0.7}
		frame.Lighting.Ambient, frame.Show = grey(0.5), scene.Wireframe
		draw := func(quality scene.Quality) *image.NRGBA {
			frame.Quality = quality
			_, err := b.renderer.Draw(target, &frame)
			b.must(err)
			return target.Read()
		}
		high, normal := draw(scene.HighQuality), draw(scene.NormalQuality)
		steps := 0
		for done := false; !done && steps < 1000; steps++ {
			done, err = b.renderer.Refine(target, &frame)
			b.must(err)
			if steps < minShownFrames-1 && differing(target.Read(), normal) > 0 {
				t.Fatalf("the picture changed at step %d", steps)
			}
		}
		if differing(target.Read(), high) > 0 || differing(high, normal) == 0 || steps == 1000 || (steps > 16) != (side == BothSides) {
			t.Errorf("side %d: after %d steps, %d pixels differ from the high picture", side, steps, differing(target.Read(), high))
		}
	}
}
