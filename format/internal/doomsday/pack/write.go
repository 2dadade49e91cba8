package pack

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/format/internal/codec/md5"
	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// A writer makes a package of one asset, whose model is MD5.
type writer struct {
	job         *writing.Job
	model       *scene.Model
	rig         *writing.Rig
	stem        string   // of the files inside
	clips       []string // the new names
	maps        map[scene.MapKind]*scene.Image
	renderSetup renderSetup
}

// Declared returns the model to write for a package's asset: all its meshes, since scripts switch its passes.
func Declared(model *scene.Model, state *scene.MaterialState) *scene.Model {
	kept := *model
	kept.Parts, kept.Spinners = nil, nil // those stay keys, so the clips must not have them too
	for i, part := range model.Parts {
		if !state.Hidden[i] {
			kept.Parts = append(kept.Parts, part)
		}
	}
	return &kept
}

// Write is a writing.Func. The package is a ZIP, so it is one file.
func Write(job *writing.Job) ([]byte, error) {
	id, version := Identify(job.Stem)
	if !strings.Contains(id, ".") || strings.HasPrefix(id, "asset.") || strings.HasPrefix(id, "feature.") {
		job.ReportLoss("the game loads it only under a name like org.example.%s%s, or inside such a package", writing.SafeName(id), Extension)
	}
	// The engine finds a mesh's clips only if its name is in lower case.
	job.Stem = cmp.Or(strings.ToLower(writing.SafeName(id[strings.LastIndexByte(id, '.')+1:])), "model")
	w := writer{job: job, model: job.Model, stem: job.Stem, maps: map[scene.MapKind]*scene.Image{}}
	held := writing.Clips | writing.Bones | writing.Tags | writing.States | writing.Materials | writing.NormalMaps | writing.SpecularMaps | writing.Emission |
		writing.Transparency | writing.AlphaTest | writing.Unlit
	if w.model.Game != nil {
		held |= writing.Passes | writing.Skins
	}
	job.ReportLossesExcept(held)
	if err := w.addModel(); err != nil {
		return nil, err
	}
	job.Add("Info.dei", []byte(w.metadata(version)+"\n"+w.asset().String()+"\n"))
	return zipped(job)
}

func (w *writer) addModel() error {
	var nodes []int
	for _, state := range w.model.States {
		for _, s := range state.Sequences {
			if s.Node != "" {
				nodes = append(nodes, w.model.FindNode(s.Node))
				w.job.ReportLoss("the game does not combine layers, so a sequence on a node looks otherwise there")
			}
		}
	}
	for _, spinner := range w.job.Source.Spinners {
		nodes = append(nodes, spinner.Node, w.model.Nodes[spinner.Node].Parent)
	}
	w.rig = md5.NewRig(w.job, nodes)
	if len(w.rig.Meshes) == 0 {
		return w.job.NoTriangles()
	}
	if err := w.job.Limit(w.trimWeights(), engineBones, "bones with weights", "weight the meshes to fewer"); err != nil {
		return err
	}
	w.clips = w.job.ClipNames(100, func(name string) string {
		name = strings.ToLower(writing.SafeName(name))
		if !scene.IsBlockName(name) || slices.ContainsFunc(stateKeys(scene.State{}), func(k info.Key) bool { return k.Name == name }) || name == "timeline" {
			return "clip_" + name
		}
		return name
	})
	for clip := min(len(w.clips), 1) - 1; clip < len(w.clips); clip++ { // the engine wants an animation, if only of one frame
		data, err := md5.WriteAnimation(w.job, w.rig, clip)
		if err != nil {
			return err
		}
		if clip == scene.None {
			w.job.Add(w.stem+"_rest.md5anim", data)
		} else {
			w.job.Add(w.stem+"_"+w.clips[clip]+".md5anim", data)
		}
	}
	// The Info file names the maps. Any that the mesh named would show where that one cannot be had.
	w.job.Add(w.stem+".md5mesh", md5.WriteMesh(w.job, w.rig, func(*writing.RigMesh) string { return "" }))
	return nil
}

