// Package gltf reads glTF 2, as JSON or as GLB.
package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/limit"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

const (
	glbMagic  = "glTF"
	glbHeader = 20 // with the first chunk's
	// maxScenes is how many are offered as assets.
	maxScenes = 1000
)

var topLevelKey = regexp.MustCompile(`^\s*\{[\s\S]*"(asset|accessors|bufferViews|extensionsUsed)"\s*:`)

// Matches takes the file, and its beginning as decoded text.
func Matches(data, decoded []byte) bool {
	return bytes.HasPrefix(data, []byte(glbMagic)) || topLevelKey.Match(decoded)
}

// Reader returns a reading.Func. It hands glTF 1 to the other reader.
func Reader(other Fallback) reading.Func {
	return func(job *reading.Job, data []byte) (*scene.Model, error) {
		model, err := read(job, data, other)
		if err != nil {
			return nil, err
		}
		model.MetresPerUnit = 1
		return model, nil
	}
}

// A Fallback reads a file as the format that an extension stands for.
type Fallback func(job *reading.Job, data []byte, ext string) (*scene.Model, error)

func read(job *reading.Job, data []byte, other Fallback) (*scene.Model, error) {
	in := parse(job, data)
	if errors.Is(in.err, errVersionOne) {
		ext := ".gltf"
		if bytes.HasPrefix(data, []byte(glbMagic)) {
			ext = ".glb"
		}
		return other(job, data, ext)
	}
	in.checkExtensions()
	if in.err != nil {
		return nil, in.err
	}
	model := &scene.Model{Orientation: mgl32.Ident4()}
	if in.Extensions.VRM0 != nil { // it faces -Z
		model.Orientation = mgl32.Scale3D(-1, 1, -1)
	}
	model.States = takeStates(in)
	in.listUnread()
	build(in, model)
	model.Metadata, model.Unread = in.metadata(), in.unread
	return model, in.err
}

// build takes all the nodes, since a skin may use any, and the meshes, lights and cameras of one scene.
func build(in *input, model *scene.Model) {
	if len(in.Nodes) == 0 { // a library of meshes
		for i := range in.Meshes {
			in.Nodes = append(in.Nodes, nodeJSON{Mesh: &i})
		}
		in.Scenes = nil
	}
	accessors := newAccessorReader(in)
	nodes := readNodes(in, model)
	skins := readSkins(accessors, model, nodes)
	materials := readMaterials(accessors.views, model)
	meshes, fixtures := newMeshReader(accessors, model), newFixtureReader(in, model)
	parts := partReader{in, model, accessors, meshes, skins}
	shown := nodes.shown()
	for node, source := range nodes.order {
		if node%64 == 0 {
			in.err = cmp.Or(in.err, in.job.Advance(float64(node)/float64(len(nodes.order))))
		}
		if in.err == nil && shown[node] {
			parts.add(source, node)
			fixtures.addLight(source, node)
			fixtures.addCamera(source, node)
		}
	}
	clips := clipReader{in, model, accessors, nodes, newPointerResolver(materials, fixtures)}
	for i := range in.Animations {
		clips.add(i)
	}
	meshes.addVariants()
	materials.dropUnusedDefault()
	skins.separateHidden()
	if in.err == nil {
		nodes.finish()
	}
}

// A SceneName tells a file's scenes apart.
type SceneName struct {
	Index int
	Name  string
}

var scenesKey = regexp.MustCompile(`^"scenes"\s*:\s*`)

// OtherScenes lists a file's scenes but for its default one. It decodes nothing else, and leaves any fault for Read
// to report.
func OtherScenes(file vfs.Path) (others []SceneName) {
	source, _ := file.Head(glbHeader)
	if len(source) == glbHeader && bytes.HasPrefix(source, []byte(glbMagic)) {
		source, _ = file.Head(glbHeader + max(0, raw.Int32(source, 3)))
		source = source[min(len(source), glbHeader):]
	} else if file.Ext() == ".gltf" {
		source, _ = file.Read()
	}
	rest := source[max(0, bytes.Index(source, []byte(`"scenes"`))):]
	var scenes []sceneJSON
	if d := decodeJSON(rest[len(scenesKey.Find(rest)):], limit.Default(), &scenes); d.damage != nil || len(scenes) < 2 {
		return nil
	}
	var top struct{ Scene int }
	decodeJSON(text.Decode(source), limit.Default(), &top)
	for i, s := range scenes[:min(len(scenes), maxScenes)] {
		if i != top.Scene {
			others = append(others, SceneName{i, cmp.Or(s.Name, fmt.Sprint("scene ", i))})
		}
	}
	return others
}
