package classic

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"plinth/format/internal/codec/quake"
	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/fault"
	"plinth/format/internal/reading"
	"plinth/format/internal/texture"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

var (
	missingModel = reading.Error("model-missing", "Put the file in the pack's Models folder, or correct its name.")
	unknownFrame = reading.Warning("frame-unknown", "Use the name of one of the file's frames.")
	notShown     = reading.Problem{Severity: scene.Note, Code: "effect-unshown", Remedy: "Look at it in the game."}
)

// A modelFile is an MD2 or a DMD.
type modelFile struct {
	path   vfs.Path
	mesh   scene.Mesh
	skins  []string
	frames map[string]int // by their names in lower case
}

// A partKey is all that two submodels must share to be drawn by one part.
type partKey struct {
	slot  int
	file  *modelFile
	skin  string
	alpha float32
	flags ded.Flags
}

// A part draws a submodel. Its mesh has a target for each of the frames that are used.
type part struct {
	partKey
	node   int
	frames []int
}

// target returns the part's morph target for a frame of its file.
func (p *part) target(frame int) int {
	if !slices.Contains(p.frames, frame) {
		p.frames = append(p.frames, frame)
	}
	return slices.Index(p.frames, frame)
}

// A shownFrame is what one submodel draws. With no part it draws nothing.
type shownFrame struct {
	part  *part
	frame int
}

// modelFolders lists where a File may be relative to.
func (l *loader) modelFolders() (folders []vfs.Path) {
	const maxAncestors = 4 // Defs/jDoom/Auto/Pack
	folder, inside := l.Source.Dir().Named(), true
	for level := 0; inside && level <= maxAncestors; level++ {
		for _, name := range slices.Concat(l.modelPaths, []string{"Models", "Data/jDoom/Models", "Data/jHeretic/Models", "Data/jHexen/Models"}) {
			if found, has := folder.FindFolder(name); has {
				folders = append(folders, found)
			}
		}
		folder, inside = folder.Parent()
	}
	return append(folders, l.Source.Dir())
}

func (l *loader) readFile(name string, folders []vfs.Path, origin scene.Origin) (*modelFile, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	for _, spelling := range []string{name, strings.TrimSuffix(name, path.Ext(name)) + ".dmd", path.Base(name)} {
		for _, folder := range folders {
			found, has := folder.Find(spelling)
			if !has {
				continue
			}
			job, file := l.job.For(found), &modelFile{path: found, frames: map[string]int{}}
			data, err := job.Read()
			if err == nil {
				file.mesh, file.skins, err = quake.ReadFrames(job, data)
			}
			for i, target := range slices.Backward(file.mesh.Targets) {
				file.frames[strings.ToLower(target.Name)] = i
			}
			return file, err
		}
	}
	return nil, fault.Missing("%s: the model file %q is in no Models folder near it", origin, name)
}

// file returns nil for one that cannot be had.
func (l *loader) file(name string, folders []vfs.Path, origin scene.Origin) *modelFile {
	key := strings.ToLower(name)
	if _, tried := l.files[key]; !tried && name != "" {
		file, err := l.readFile(name, folders, origin)
		if err != nil {
			file, l.failure = nil, cmp.Or(l.failure, err)
			l.job.Add(missingModel, origin.String(), "a submodel is left out: %v", err)
		}
		l.files[key] = file
	}
	return l.files[key]
}

func (l *loader) addParts() error {
	const maxParts = 1024
	folders, byKey := l.modelFolders(), map[partKey]*part{}
	for _, s := range l.states {
		for _, model := range s.models {
			l.shown[model] = make([]shownFrame, len(model.Submodels))
			for slot := range model.Submodels {
				sub := &model.Submodels[slot]
				file := l.file(sub.File, folders, model.Origin)
				if file == nil {
					continue
				}
				key := newPartKey(slot, file, sub, sub.Flags^model.Flags)
				if byKey[key] == nil {
					byKey[key] = &part{partKey: key, node: bodyNode + 1 + len(l.parts)}
					l.parts = append(l.parts, byKey[key])
				}
				l.shown[model][slot] = shownFrame{byKey[key], l.frameOf(file, sub.Frame, model.Origin)}
				if (sub.Flags^model.Flags)&(ded.Spin|ded.WorldTime) != 0 || sub.Shine > 0 || sub.SkinRange > 1 {
					l.job.Add(notShown, model.Origin.File, "spin, worldtime, shiny skins and ranges of skins are not shown")
				}
			}
			if err := l.job.Limits.CheckExpansion(int64(len(l.parts)), maxParts, "different submodels"); err != nil {
				return l.job.Fail("", "%w", err)
			}
		}
	}
	return l.addMeshes(folders)
}