// trimWeights keeps as many of each vertex's as the engine does, and returns how many joints have any.
func (w *writer) trimWeights() int {
	weighted, box := map[int]bool{}, scene.EmptyBounds()
	for _, mesh := range w.rig.Meshes {
		box.Join(scene.BoundsOf(mesh.Positions))
		for v, influences := range mesh.Influences {
			if len(influences) > engineWeights {
				influences = influences[:engineWeights]
				w.job.ReportLoss("the game has %d weights a vertex, so only the heaviest are kept", engineWeights)
			}
			var sum float32
			for _, influence := range influences {
				weighted[influence.Joint], sum = true, sum+influence.Weight
			}
			for k := range influences {
				influences[k].Weight /= sum
			}
			mesh.Influences[v] = influences
		}
	}
	const smallest = 3 // a radius; one of Doom's people is 56 units tall
	if box.Radius() < smallest && w.model.Game == nil {
		w.job.ReportLoss("the model is %.3g units tall, and a person in the game about 56; --scale makes it larger", box.Size()[2])
	}
	return len(weighted)
}

func (w *writer) metadata(version string) string {
	var source *script.Record
	if w.model.Game != nil {
		source = w.model.Game.Globals
	}
	var text strings.Builder
	for _, k := range []info.Key{key("title", w.stem), key("version", "1.0"), key("license", "unknown"), key("tags", "model"), key("author", ""), key("contact", "")} {
		if given, isText := source.Get(k.Name).(script.Text); isText {
			k.Value = string(given)
		}
		if k.Name == "version" {
			k.Value = cmp.Or(version, k.Value)
		}
		if k.Value != "" {
			fmt.Fprintf(&text, "%s: %s\n", k.Name, writing.ReplaceForbidden(k.Value, ""))
		}
	}
	for _, name := range []string{"requires", "recommends"} { // its shaders may be theirs
		if packages := (block{Record: source}).texts(name); len(packages) > 0 {
			fmt.Fprintln(&text, key(name, info.List(packages, info.Word)))
		}
	}
	return text.String()
}

// reportRestOfPackage tells of what the source has beside the one asset.
func (w *writer) reportRestOfPackage(game *scene.GameAsset) {
	var assets []string
	for _, b := range (block{Record: game.Globals}).descendants(isAsset, true) {
		if b.name != game.ID && !strings.HasPrefix(b.name, reflectionPrefix) {
			assets = append(assets, b.name)
		}
	}
	if len(assets) > 0 {
		w.job.ReportLoss("the package's other assets are left out: %s", writing.ListNames(assets))
	}
	keys := slices.DeleteFunc([]string{"notes", "alias", "extras", "defsPath", "importPath"}, func(name string) bool { return game.Globals.Member(name) == nil })
	if len(keys) > 0 {
		w.job.ReportLoss("these keys of the package, and any files that they name, are not carried over: %s", strings.Join(keys, ", "))
	}
}

func (w *writer) asset() info.Block {
	asset := info.Block{Kind: "asset", Name: cmp.Or(w.model.AssetID, thingPrefix+w.stem), Keys: []info.Key{
		key("path", info.Quoted(w.stem+".md5mesh")), key("front", "<1, 0, 0>"), key("up", "<0, 0, 1>"),
	}}
	if game := w.model.Game; game != nil {
		asset.Keys = append(asset.Keys, changed(gameKeys(game), gameKeys(&scene.GameAsset{FieldOfView: map[bool]float32{true: defaultFieldOfView}[game.Weapon]}))...)
		for _, callback := range []string{"onInit", "onStateChange", "onDamage"} {
			if game.Globals.Record(game.ID).Member(callback) != nil {
				w.job.ReportLoss("the script function %s is not carried over; copy it into the new Info.dei", callback)
			}
		}
		if len(game.Reflections) > 0 {
			w.job.ReportLoss("the reflection maps are assets of their own, and are not carried over")
		}
		w.reportRestOfPackage(game)
		w.renderSetup = w.declaredRenderSetup()
	} else {
		w.renderSetup = w.derivedRenderSetup()
	}
	asset.Blocks = []info.Block{w.materialBlock(), w.renderBlock()}
	if animation := w.animationBlock(); len(animation.Blocks) > 0 {
		asset.Blocks = append(asset.Blocks, animation)
	}
	if len(w.model.States) == 0 && len(w.clips) > 0 {
		w.job.ReportLoss("the model has no states, so the game will play none of its clips")
	}
	return asset
}

