package md5

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

var (
	refusedClip  = reading.Error("clip-refused", "Export the animation from the same skeleton as the mesh.")
	partialClip  = reading.Warning("clip-joints", "Export the animation from the same skeleton as the mesh.")
	unlistedClip = reading.Warning("clip-name", "Name it MESH_CLIP.md5anim, in lower case, after a mesh file in lower case.")
)

// An animation is what an .md5anim says.
type animation struct {
	joints []animJoint
	rate   float64
	frames [][]float32
}

type animJoint struct {
	name   string
	parent int
	flags  uint       // which of base's numbers each frame replaces
	first  int        // where those begin in a frame
	base   [6]float32 // a position, and x, y and z of a rotation
}

func parseAnimation(s *text.Scanner) (*animation, error) {
	readHeader(s)
	a := &animation{}
	var frames, joints, width, placed int
	for s.More() {
		switch word := s.Word("a keyword"); strings.ToLower(word) {
		case "numframes":
			frames = s.Count("frames", 8)
		case "numjoints":
			joints = s.Count("joints", 8)
		case "framerate":
			a.rate = s.Number()
			if a.rate <= 0 {
				s.Fail("the frame rate is %g", a.rate)
			}
		case "numanimatedcomponents":
			if len(a.joints)+len(a.frames) > 0 {
				s.Fail("%s comes after the hierarchy or a frame", word)
			}
			width = s.Count("numbers a frame", 2)
		case "hierarchy":
			if len(a.joints) > 0 {
				s.Fail("the file has a second hierarchy")
			}
			a.readHierarchy(s, width)
			checkCount(s, "joints", joints, len(a.joints))
		case "bounds":
			for s.Expect("{"); s.Until("}"); {
				s.Skip("a bound")
			}
		case "baseframe":
			for s.Expect("{"); s.Until("}"); placed++ {
				var base [6]float32
				readVector(s, base[:3])
				readVector(s, base[3:])
				if placed < len(a.joints) {
					a.joints[placed].base = base
				}
			}
		case "frame":
			s.Integer()
			frame := make([]float32, 0, width)
			for s.Expect("{"); s.Until("}"); {
				frame = append(frame, float32(s.Number()))
			}
			checkCount(s, "numbers in a frame", width, len(frame))
			a.frames = append(a.frames, frame)
		default:
			s.Fail("%s is not a keyword of an MD5 animation", text.Quote(word))
		}
	}
	checkCount(s, "joints in the base frame", len(a.joints), placed)
	checkCount(s, "frames", frames, len(a.frames))
	if len(a.frames) == 0 || a.rate == 0 || len(a.frames[0]) != width {
		s.Fail("it has no frames or no frame rate")
	}
	return a, s.Err()
}

func (a *animation) readHierarchy(s *text.Scanner, width int) {
	moving := 0
	for s.Expect("{"); s.Until("}"); {
		joint := animJoint{name: s.Word("a joint's name")}
		joint.parent = readParent(s, len(a.joints))
		joint.flags, joint.first = uint(s.Integer())&63, s.Integer()
		if count := bits.OnesCount(joint.flags); count > 0 && (joint.first < 0 || joint.first+count > width) {
			s.Fail("joint %q takes %d numbers from number %d, and a frame has %d", joint.name, count, joint.first, width)
		}
		// Joints that all take the same numbers would multiply them.
		moving += min(1, int(joint.flags))
		if moving > width {
			s.Fail("%d joints move, and a frame has only %d numbers", moving, width)
		}
		a.joints = append(a.joints, joint)
	}
}

// transform returns a joint's local transform in one frame.
func (j *animJoint) transform(frame []float32) scene.Transform {
	v, next := j.base, j.first
	for i := range v {
		if j.flags>>i&1 != 0 {
			v[i] = frame[next]
			next++
		}
	}
	t := scene.Identity()
	t.Translation, t.Rotation = mgl32.Vec3(v[:3]), completeRotation(mgl32.Vec3(v[3:]))
	return t
}

// clip matches joints to nodes by name. It also returns the joints that the model lacks.
func (a *animation) clip(name string, model *scene.Model) (clip scene.Clip, strangers []string, err error) {
	times := make([]float32, len(a.frames))
	for f := range times {
		times[f] = float32(float64(f) / a.rate)
	}
	clip = scene.Clip{Name: name, Duration: float64(len(times)-1) / a.rate, FrameRate: a.rate}
	nodes := map[string]int{}
	for i, node := range slices.Backward(model.Nodes) {
		nodes[node.Name] = i
	}
	for i := range a.joints {
		joint := &a.joints[i]
		node, known := nodes[joint.name]
		if i+1 < len(model.Nodes) && model.Nodes[i+1].Name == joint.name {
			node = i + 1 // names need not be unique when the order agrees
		}
		if !known {
			strangers = append(strangers, joint.name)
			continue
		}
		if inClip, inModel := a.parentName(joint), parentName(model, node); inClip != inModel {
			return clip, nil, fmt.Errorf("joint %q has parent %q in the clip, but %q in the model", joint.name, inClip, inModel)
		}
		keys := len(times)
		if joint.flags == 0 {
			keys = 1
		}
		translations, rotations := make([]float32, 0, 3*keys), make([]float32, 0, 4*keys)
		for _, frame := range a.frames[:keys] {
			t := joint.transform(frame)
			translations = append(translations, t.Translation[:]...)
			rotations = append(append(rotations, t.Rotation.V[:]...), t.Rotation.W)
		}
		clip.Channels = append(clip.Channels,
			scene.Channel{Node: node, Property: scene.Translation, Times: times[:keys], Values: translations},
			scene.Channel{Node: node, Property: scene.Rotation, Times: times[:keys], Values: rotations})
	}
	if len(clip.Channels) == 0 {
		return clip, nil, fmt.Errorf("none of its %d joints has the name of one of the mesh's", len(a.joints))
	}
	return clip, strangers, nil
}

