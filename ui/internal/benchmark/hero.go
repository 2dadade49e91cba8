package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

const mapSide = 4096

type encoder func(io.Writer, image.Image) error

func asJPEG(w io.Writer, pixels image.Image) error {
	return jpeg.Encode(w, pixels, &jpeg.Options{Quality: 90})
}

func asPNG(w io.Writer, pixels image.Image) error { return png.Encode(w, pixels) }

// hero returns a figure of 8 parts and 100,000 triangles. It has 2 or 8 materials, each with a colour, a normal and a
// metal-roughness map of its own. The parts that share a material have a UV island each.
func hero(materials int, encode encoder) func() *scene.Model {
	parts := []struct {
		name         string
		centre, size mgl32.Vec3
	}{
		{"head", mgl32.Vec3{0, 1.68, 0}, mgl32.Vec3{0.17, 0.19, 0.17}},
		{"chest", mgl32.Vec3{0, 1.25, 0}, mgl32.Vec3{0.32, 0.3, 0.21}},
		{"left arm", mgl32.Vec3{0.42, 1.1, 0}, mgl32.Vec3{0.12, 0.4, 0.12}},
		{"right arm", mgl32.Vec3{-0.42, 1.1, 0}, mgl32.Vec3{0.12, 0.4, 0.12}},
		{"hips", mgl32.Vec3{0, 0.9, 0}, mgl32.Vec3{0.28, 0.2, 0.2}},
		{"left leg", mgl32.Vec3{0.16, 0.44, 0}, mgl32.Vec3{0.14, 0.44, 0.15}},
		{"right leg", mgl32.Vec3{-0.16, 0.44, 0}, mgl32.Vec3{0.14, 0.44, 0.15}},
		{"shield", mgl32.Vec3{0.58, 0.95, 0.2}, mgl32.Vec3{0.27, 0.38, 0.05}},
	}
	return func() *scene.Model {
		model := &scene.Model{Name: "hero", Orientation: mgl32.Ident4(), Materials: make([]scene.Material, materials)}
		var painters sync.WaitGroup
		turns := make(chan struct{}, 2) // each takes 400 MB
		for i := range model.Materials {
			painters.Go(func() {
				turns <- struct{}{}
				model.Materials[i] = wornArmour(i, encode)
				<-turns
			})
		}
		painters.Wait()

		sharing := len(parts) / materials
		across := int(math.Sqrt(float64(sharing)))
		for i, part := range parts {
			mesh := uvSphere(50, 125, func(azimuth, polar float64) float64 {
				return 1 + 0.03*math.Sin(polar)*math.Sin(5*azimuth)*math.Sin(7*polar)
			})
			mesh.Name = part.name
			mesh.Material = i / sharing
			island := mgl32.Vec2{float32(i % sharing % across), float32(i % sharing / across)}
			for v, uv := range mesh.UVs[0] {
				const margin = 0.01
				mesh.UVs[0][v] = uv.Mul(1 - 2*margin).Add(mgl32.Vec2{margin, margin}).Add(island).Mul(1 / float32(across))
				for axis, size := range part.size {
					mesh.Positions[v][axis] = part.centre[axis] + size*mesh.Positions[v][axis]
					mesh.Normals[v][axis] /= size
				}
				mesh.Normals[v] = mesh.Normals[v].Normalize()
			}
			model.Meshes = append(model.Meshes, mesh)
			model.Nodes = append(model.Nodes, scene.NewNode(part.name, scene.None, scene.Identity()))
			model.Parts = append(model.Parts, scene.Part{Mesh: i, Node: i, Skin: scene.None})
		}
		return model
	}
}