func gameKeys(game *scene.GameAsset) []info.Key {
	alignments := [...]string{scene.Unaligned: "off", scene.ToView: "view", scene.ToMovement: "movement", scene.AtRandom: "random"}
	return []info.Key{
		key("offset", info.List(game.Offset[:], info.Number)), key("autoscale", info.Flag(game.Autoscale)),
		key("alignment.yaw", alignments[game.Yaw]), key("alignment.pitch", alignments[game.Pitch]),
		key("fov", info.Number(game.FieldOfView)), key("fullbrightFromWeapon", info.Flag(game.Fullbright)),
	}
}

func (w *writer) jointName(node int) string { return w.rig.Joints[w.rig.JointOf[1+node]].Name }

func (w *writer) animationBlock() info.Block {
	states := w.model.Clone().States
	timelines := slices.Clone(w.model.Timelines)
	for _, state := range states {
		timelines = append(timelines, state.Timeline)
		for k := range state.Sequences {
			s := &state.Sequences[k]
			if clip := w.model.FindClip(s.Clip); clip != scene.None {
				s.Clip = w.clipRef(clip, state.Sequences[:k])
			}
			if node := w.model.FindNode(s.Node); s.Node != "" && node != scene.None {
				s.Node = w.jointName(node)
			}
			timelines = append(timelines, s.Timeline)
			if s.Blend != 0 || s.Speed != 1 || state.Next != "" || state.Timeline != nil || state.Name == scene.MovementState {
				w.job.ReportLoss("blend, speed, next, movement and a state's own timeline are written, but the game ignores them")
			}
			if s.Additive || state.Final || len(state.InterruptedBy)+len(state.EndedBy) > 0 {
				w.job.ReportLoss("final, interruptedBy, endedBy and additive are written, but the game ignores them")
			}
		}
	}
	for _, timeline := range timelines {
		if timeline != nil && slices.ContainsFunc(timeline.Scripts, func(s scene.TimedScript) bool { return strings.Contains(s.Source, "startSequence") }) {
			w.job.ReportLoss("scripts are copied as they are, but clips get names in lower case and numbers in the order of those, so check each call of startSequence")
		}
	}
	b := AnimationBlock(states, w.model.Timelines)
	for _, spinner := range w.job.Source.Spinners {
		b.Blocks = append(b.Blocks, w.spinnerBlock(spinner))
	}
	return b
}

// clipRef goes by the clip's number where its state has used the name, since blocks of one name would merge.
func (w *writer) clipRef(clip int, earlier []scene.Sequence) string {
	name := w.clips[clip]
	if !slices.ContainsFunc(earlier, func(s scene.Sequence) bool { return s.Clip == name }) {
		return name
	}
	before := slices.DeleteFunc(slices.Clone(w.clips), func(other string) bool { return other+"." >= name+"." }) // as their files are listed
	return "@" + strconv.Itoa(len(before))
}

// spinnerBlock takes the axis from the space of the node's parent to that of its joint's.
func (w *writer) spinnerBlock(spinner scene.Spinner) info.Block {
	pose, parent := w.job.Pose(scene.None, 0), w.model.Nodes[spinner.Node].Parent
	space := pose.NodeMatrix(spinner.Node).Mul4(w.model.Nodes[spinner.Node].Matrix.Inv())
	axis := space.Mat3().Mul3x1(spinner.Axis).Normalize().Mul(spinner.Axis.Len())
	if scene.Mirrors(&space) {
		axis = axis.Mul(-1)
	}
	if joint := w.rig.JointOf[1+parent]; joint != scene.None {
		place, _ := w.rig.ModelTransform(joint, pose)
		axis = place.Rotation.Conjugate().Rotate(axis)
	}
	for i := range axis {
		axis[i] = mgl32.Round(axis[i], 6) + 0
	}
	return info.Block{Kind: "variable", Name: spinner.Name, Keys: []info.Key{
		key("node", info.Word(w.jointName(spinner.Node))), key("axis", info.List(axis[:], info.Number)),
		key("angle", info.Number(spinner.Angle)), key("speed", info.Number(spinner.Speed)),
	}}
}

// zipped takes the job's files into one archive. They all get one date, so that the same model gives the same bytes.
func zipped(job *writing.Job) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, file := range job.Files {
		header := &zip.FileHeader{Name: file.Name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		if file.Image != nil {
			header.Method = zip.Store
		}
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(file.Data)
		}
		if err := cmp.Or(err, job.Context.Err()); err != nil {
			return nil, err
		}
	}
	job.Files = nil
	err := archive.Close()
	return data.Bytes(), err
}
