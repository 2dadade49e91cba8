// Package iqm reads and writes the Inter-Quake Model format, version 2.
//
// Node 0 is the root, and joint i of the file is node i+1.
package iqm

import (
	"bytes"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

const (
	magic   = "INTERQUAKEMODEL\x00"
	version = 2
	// maxName bounds what many records can make of one long text.
	maxName = 1024
)

// A span is a count of records and the offset of the first.
type span struct{ Count, At uint32 }

type header struct {
	Magic                                     [16]byte
	Version, Size, Flags                      uint32
	Text, Meshes                              span
	Arrays, Vertices, ArraysAt                uint32
	Triangles, TrianglesAt, AdjacencyAt       uint32
	Joints, Poses, Animations                 span
	Frames, FrameChannels, FramesAt, BoundsAt uint32
	Comment, Extensions                       span
}

// channels are a translation, a quaternion and a scale.
type channels [10]float32

func (c *channels) transform() scene.Transform {
	return scene.Transform{
		Translation: mgl32.Vec3(c[:3]), Rotation: mgl32.Quat{V: mgl32.Vec3(c[3:6]), W: c[6]}.Normalize(), Scale: mgl32.Vec3(c[7:]),
	}
}

type jointRecord struct {
	Name   uint32
	Parent int32
	Rest   channels
}

// A file is one being read. Its first error stays in the reader.
type file struct {
	*raw.Reader
	header
	job    *reading.Job
	size   int64
	names  []byte
	config config
	model  *scene.Model
}

// Matches goes by the magic.
func Matches(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

// Read is a reading.Func.
func Read(job *reading.Job, data []byte) (*scene.Model, error) {
	f := &file{Reader: raw.NewReader(data), job: job, size: int64(len(data)), model: geometry.NewRootedModel(geometry.IQMRoot)}
	f.header = raw.Struct[header](f.Reader, "the header")
	if f.Err() == nil && !Matches(data) {
		return nil, job.Fail("byte 0", `it does not begin with "INTERQUAKEMODEL", so it is not an IQM model`)
	}
	if f.Version != version {
		f.Unsupported("it is IQM version %d, and only version %d can be read", f.Version, version)
	}
	f.names = f.TakeAt("names", int(f.Text.At), int(f.Text.Count), 1)
	f.config = readConfig(job)
	poses := records[poseRecord](f, "poses", f.Poses)
	f.addJoints(poses)
	f.addMeshes()
	f.addClips(poses)
	if f.Err() != nil {
		return nil, job.Fail("", "%w", f.Err())
	}
	f.addSkins()
	return f.model, nil
}

func records[T any](f *file, things string, where span) []T {
	return raw.Structs[T](f.Reader, things, int(where.At), int(where.Count))
}

func (f *file) name(offset uint32) string {
	if offset > 0 && int(offset) >= len(f.names) {
		f.Fail("a name is said to begin at byte %d of the text, which has %d", offset, len(f.names))
		return ""
	}
	name := f.names[offset:]
	return text.Name(name[:min(len(name), maxName)])
}

// check records a refusal, and reports whether the reading may go on.
func (f *file) check(err error) bool {
	if err != nil {
		f.Fail("%w", err)
	}
	return f.Err() == nil
}

// addJoints takes the skeleton of a file of only animation from its poses. Those have no names.
func (f *file) addJoints(poses []poseRecord) {
	joints := records[jointRecord](f, "joints", f.Joints)
	if len(joints) == 0 {
		for _, pose := range poses {
			joints = append(joints, jointRecord{Parent: pose.Parent, Rest: pose.Base})
		}
	}
	if len(joints) >= geometry.MaxJoints {
		f.check(fault.Limit("it has %d joints, and one skin can have %d", len(joints), geometry.MaxJoints-1))
		return
	}
	for i, joint := range joints {
		if int(joint.Parent) >= i {
			f.Fail("joint %d has the parent %d, which does not come before it", i, joint.Parent)
			return
		}
		node := scene.NewNode("", max(0, int(joint.Parent)+1), joint.Rest.transform())
		node.Bone = true
		if f.Joints.Count > 0 {
			node.Name = f.name(joint.Name)
		}
		f.model.Nodes = append(f.model.Nodes, node)
	}
}

var otherParents = reading.Warning("clip-joints", "Export the animation from the same skeleton as the model.")

// MatchByIndex returns the model's node for each of the source's, if the source is an animation whose joints have no
// names. Otherwise it returns nil.
func MatchByIndex(model, source *scene.Model, report *reading.Report) ([]int, error) {
	if source.Format != "iqm" || len(source.Nodes) < 2 || source.Nodes[1].Name != "" {
		return nil, nil
	}
	nodes := []int{scene.None}
	for i := range model.Nodes {
		if model.Nodes[i].Bone {
			nodes = append(nodes, i)
		} else if model.Format == "iqm" && i > 0 { // an attachment begins
			break
		}
	}
	if len(nodes) != len(source.Nodes) {
		return nil, fmt.Errorf("%s: its %d joints have no names, so they go by their order, and %s has %d",
			source.Name, len(source.Nodes)-1, model.Name, len(nodes)-1)
	}
	var strays []string
	for i := 1; i < len(nodes); i++ {
		if parent := source.Nodes[i].Parent; parent > 0 && nodes[parent] != model.Nodes[nodes[i]].Parent {
			strays = append(strays, model.Nodes[nodes[i]].Name)
		}
	}
	if len(strays) > 0 {
		report.Add(otherParents, source.Name, "%d of its joints, such as %q, have other parents than in the model, and keep the model's", len(strays), strays[0])
	}
	return nodes, nil
}
