package md5

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/writing"
	"plinth/scene"
)

const (
	header = "MD5Version 10\ncommandline \"\"\n\n"
	// maxKeys bounds the memory that a very long clip would take: frames times joints.
	maxKeys = 20_000_000
)

// Write is a writing.Func. The clips go beside the mesh, as NAME_CLIP.md5anim.
func Write(job *writing.Job) ([]byte, error) {
	job.ReportLossesExcept(writing.Clips | writing.Bones | writing.Tags | writing.Materials | writing.NormalMaps | writing.SpecularMaps | writing.Emission | writing.Transparency)
	rig := NewRig(job, nil)
	if len(rig.Meshes) == 0 && job.Model.BoneCount() == 0 {
		return nil, job.NoTriangles()
	}
	for clip, name := range job.ClipNames(128, func(name string) string { return writing.ReplaceForbidden(name, `<>:"/\|?*`) }) {
		data, err := WriteAnimation(job, rig, clip)
		if err != nil {
			return nil, err
		}
		job.Add(job.Stem+"_"+name+".md5anim", data)
	}
	shaders := map[[scene.LightMap]*scene.Image]string{}
	return WriteMesh(job, rig, func(mesh *writing.RigMesh) string {
		images := Maps(job, &job.Model.Materials[mesh.Material])
		if _, written := shaders[images]; !written {
			shaders[images] = addShader(job, images)
		}
		return shaders[images]
	}), nil
}

// NewRig has a joint for each node that a clip moves, and for those that are listed.
func NewRig(job *writing.Job, nodes []int) *writing.Rig {
	moved := make([]bool, len(job.Model.Nodes))
	for _, clip := range job.Model.Clips {
		for _, channel := range clip.Channels {
			moved[channel.Node] = moved[channel.Node] || channel.Property <= scene.Scale
		}
	}
	for _, spinner := range job.Model.Spinners {
		moved[spinner.Node] = true
	}
	rig := job.NewRig(len(job.Model.Clips) > 0, func(node int) bool { return moved[node] || slices.Contains(nodes, node) })
	rig.AddRoot()
	if slices.ContainsFunc(rig.Meshes, hasHardEdges) {
		job.ReportLoss("MD5 has no normals, so hard edges become smooth")
	}
	return rig
}

func hasHardEdges(mesh writing.RigMesh) bool {
	const crease = 0.9 // a cosine
	points, distinct := writing.Deduplicate(mesh.Positions)
	first := make([]mgl32.Vec3, len(distinct))
	for v, normal := range mesh.Normals {
		first[points[v]] = cmp.Or(first[points[v]], normal)
		if first[points[v]].Dot(normal) < crease {
			return true
		}
	}
	return len(mesh.Normals) == 0
}

// Maps returns a material as images alone, by scene.MapKind.
func Maps(job *writing.Job, material *scene.Material) (images [scene.LightMap]*scene.Image) {
	m := job.ClassicMaterial(material)
	images[scene.DiffuseMap], images[scene.NormalMap] = job.Diffuse(&m), m.Maps[scene.NormalMap].Image
	if specular := m.Maps[scene.SpecularMap].Image; specular != nil {
		images[scene.SpecularMap] = job.Tinted(specular, m.Specular)
	}
	images[scene.EmissionMap] = job.Tinted(m.Maps[scene.EmissionMap].Image, m.Emission)
	return images
}

// addShader names a lone diffuse map outright, and several maps by their stem.
func addShader(job *writing.Job, images [scene.LightMap]*scene.Image) string {
	diffuse := cmp.Or(images[scene.DiffuseMap], job.WhiteImage())
	switch images {
	case [scene.LightMap]*scene.Image{}:
		return ""
	case [scene.LightMap]*scene.Image{diffuse}:
		return job.ImageFile(diffuse)
	}
	stem := job.NewImageStem(diffuse.Name)
	images[scene.DiffuseMap] = diffuse
	images[scene.NormalMap] = job.GreenDown(images[scene.NormalMap]) // as Doom 3 reads a _local map
	for kind, suffix := range []string{"_d", "_local", "_s", "_e"} {
		if img := images[kind]; img != nil && writing.IsPlaceholder(img) {
			job.ReportMissingImage(img)
		} else if img != nil {
			job.AddImage(stem+suffix, img)
		}
	}
	return stem
}

func appendVector(text []byte, numbers ...float32) []byte {
	return append(writing.AppendNumbers(append(text, " ("...), numbers...), " )"...)
}

// storedRotation leaves out w, once it is not positive.
func storedRotation(q mgl32.Quat) mgl32.Vec3 {
	if q.W > 0 {
		return q.V.Mul(-1)
	}
	return q.V
}