// wornArmour is riveted plates, whose paint has worn through to the metal. Like a scan's, its maps have detail at every scale
// down to the texel, which decides what they cost to decode.
func wornArmour(number int, encode encoder) scene.Material {
	random := rand.New(rand.NewPCG(3, uint64(number)))
	wear := fractalNoise(random, 0.62)
	grain := fractalNoise(random, 0.95)
	plate := 256 + 32*number
	heights := make([]float32, mapSide*mapSide)
	for i := range heights {
		x := i % mapSide % plate
		y := i / mapSide % plate
		seam := min(float32(min(x, y, plate-x, plate-y)), 8)
		rivet := max(0, 10-mgl32.Vec2{float32(x - 28), float32(y%64 - 32)}.LenSqr()/16)
		heights[i] = seam + rivet + 30*wear[i] + 1.2*grain[i]
	}
	bare := func(i int) float32 { return mgl32.Clamp(12*(wear[i]-0.12), 0, 1) }
	paint := mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}.Mul(0.5).Add(mgl32.Vec3{0.15, 0.12, 0.1})

	material := newMaterial(fmt.Sprint("armour", number))
	material.Metalness = 1
	material.Roughness = 1
	material.Maps[scene.DiffuseMap].Image = paintMap(material.Name+"_color", encode, func(i int) mgl32.Vec3 {
		base := paint.Mul(1 - bare(i)).Add(mgl32.Vec3{0.72, 0.7, 0.66}.Mul(bare(i)))
		stain := mgl32.Vec3{0.06, 0.02, -0.04}.Mul(grain[len(grain)-1-i])
		return base.Mul(1 + 0.3*wear[i] + 0.2*grain[i]).Add(stain)
	})
	material.Maps[scene.NormalMap].Image = paintMap(material.Name+"_normal", encode, func(i int) mgl32.Vec3 {
		slope := func(step int) float32 { return heights[(i+step)%len(heights)] - heights[i] }
		return mgl32.Vec3{-slope(1), slope(mapSide), 3}.Normalize().Add(mgl32.Vec3{1, 1, 1}).Mul(0.5)
	})
	material.Maps[scene.SpecularMap].Image = paintMap(material.Name+"_metal_roughness", encode, func(i int) mgl32.Vec3 {
		return mgl32.Vec3{0.85 + 0.2*wear[i], 0.65 - 0.3*bare(i) + 0.18*grain[i], bare(i)}
	})
	return material
}

// fractalNoise sums octaves of value noise, from 8 cells across to one a texel. Each has the last one's amplitude times gain.
func fractalNoise(random *rand.Rand, gain float32) []float32 {
	sum := make([]float32, mapSide*mapSide)
	amplitude := float32(0.3)
	for cell := mapSide / 8; cell >= 1; cell /= 2 {
		eased := make([]float32, cell)
		for i := range eased {
			t := float32(i) / float32(cell)
			eased[i] = t * t * (3 - 2*t)
		}
		latticeRow := func(row []float32) {
			left := 2*random.Float32() - 1
			for x := 0; x < mapSide; x += cell {
				right := 2*random.Float32() - 1
				for i, t := range eased {
					row[x+i] = amplitude * (left + t*(right-left))
				}
				left = right
			}
		}
		above := make([]float32, mapSide)
		below := make([]float32, mapSide)
		latticeRow(below)
		for y := range mapSide {
			if y%cell == 0 {
				above, below = below, above
				latticeRow(below)
			}
			t := eased[y%cell]
			for x := range mapSide {
				sum[y*mapSide+x] += above[x] + t*(below[x]-above[x])
			}
		}
		amplitude *= gain
	}
	return sum
}

func paintMap(name string, encode encoder, texel func(i int) mgl32.Vec3) *scene.Image {
	pixels := image.NewRGBA(image.Rect(0, 0, mapSide, mapSide))
	channel := func(value float32) uint8 { return uint8(255*mgl32.Clamp(value, 0, 1) + 0.5) }
	for i := range mapSide * mapSide {
		c := texel(i)
		pixels.SetRGBA(i%mapSide, i/mapSide, color.RGBA{channel(c[0]), channel(c[1]), channel(c[2]), 255})
	}
	var file bytes.Buffer
	if err := encode(&file, pixels); err != nil {
		panic(err) // the size is valid, and a buffer takes anything
	}
	// An export copies the file, so one texel stands in for 64 MB of them.
	return &scene.Image{Name: name, Source: name, File: file.Bytes(), Pixels: image.NewNRGBA(image.Rect(0, 0, 1, 1)), Opaque: true}
}
