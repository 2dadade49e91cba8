// Package studio reads Half-Life's studio models: MDL version 10, with its side files of textures and sequences.
//
// Node 0 is the root, and bone i of the file is node i+1. Meshes, clips and their names are in Assimp's order, which
// stored packages and sidecars count on: a mesh for each of every submodel, and a clip for each blend of a sequence.
package studio

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

const (
	magic, sequenceMagic = "IDST", "IDSQ"
	version              = 10
	maxBones             = 256 // a vertex names its bone by a byte
)

// A span is a count of records and the offset of the first.
type span struct{ Count, At int32 }

type header struct {
	Magic                                                     [4]byte
	Version                                                   int32
	_                                                         [132]byte
	Bones, Controllers, Hitboxes, Sequences, Groups, Textures span
	_                                                         int32
	SkinColumns, SkinRows, SkinsAt                            int32
	BodyParts, Attachments                                    span
	_                                                         [24]byte
}

// channels are a translation and three Euler angles.
type channels [6]float32

func (c *channels) transform() scene.Transform {
	t := scene.Identity()
	t.Translation = mgl32.Vec3(c[:3])
	t.Rotation = mgl32.AnglesToQuat(c[5], c[4], c[3], mgl32.ZYX)
	return t
}

type boneRecord struct {
	Name           [32]byte
	Parent, Flags  int32
	Controllers    [6]int32
	Default, Scale channels
}

type controllerRecord struct {
	Bone, Type  int32
	Start, End  float32
	Rest, Input int32
}

type attachmentRecord struct {
	Name       [32]byte
	Type, Bone int32
	Point      mgl32.Vec3
	_          [3]mgl32.Vec3
}

type hitboxRecord struct {
	Bone, Group int32
	Min, Max    mgl32.Vec3
}

// A file is the model's own or a side file. Its first error stays in the reader.
type file struct {
	*raw.Reader
	header
	job  *reading.Job
	data []byte
}

func newFile(job *reading.Job, data []byte) *file {
	f := &file{Reader: raw.NewReader(data), job: job, data: data}
	f.header = raw.Struct[header](f.Reader, "the header")
	if string(f.Magic[:]) != magic {
		f.Fail("it does not begin with %q, so it is not a Half-Life model", magic)
	}
	if f.Version != version {
		f.Unsupported("it is a studio model of version %d, and only Half-Life's version %d can be read", f.Version, version)
	}
	return f
}

func records[T any](f *file, things string, where span) []T {
	return raw.Structs[T](f.Reader, things, int(where.At), int(where.Count))
}

// check records a refusal, and reports whether the reading may go on.
func (f *file) check(err error) bool {
	if err != nil {
		f.Fail("%w", err)
	}
	return f.Err() == nil
}

// A reader turns one file into a model.
type reader struct {
	*file
	model *scene.Model
	bones []boneRecord
}

// Matches goes by the magic.
func Matches(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix(data, []byte(sequenceMagic))
}

// Read is a reading.Func.
func Read(job *reading.Job, data []byte) (*scene.Model, error) {
	if bytes.HasPrefix(data, []byte(sequenceMagic)) {
		return nil, job.Unsupported("", "it holds only sequences of a Half-Life model; open the file of that name without the number")
	}
	r := &reader{file: newFile(job, data), model: geometry.NewRootedModel(geometry.StudioRoot)}
	if r.Err() == nil && r.Bones.Count == 0 && r.BodyParts.Count == 0 && r.Textures.Count > 0 {
		return nil, job.Unsupported("", "it holds only the textures of a Half-Life model; open the file of that name without the T")
	}
	for _, step := range []func(){r.addBones, r.addBodyParts, r.addAttachments, r.addHitboxes, r.addControllers, r.addSequences} {
		step()
		if r.Err() != nil {
			return nil, job.Fail("", "%w", r.Err())
		}
	}
	return r.model, nil
}

var sideSuffix = regexp.MustCompile(`(?i)(t|\d\d)\.mdl$`)

// Owner returns the model whose textures or sequences a file holds, if it is such a side file.
func Owner(side vfs.Path) (vfs.Path, bool) {
	suffix := sideSuffix.FindString(side.Base())
	if suffix == "" {
		return vfs.Path{}, false
	}
	owner, found := side.Dir().Find(strings.TrimSuffix(side.Base(), suffix) + ".mdl")
	if !found {
		return owner, false
	}
	const bonesAt = 140
	head, _ := side.Head(bonesAt + 4)
	boneless := len(head) == bonesAt+4 && raw.Int32(head[bonesAt:], 0) == 0
	return owner, bytes.HasPrefix(head, []byte(sequenceMagic)) || Matches(head) && boneless
}

