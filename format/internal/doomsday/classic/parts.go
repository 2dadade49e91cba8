package classic

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/codec/quake"
	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/fault"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

var (
	missingModel = reading.Error("model-missing", "Put the file in the pack's Models folder, or correct its name.")
	unknownFrame = reading.Warning("frame-unknown", "Use the name of one of the file's frames.")
)

// A modelFile is an MD2 or a DMD.
type modelFile struct {
	path   vfs.Path
	mesh   scene.Mesh
	skins  []string
	frames map[string]int             // by their names in lower case
	images map[[2]string]*scene.Image // by a skin's name and its stand-in's
}

// A partKey is all that two submodels must share to be drawn by one part.
type partKey struct {
	slot  int
	file  *modelFile
	spins bool
	appearance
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
			job, file := l.job.For(found), &modelFile{path: found, frames: map[string]int{}, images: map[[2]string]*scene.Image{}}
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
				key := partKey{slot, file, spins(model), appearanceOf(model, sub)}
				if byKey[key] == nil {
					byKey[key] = &part{partKey: key}
					l.parts = append(l.parts, byKey[key])
				}
				l.shown[model][slot] = shownFrame{byKey[key], l.frameOf(file, sub.Frame, model.Origin)}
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

// spins goes by the first submodel, as the engine does.
func spins(m *ded.Model) bool { return (m.Flags^m.Submodels[0].Flags)&ded.Spin != 0 }

// body returns the node that takes a Model's scale and offset. Models that spin have their own. The root above it stays
// still, since the engine's rules cancel that one.
func (l *loader) body(spinning bool) int {
	const degreesASecond = -70 // clockwise from above
	if node, has := l.bodies[spinning]; has {
		return node
	}
	node, name := len(l.model.Nodes), l.Name
	if spinning {
		name += " spinning"
		l.model.Spinners = []scene.Spinner{{Name: "spin", Node: node, Axis: mgl32.Vec3{0, 0, 1}, Speed: degreesASecond}}
	}
	l.model.Nodes = append(l.model.Nodes, scene.NewNode(name, 0, scene.Identity()))
	l.bodies[spinning] = node
	return node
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
		body := l.body(p.spins)
		p.node = len(l.model.Nodes)
		l.model.Nodes = append(l.model.Nodes, scene.NewNode(mesh.Name, body, scene.Identity()))
		l.model.Parts = append(l.model.Parts, scene.Part{Mesh: i, Node: p.node, Skin: scene.None})
		l.model.Meshes = append(l.model.Meshes, mesh)
		l.model.Materials = append(l.model.Materials, l.material(p, folders))
	}
	return nil
}