func (l *loader) frameOf(file *modelFile, name string, origin scene.Origin) int {
	frame, known := file.frames[strings.ToLower(name)]
	if !known && name != "" {
		l.job.Add(unknownFrame, origin.String(), "%s has no frame %q, so its first one shows", file.path.Base(), name)
	}
	return frame
}

func newPartKey(slot int, file *modelFile, sub *ded.Submodel, flags ded.Flags) partKey {
	key := partKey{slot, file, sub.SkinFile, 1 - sub.Transparency, flags & (ded.Fullbright | ded.TwoSided | ded.BrightShadow | ded.BrightShadow2)}
	if key.skin == "" && len(file.skins) > 0 {
		key.skin = file.skins[min(max(sub.Skin, 0), len(file.skins)-1)]
	}
	switch {
	case flags&ded.BrightShadow != 0:
		key.alpha *= 0.8
	case flags&ded.BrightShadow2 != 0:
	case flags&ded.Shadow2 != 0:
		key.alpha *= 0.2
	case flags&ded.Shadow1 != 0:
		key.alpha *= 0.62
	}
	return key
}

// addMeshes comes when all Models are known, since a part also needs the frames that it blends toward.
func (l *loader) addMeshes(folders []vfs.Path) error {
	for _, s := range l.states {
		for i, model := range s.models {
			for slot, shown := range l.shown[model] {
				if shown.part != nil {
					shown.part.target(shown.frame)
					shown.part.target(l.nextFrame(model, l.next(s, i), slot))
				}
			}
		}
	}
	for i, p := range l.parts {
		mesh := p.file.mesh
		if err := l.spend(3 * len(mesh.Positions) * len(p.frames)); err != nil {
			return err
		}
		mesh.Material, mesh.Targets = i, nil
		for _, frame := range p.frames {
			mesh.Targets = append(mesh.Targets, p.file.mesh.Targets[frame])
		}
		l.model.Nodes = append(l.model.Nodes, scene.NewNode(mesh.Name, bodyNode, scene.Identity()))
		l.model.Parts = append(l.model.Parts, scene.Part{Mesh: i, Node: p.node, Skin: scene.None})
		l.model.Meshes = append(l.model.Meshes, mesh)
		l.model.Materials = append(l.model.Materials, l.material(p, folders))
	}
	return nil
}

// skinOf seeks a skin beside the model, then by its path among the models, and last an image named like the model.
func (l *loader) skinOf(p *part, folders []vfs.Path) reading.TextureRef {
	name, beside := strings.ReplaceAll(p.skin, `\`, "/"), []vfs.Path{p.file.path.Dir()}
	namesake := p.file.path.Stem() + ".png"
	for _, ref := range []reading.TextureRef{{Name: path.Base(name), Folders: beside}, {Name: name, Folders: folders}, {Name: namesake, Folders: beside}} {
		for _, folder := range ref.Folders {
			if found, has := texture.FindImage(folder, ref.Name); has {
				return reading.TextureRef{Name: found.Base(), Folders: []vfs.Path{found.Dir()}}
			}
		}
	}
	return reading.TextureRef{Name: cmp.Or(name, namesake), Folders: beside}
}

func (l *loader) material(p *part, folders []vfs.Path) scene.Material {
	skin := l.skinOf(p, folders)
	material := scene.NewMaterial(skin.Name)
	material.Maps[scene.DiffuseMap].Image = l.job.For(p.file.path).Texture(skin)
	material.Color[3] = p.alpha
	material.Alpha = scene.Blend
	material.DoubleSided = p.flags&ded.TwoSided != 0
	if p.flags&ded.Fullbright != 0 {
		material.Equation = scene.Unlit
	}
	if p.flags&(ded.BrightShadow|ded.BrightShadow2) != 0 {
		material.Script = &scene.ShaderScript{Name: skin.Name, Sort: scene.BlendedSort, Stages: []scene.Stage{{
			Text: []string{"additive"}, Frames: []scene.Map{material.Maps[scene.DiffuseMap]}, Source: scene.SourceAlpha, Destination: scene.One,
			Color: material.Color, Lit: material.Equation != scene.Unlit,
		}}}
		if material.DoubleSided {
			material.Script.Cull = scene.CullNoFaces
		}
	}
	return material
}
