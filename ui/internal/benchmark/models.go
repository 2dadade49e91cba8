package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

// uvSphere returns a closed surface of 2 * rows * columns triangles, whose radius varies by direction.
func uvSphere(rows, columns int, radius func(azimuth, polar float64) float64) scene.Mesh {
	point := func(row, column float64) mgl32.Vec3 {
		// The poles are left a little open, so that no triangle is without area.
		azimuth := 2 * math.Pi * column / float64(columns)
		polar := math.Pi * (row + 0.01) / (float64(rows) + 0.02)
		r := radius(azimuth, polar)
		return mgl32.Vec3{float32(r * math.Sin(polar) * math.Sin(azimuth)), float32(r * math.Cos(polar)), float32(r * math.Sin(polar) * math.Cos(azimuth))}
	}
	mesh := scene.Mesh{UVs: make([][]mgl32.Vec2, 1)}
	for row := range rows + 1 {
		for column := range columns + 1 {
			r := float64(row)
			c := float64(column)
			here := point(r, c)
			normal := point(r+0.5, c).Sub(point(r-0.005, c)).Normalize().Cross(point(r, c+0.5).Sub(point(r, c-0.5)).Normalize())
			mesh.Positions = append(mesh.Positions, here)
			mesh.Normals = append(mesh.Normals, normal.Normalize())
			mesh.UVs[0] = append(mesh.UVs[0], mgl32.Vec2{float32(column) / float32(columns), float32(row) / float32(rows)})
			at := uint32(row*(columns+1) + column)
			below := uint32((row+1)*(columns+1) + column)
			if row < rows && column < columns {
				mesh.Indices = append(mesh.Indices, at, below, at+1, at+1, below, below+1)
			}
		}
	}
	return mesh
}

func newMaterial(name string) scene.Material {
	material := scene.NewMaterial(name)
	material.Equation = scene.MetalRough
	material.Linear = true
	material.Roughness = 0.6
	return material
}

// millionTriangles is one bumpy ball with no texture.
func millionTriangles() *scene.Model {
	mesh := uvSphere(500, 1000, func(azimuth, polar float64) float64 {
		return 1 + 0.04*math.Sin(polar)*math.Sin(12*azimuth)*math.Sin(12*polar)
	})
	mesh.Name = "ball"
	mesh.UVs = nil
	material := newMaterial("clay")
	material.Color = mgl32.Vec4{0.6, 0.45, 0.35, 1}
	return &scene.Model{
		Name: "ball", Orientation: mgl32.Ident4(), Meshes: []scene.Mesh{mesh}, Materials: []scene.Material{material},
		Nodes: []scene.Node{scene.NewNode("ball", scene.None, scene.Identity())}, Parts: []scene.Part{{Skin: scene.None}},
	}
}

// manyParts is a block of 16 by 8 by 8 small balls, each with a mesh, a material and a texture of its own.
func manyParts() *scene.Model {
	model := &scene.Model{Name: "parts", Orientation: mgl32.Ident4()}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 1024 {
		name := fmt.Sprint("part", i)
		transform := scene.Identity()
		size := 0.35 + 0.1*random.Float64()
		transform.Translation = mgl32.Vec3{float32(i % 16), float32(i / 16 % 8), float32(i / 128)}
		mesh := uvSphere(4, 8, func(_, _ float64) float64 { return size })
		mesh.Name = name
		mesh.Material = i
		pixels := image.NewNRGBA(image.Rect(0, 0, 64, 64))
		shade := func() uint8 { return uint8(40 + random.IntN(200)) }
		colors := [2]color.NRGBA{{shade(), shade(), shade(), 255}, {shade(), shade(), shade(), 255}}
		for p := range 64 * 64 {
			texel := colors[(p%64/8+p/64/8)%2]
			texel.G += uint8(random.IntN(12))
			pixels.SetNRGBA(p%64, p/64, texel)
		}
		material := newMaterial(name)
		material.Maps[scene.DiffuseMap].Image = &scene.Image{Name: name + ".png", Source: name, Pixels: pixels, Opaque: true}
		model.Meshes = append(model.Meshes, mesh)
		model.Materials = append(model.Materials, material)
		model.Nodes = append(model.Nodes, scene.NewNode(name, scene.None, transform))
		model.Parts = append(model.Parts, scene.Part{Mesh: i, Node: i, Skin: scene.None})
	}
	return model
}

// generate writes a model, unless its file is there.
func generate(name string, build func() *scene.Model) error {
	if _, err := os.Stat(name); err == nil {
		return nil
	}
	model := build()
	_, err := format.Save(context.Background(), name, model, format.SaveOptions{Animator: anim.Sampler{}, Looks: anim.NewMaterialState(model), Force: true})
	return err
}

// cameraOf returns the camera that plinth bench begins with, for a peer to have the same pixels to fill.
func cameraOf(file string) (string, error) {
	a := app.New(app.Config{})
	defer a.Close()
	err := cmp.Or(a.Do(app.InWorld(world.Resize{Aspect: 1280.0 / 720}), app.Open{Paths: []string{file}}), a.Wait(context.Background()))
	if err == nil && len(a.World.Active().Model.Clips) > 0 {
		err = a.Do(app.InWorld(world.PlayClip{Clip: "@0"}, world.FitView{}))
	}
	if err != nil {
		return "", err
	}
	camera := a.World.View.Camera
	view, err := json.Marshal(struct {
		Eye, Target mgl32.Vec3
		Angle       float32
		Seconds     float64
	}{camera.Eye(), camera.Target, camera.FieldOfView, a.World.End()})
	return string(view), err
}