// WriteMesh returns an .md5mesh. It comes after the animations, to tell what they have lost.
func WriteMesh(job *writing.Job, rig *writing.Rig, shaderOf func(*writing.RigMesh) string) []byte {
	if len(rig.Scaled) > 0 {
		job.ReportLoss("the joints of MD5 cannot scale, so these keep their size in the clips: %s", writing.ListNames(slices.Sorted(maps.Keys(rig.Scaled))))
	}
	text := fmt.Appendf([]byte(header), "numJoints %d\nnumMeshes %d\n\njoints {\n", len(rig.Joints), len(rig.Meshes))
	for _, joint := range rig.Joints {
		rotation := storedRotation(joint.Bind.Rotation)
		text = fmt.Appendf(text, "\t\"%s\" %d", joint.Name, joint.Parent)
		text = append(appendVector(appendVector(text, joint.Bind.Translation[:]...), rotation[:]...), '\n')
	}
	text = append(text, "}\n"...)
	for i := range rig.Meshes {
		mesh := &rig.Meshes[i]
		text = fmt.Appendf(text, "\nmesh {\n\t// meshes: %s\n\tshader \"%s\"\n\n\tnumverts %d\n",
			writing.SafeName(mesh.Name), writing.ReplaceForbidden(shaderOf(mesh), `"`), len(mesh.Positions))
		weights := 0
		for v, uv := range job.UVs(&mesh.Mesh) {
			text = fmt.Appendf(appendVector(fmt.Appendf(text, "\tvert %d", v), uv[:]...), " %d %d\n", weights, len(mesh.Influences[v]))
			weights += len(mesh.Influences[v])
		}
		text = fmt.Appendf(text, "\n\tnumtris %d\n", mesh.TriangleCount())
		for t := range mesh.TriangleCount() { // the format's fronts are clockwise
			text = fmt.Appendf(text, "\ttri %d %d %d %d\n", t, mesh.Indices[3*t], mesh.Indices[3*t+2], mesh.Indices[3*t+1])
		}
		text, weights = fmt.Appendf(text, "\n\tnumweights %d\n", weights), 0
		for v, influences := range mesh.Influences {
			for _, influence := range influences {
				offset := rig.Joints[influence.Joint].ToJointSpace(mesh.Positions[v])
				text = writing.AppendNumbers(fmt.Appendf(text, "\tweight %d %d", weights, influence.Joint), influence.Weight)
				text = append(appendVector(text, offset[:]...), '\n')
				weights++
			}
		}
		text = append(text, "}\n"...)
	}
	return text
}

// WriteAnimation returns an .md5anim of a clip. For scene.None it has one frame, of the bind pose.
func WriteAnimation(job *writing.Job, rig *writing.Rig, clip int) ([]byte, error) {
	rate, count := 24.0, 1
	if clip != scene.None {
		rate = max(1, math.Round(job.FrameRateOf(&job.Model.Clips[clip])))
		count = writing.FrameCount(&job.Model.Clips[clip], rate)
	}
	if count*len(rig.Joints) > maxKeys {
		return nil, fault.Limit("the clip %q would take %d frames of %d joints, which is over the limit of %d keys; lower --fps",
			job.Model.ClipName(clip), count, len(rig.Joints), maxKeys)
	}
	frames, boxes := make([][][6]float32, count), make([]scene.Bounds, count)
	for f := range frames {
		if err := job.Context.Err(); err != nil {
			return nil, err
		}
		frames[f], boxes[f] = sampleFrame(job, rig, clip, float64(f)/rate)
	}
	flags, hierarchy, width := make([]uint, len(rig.Joints)), []byte{}, 0
	for j, joint := range rig.Joints {
		first := width
		for i, base := range frames[0][j] {
			noise := float32(1e-6) // of sampling in float32
			if i < 3 {
				noise *= boxes[0].Radius()
			}
			if slices.ContainsFunc(frames, func(frame [][6]float32) bool { return mgl32.Abs(frame[j][i]-base) > noise }) {
				flags[j], width = flags[j]|1<<i, width+1
			}
		}
		if flags[j] == 0 {
			first = 0
		}
		hierarchy = fmt.Appendf(hierarchy, "\t\"%s\" %d %d %d\n", joint.Name, joint.Parent, flags[j], first)
	}
	text := fmt.Appendf([]byte(header), "numFrames %d\nnumJoints %d\nframeRate %g\nnumAnimatedComponents %d\n\nhierarchy {\n%s}\n\nbounds {\n",
		count, len(rig.Joints), rate, width, hierarchy)
	for _, box := range boxes {
		text = append(appendVector(appendVector(text, box.Min[:]...), box.Max[:]...), '\n')
	}
	text = append(text, "}\n\nbaseframe {\n"...)
	for _, base := range frames[0] {
		text = append(appendVector(appendVector(text, base[:3]...), base[3:]...), '\n')
	}
	text = append(text, "}\n"...)
	for f, frame := range frames {
		text = appendFrame(text, f, frame, flags)
	}
	return text, nil
}

func appendFrame(text []byte, number int, frame [][6]float32, flags []uint) []byte {
	text = fmt.Appendf(text, "\nframe %d {\n", number)
	for j := range frame {
		for i, value := range frame[j] {
			if flags[j]>>i&1 != 0 {
				text = writing.AppendNumbers(text, value)
			}
		}
		if flags[j] != 0 {
			text = append(text, '\n')
		}
	}
	return append(text, "}\n"...)
}

// sampleFrame returns each joint's place in its parent, and a box around the model.
func sampleFrame(job *writing.Job, rig *writing.Rig, clip int, seconds float64) ([][6]float32, scene.Bounds) {
	pose, box := job.Pose(clip, seconds), scene.EmptyBounds()
	transforms, frame := make([]scene.Transform, len(rig.Joints)), make([][6]float32, len(rig.Joints))
	for j := range rig.Joints {
		joint := &rig.Joints[j]
		var scaled bool
		transforms[j], scaled = rig.ModelTransform(j, pose)
		if clip == scene.None {
			transforms[j] = joint.Bind
		} else if scaled {
			rig.Scaled[joint.Name] = true
		}
		box.Add(transforms[j].Translation)
		box.Join(joint.Box.Transformed(new(transforms[j].Matrix())))
		translation, rotation := transforms[j].Translation, transforms[j].Rotation
		if joint.Parent != scene.None {
			parent := transforms[joint.Parent]
			back := parent.Rotation.Conjugate()
			translation, rotation = back.Rotate(translation.Sub(parent.Translation)), back.Mul(rotation).Normalize()
		}
		stored := storedRotation(rotation)
		frame[j] = [6]float32{translation[0], translation[1], translation[2], stored[0], stored[1], stored[2]}
	}
	return frame, box
}