// readSide returns the file that has a suffix after the model's stem.
func (r *reader) readSide(suffix string) (*reading.Job, []byte, error) {
	name := r.job.File.Stem() + suffix + ".mdl"
	side, found := r.job.File.Dir().Find(name)
	if !found {
		return nil, nil, fmt.Errorf("%s was not found", name)
	}
	data, err := side.Read()
	return r.job.For(side), data, err
}

// uniqueNames numbers the names that repeat, from the second on, and gives the blank ones a default.
func uniqueNames[T any](records []T, blank string, nameOf func(*T) []byte) []string {
	names := make([]string, len(records))
	given, used, next := map[string]bool{}, map[string]bool{}, map[string]int{}
	for i := range records {
		names[i] = text.Name(nameOf(&records[i]))
		given[names[i]] = true
	}
	for _, blanks := range []bool{false, true} {
		for i, name := range names {
			if (name == "") != blanks {
				continue
			}
			base := cmp.Or(name, blank)
			names[i] = base
			for used[names[i]] || names[i] != name && given[names[i]] {
				names[i] = fmt.Sprint(base, "_", next[base])
				next[base]++
			}
			used[names[i]] = true
		}
	}
	return names
}

func (r *reader) addNode(node scene.Node) int {
	r.model.Nodes = append(r.model.Nodes, node)
	return len(r.model.Nodes) - 1
}

// nodeOf returns a bone's node. For a bone that is not there, it records an error and returns the root.
func (r *reader) nodeOf(bone int32, user string, index int) int {
	if bone < 0 || int(bone) >= len(r.bones) {
		r.Fail("%s %d uses bone %d of %d", user, index, bone, len(r.bones))
		return 0
	}
	return 1 + int(bone)
}

func (r *reader) addBones() {
	if r.Bones.Count > maxBones {
		r.Fail("it claims %d bones, and the format can use %d", r.Bones.Count, maxBones)
	}
	r.bones = records[boneRecord](r.file, "bones", r.Bones)
	for i, name := range uniqueNames(r.bones, "Bone", func(b *boneRecord) []byte { return b.Name[:] }) {
		bone := &r.bones[i]
		if int(bone.Parent) >= i {
			r.Fail("bone %d has the parent %d, which does not come before it", i, bone.Parent)
			return
		}
		node := scene.NewNode(name, max(0, int(bone.Parent)+1), bone.Default.transform())
		node.Bone = true
		r.addNode(node)
	}
}

func (r *reader) addAttachments() {
	for i, record := range records[attachmentRecord](r.file, "attachments", r.Attachments) {
		rest := scene.Identity()
		rest.Translation = record.Point
		node := scene.NewNode(cmp.Or(text.Name(record.Name[:]), fmt.Sprint("attachment ", i)), r.nodeOf(record.Bone, "attachment", i), rest)
		node.Tag = true
		r.addNode(node)
	}
}

func (r *reader) addHitboxes() {
	for i, record := range records[hitboxRecord](r.file, "hitboxes", r.Hitboxes) {
		if !geometry.Finite(record.Min[:]) || !geometry.Finite(record.Max[:]) {
			r.Fail("the size of hitbox %d is not a finite number", i)
		}
		box := scene.BoundsOf([]mgl32.Vec3{record.Min, record.Max})
		r.model.Hitboxes = append(r.model.Hitboxes, scene.Hitbox{Node: r.nodeOf(record.Bone, "hitbox", i), Group: int(record.Group), Box: box})
	}
}

// addControllers makes one for each of the game's inputs, which may drive several channels.
func (r *reader) addControllers() {
	const wraps, mouth = 0x8000, 4
	all := records[controllerRecord](r.file, "controllers", r.Controllers)
	byInput := map[int32]int{}
	for bone := range r.bones {
		for channel, number := range r.bones[bone].Controllers {
			if number < 0 || int(number) >= len(all) {
				continue
			}
			record := all[number]
			if record.Type&wraps != 0 {
				record.End = record.Start + 360
			}
			if !geometry.Finite([]float32{record.End - record.Start}) {
				r.Fail("the range of controller %d is not a finite number", number)
			}
			if _, known := byInput[record.Input]; !known {
				controller := scene.Controller{Name: fmt.Sprint("Controller ", record.Input), Min: record.Start, Max: record.End}
				if record.Input == mouth {
					controller.Name = "Mouth"
				}
				if record.Start != record.End {
					controller.Rest = mgl32.Clamp(record.Start/(record.Start-record.End), 0, 1) // nearest to 0
				}
				byInput[record.Input] = len(r.model.Controllers)
				r.model.Controllers = append(r.model.Controllers, controller)
			}
			controller := &r.model.Controllers[byInput[record.Input]]
			controller.Targets = append(controller.Targets, scene.ControllerTarget{
				Node: 1 + bone, Axis: channel % 3, Angle: channel >= 3, Start: record.Start, End: record.End,
			})
		}
	}
	slices.SortFunc(r.model.Controllers, func(a, b scene.Controller) int { return strings.Compare(a.Name, b.Name) })
}