func (a *animation) parentName(joint *animJoint) string {
	if joint.parent == scene.None {
		return ""
	}
	return a.joints[joint.parent].name
}

func parentName(model *scene.Model, node int) string {
	if parent := model.Nodes[node].Parent; parent != scene.None {
		return model.Nodes[parent].Name
	}
	return ""
}

// readSkeleton opens an animation with no mesh, as bones that move.
func readSkeleton(job *reading.Job, data []byte) (*scene.Model, error) {
	a, err := parseAnimation(job.Scanner(data))
	if err != nil {
		return nil, job.Fail("", "%w", err)
	}
	model := &scene.Model{Orientation: geometry.QuakeAxes(), Nodes: []scene.Node{scene.NewNode("", scene.None, scene.Identity())}}
	for i := range a.joints {
		node := scene.NewNode(a.joints[i].name, a.joints[i].parent+1, a.joints[i].transform(a.frames[0]))
		node.Bone = true
		model.Nodes = append(model.Nodes, node)
	}
	clip, _, err := a.clip(job.File.Stem(), model)
	if err != nil {
		return nil, job.Fail("", "%w", err)
	}
	model.Clips = []scene.Clip{clip}
	return model, nil
}

// addClips adds the animations beside the mesh. One that does not fit is refused alone.
func addClips(job *reading.Job, model *scene.Model) {
	files := clipFiles(job)
	for i, file := range files {
		if job.Context.Err() != nil {
			return
		}
		job.Progress("Reading animations", 0.1+0.4*float64(i)/float64(len(files)))
		if err := addClip(job.For(file.path), model, file.name); err != nil {
			job.Add(refusedClip, file.path.String(), "the animation is left out: %v", err)
		}
	}
}

func addClip(job *reading.Job, model *scene.Model, name string) error {
	data, err := job.File.Read()
	if err != nil {
		return err
	}
	s := text.NewScanner(data)
	s.Advance = func(float64) error { return job.Context.Err() }
	a, err := parseAnimation(s)
	if err != nil {
		return err
	}
	clip, strangers, err := a.clip(name, model)
	if err != nil {
		return err
	}
	if len(strangers) > 0 {
		job.Add(partialClip, job.At(""), "the mesh lacks %d of the animation's joints, such as %q", len(strangers), strangers[0])
	}
	model.Clips = append(model.Clips, clip)
	return nil
}

type clipFile struct {
	name string
	path vfs.Path
}

// clipFiles lists the animations that belong to the job's mesh, in alphabetical order.
func clipFiles(job *reading.Job) []clipFile {
	folder, stem := job.File.Dir(), strings.ToLower(job.File.Stem())
	entries, _ := folder.List() // the mesh was read, and a folder that cannot be listed offers no more
	var animations []vfs.Path
	var meshes []string
	for _, entry := range entries {
		switch file := folder.Child(entry.Name); {
		case entry.Folder || strings.HasPrefix(entry.Name, "._"):
		case file.Ext() == ".md5anim":
			animations = append(animations, file)
		case file.Ext() == ".md5mesh":
			meshes = append(meshes, strings.ToLower(file.Stem()))
		}
	}
	slices.SortStableFunc(animations, func(a, b vfs.Path) int { return strings.Compare(strings.ToLower(a.Base()), strings.ToLower(b.Base())) })
	if job.Engine {
		return engineClipFiles(job, animations)
	}
	var files []clipFile
	for _, file := range animations {
		// An animation named for a mesh belongs to the mesh with the longest such name.
		name, owner := file.Stem(), ""
		for _, mesh := range append(meshes, stem) {
			if strings.HasPrefix(strings.ToLower(name)+"_", mesh+"_") && len(mesh) > len(owner) {
				owner = mesh
			}
		}
		if prefix := utf8.RuneCountInString(stem) + 1; owner == stem && utf8.RuneCountInString(name) > prefix {
			name = string([]rune(name)[prefix:])
		}
		if slices.ContainsFunc(files, func(f clipFile) bool { return f.name == name }) {
			name = file.Base()
		}
		if owner == "" || owner == stem {
			files = append(files, clipFile{name, file})
		}
	}
	return files
}

// engineClipFiles finds only MESH_NAME.md5anim or, failing those, MESH.md5anim as a clip with no name.
func engineClipFiles(job *reading.Job, animations []vfs.Path) []clipFile {
	var named, plain []clipFile
	for _, file := range animations {
		// The engine lowers the case of the listed names, but not of the mesh's.
		lowered := strings.ToLower(file.Stem())
		if name, found := strings.CutPrefix(lowered, job.File.Stem()+"_"); found {
			named = append(named, clipFile{name, file})
		} else if strings.EqualFold(lowered, job.File.Stem()) {
			plain = []clipFile{{path: file}}
		}
	}
	if len(named) > 0 {
		return named
	}
	if len(plain) == 0 && len(animations) > 0 {
		job.Add(unlistedClip, animations[0].String(), "the game does not take this file as an animation of %s", job.File.Base())
	}
	return plain
}
