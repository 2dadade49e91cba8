package writing

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

// A Rig is a model as one skeleton whose joints only rotate and translate, with every mesh weighted to it. A rigid part has
// one weight. Whatever scale the nodes had is in the vertices.
type Rig struct {
	Joints []RigJoint // parents come first
	Meshes []RigMesh
	// JointOf gives, by 1 + node, the joint that the node moves with, or scene.None.
	JointOf []int
	// Scaled is for a writer to gather the names of the joints that ModelTransform has found scaled.
	Scaled map[string]bool

	job   *Job
	nodes []scene.Node // as they are bound
}

// A RigJoint is one bone of a rig.
type RigJoint struct {
	Name   string
	Parent int
	Node   int             // scene.None for the root that the rig has added
	Bind   scene.Transform // in the model's space
	// Box holds the vertices that it influences, in its own space.
	Box scene.Bounds

	inverseBindLinear mgl32.Mat3 // undoes the node's rotation and scale in the bind pose
}

// A RigMesh is a part in the bind pose.
type RigMesh struct {
	scene.Mesh
	Part       scene.Part
	Influences [][]geometry.Influence // by vertex, the heaviest first
}

// NewRig makes joints of the bones and tags, and of the nodes that keep says to. If it is to be animated, it is bound
// in a pose that lets the clips move it exactly, which may not be the rest pose.
func (j *Job) NewRig(animated bool, keep func(node int) bool) *Rig {
	bound := *j.Model
	if animated {
		bound.Nodes = unshrunkNodes(j.Model)
	}
	r := &Rig{job: j, Scaled: map[string]bool{}, nodes: bound.Nodes}
	rest := j.animator.Poses(&bound)(scene.None, 0)
	pose := &scene.Pose{Matrices: slices.Clone(rest.Matrices), SkinStart: rest.SkinStart, Morphs: rest.Morphs}
	if animated && !r.isBindPose(pose) {
		r.moveToBindPose(pose)
		j.ReportLoss("the model's rest pose is not the one that it was bound in, so with no clip it shows the bind pose")
	}
	r.addJoints(pose, keep)
	for _, part := range j.Triangles() {
		r.addMesh(pose, part)
	}
	return r
}

// unshrunkNodes gives those that are shrunk away at rest, such as a muzzle flash, the largest size that a clip gives them.
// Their vertices would else be bound to one point.
func unshrunkNodes(model *scene.Model) []scene.Node {
	const shrunk = 1e-3 // of the volume
	volume := func(scale mgl32.Vec3) float32 { return mgl32.Abs(scale[0] * scale[1] * scale[2]) }
	nodes := slices.Clone(model.Nodes)
	for _, clip := range model.Clips {
		for _, c := range clip.Channels {
			for key := 0; c.Property == scene.Scale && key < len(c.Times); key++ {
				stride := len(c.Values) / len(c.Times) // a cubic key has its value in the middle
				node, scale := &nodes[c.Node], mgl32.Vec3(c.Values[key*stride+(stride-3)/2:])
				if volume(model.Nodes[c.Node].Rest.Scale) < shrunk*volume(scale) && volume(scale) > volume(node.Rest.Scale) {
					node.Rest.Scale = scale
					node.Matrix = node.Rest.Matrix()
				}
			}
		}
	}
	return nodes
}

// eachWeight visits every influence of a skin's joint on a vertex.
func eachWeight(mesh *scene.Mesh, vertex int, visit func(joint int, weight float32)) {
	for _, set := range mesh.Weights {
		for k, weight := range set.Weights[vertex] {
			if weight > 0 {
				visit(int(set.Joints[vertex][k]), weight)
			}
		}
	}
}

// isBindPose reports whether all the joints of each vertex agree on where it is, so that the pose can serve as the bind pose.
func (r *Rig) isBindPose(pose *scene.Pose) bool {
	const tolerance = 0.001 // of the model's radius
	var disagreement float32
	box := scene.EmptyBounds()
	for _, part := range r.job.Triangles() {
		mesh, posed := &r.job.Model.Meshes[part.Mesh], r.job.PosedMesh(pose, part).Positions
		box.Join(scene.BoundsOf(posed))
		if part.Skin == scene.None {
			continue
		}
		for v, point := range mesh.Positions {
			var first *mgl32.Vec3
			eachWeight(mesh, v, func(joint int, weight float32) {
				moved := scene.TransformPoint(&pose.Matrices[pose.SkinStart[part.Skin]+joint], point)
				first = cmp.Or(first, &moved)
				disagreement = max(disagreement, moved.Sub(*first).Len()*min(weight, 1-weight))
			})
		}
	}
	return disagreement <= tolerance*box.Radius() || box.Empty()
}

// moveToBindPose places each skin's joints as its inverse bind matrices say, around its topmost joint. The other nodes
// follow their parents.
func (r *Rig) moveToBindPose(pose *scene.Pose) {
	model, rest := r.job.Model, slices.Clone(pose.Matrices)
	placed := make([]bool, 1+len(model.Nodes))
	for _, skin := range model.Skins {
		joints := slices.DeleteFunc(slices.Clone(skin.Joints), func(j scene.Joint) bool { return j.Node == scene.None || j.InverseBind.Det() == 0 })
		if len(joints) == 0 {
			continue
		}
		anchor := slices.MinFunc(joints, func(a, b scene.Joint) int { return a.Node - b.Node })
		if shared := slices.IndexFunc(joints, func(j scene.Joint) bool { return placed[1+j.Node] }); shared >= 0 {
			anchor = joints[shared]
		}
		space := pose.NodeMatrix(anchor.Node).Mul4(anchor.InverseBind)
		for _, joint := range joints {
			if !placed[1+joint.Node] {
				placed[1+joint.Node], *pose.NodeMatrix(joint.Node) = true, space.Mul4(inverse(joint.InverseBind))
			}
		}
	}
	for i, node := range r.nodes {
		if !placed[1+i] && *pose.NodeMatrix(node.Parent) != rest[1+node.Parent] {
			*pose.NodeMatrix(i) = pose.NodeMatrix(node.Parent).Mul4(node.Matrix)
		}
	}
	for s, skin := range model.Skins {
		for k, joint := range skin.Joints {
			pose.Matrices[pose.SkinStart[s]+k] = pose.NodeMatrix(joint.Node).Mul4(joint.InverseBind)
		}
	}
}

// inverse is for an affine matrix. Unlike mathgl's, it does not take a small determinant for none.
func inverse(m mgl32.Mat4) mgl32.Mat4 {
	x, y, z := m.Mat3().Cols()
	rows, volume := mgl32.Mat3FromRows(y.Cross(z), z.Cross(x), x.Cross(y)), x.Dot(y.Cross(z))
	if linear := rows.Mul(1 / volume); geometry.Finite(linear[:]) {
		inverted := linear.Mat4()
		inverted.SetCol(3, linear.Mul3x1(m.Col(3).Vec3()).Mul(-1).Vec4(1))
		return inverted
	}
	return mgl32.Ident4()
}

// RotationOf returns the rotation that is left of a matrix without its scale, shear and mirror.
func RotationOf(m mgl32.Mat3) mgl32.Quat {
	z := geometry.Unit(m.Col(2))
	x := geometry.Unit(geometry.Unit(m.Col(1)).Cross(z))
	if x == (mgl32.Vec3{}) {
		return mgl32.QuatIdent()
	}
	return mgl32.Mat4ToQuat(mgl32.Mat3FromCols(x, z.Cross(x), z).Mat4()).Normalize()
}

func (r *Rig) addJoints(pose *scene.Pose, keep func(node int) bool) {
	model, origin := r.job.Model, r.job.Origin()
	wanted := make([]bool, len(model.Nodes))
	for i, node := range model.Nodes {
		wanted[i] = node.Bone || node.Tag || keep(i)
	}
	var names Names
	r.JointOf = slices.Repeat([]int{scene.None}, 1+len(model.Nodes))
	for i, node := range model.Nodes {
		r.JointOf[1+i] = r.JointOf[1+node.Parent]
		if !wanted[i] {
			continue
		}
		matrix := pose.NodeMatrix(i)
		joint := RigJoint{
			Name: names.Unique(cmp.Or(ReplaceForbidden(node.Name, `"`), "joint"+strconv.Itoa(i))), Parent: r.JointOf[1+i], Node: i,
			Bind: scene.Identity(), Box: scene.EmptyBounds(), inverseBindLinear: inverse(*matrix).Mat3(),
		}
		joint.Bind.Translation = matrix.Col(3).Vec3().Add(origin)
		joint.Bind.Rotation = RotationOf(matrix.Mat3())
		r.JointOf[1+i] = len(r.Joints)
		r.Joints = append(r.Joints, joint)
	}
}

// AddRoot puts one joint above all, unless one is there already and every vertex has a joint.
func (r *Rig) AddRoot() {
	var names Names
	roots := 0
	for _, joint := range r.Joints {
		names.Unique(joint.Name)
		if joint.Parent == scene.None {
			roots++
		}
	}
	loose := func(influences []geometry.Influence) bool {
		return slices.ContainsFunc(influences, func(i geometry.Influence) bool { return i.Joint == scene.None })
	}
	if roots == 1 && !slices.ContainsFunc(r.Meshes, func(m RigMesh) bool { return slices.ContainsFunc(m.Influences, loose) }) {
		return
	}
	for i := range r.Joints {
		r.Joints[i].Parent++
	}
	for i := range r.JointOf {
		r.JointOf[i]++
	}
	root := RigJoint{Name: names.Unique("origin"), Parent: scene.None, Node: scene.None, Bind: scene.Identity(), Box: scene.EmptyBounds()}
	for _, mesh := range r.Meshes {
		for v, influences := range mesh.Influences {
			for k := range influences {
				influences[k].Joint++
				if influences[k].Joint == 0 {
					root.Box.Add(mesh.Positions[v])
				}
			}
		}
	}
	r.Joints = slices.Insert(r.Joints, 0, root)
}

func (r *Rig) addMesh(pose *scene.Pose, part scene.Part) {
	model, origin := r.job.Model, r.job.Origin()
	mesh := RigMesh{Mesh: r.job.PosedMesh(pose, part), Part: part}
	for v := range mesh.Positions {
		mesh.Positions[v] = mesh.Positions[v].Add(origin)
		influences := []geometry.Influence{{Joint: r.JointOf[1+part.Node], Weight: 1}}
		if part.Skin != scene.None {
			influences = Influences(&model.Meshes[part.Mesh], v, func(joint int) int { return r.JointOf[1+model.Skins[part.Skin].Joints[joint].Node] })
		}
		for _, influence := range influences {
			if influence.Joint != scene.None {
				joint := &r.Joints[influence.Joint]
				joint.Box.Add(joint.ToJointSpace(mesh.Positions[v]))
			}
		}
		mesh.Influences = append(mesh.Influences, influences)
	}
	r.Meshes = append(r.Meshes, mesh)
}

// Influences returns a vertex's weights, the heaviest first, under new numbers for the joints. Each comes once.
func Influences(mesh *scene.Mesh, vertex int, renumber func(joint int) int) (influences []geometry.Influence) {
	eachWeight(mesh, vertex, func(joint int, weight float32) {
		joint = renumber(joint)
		if same := slices.IndexFunc(influences, func(i geometry.Influence) bool { return i.Joint == joint }); same >= 0 {
			influences[same].Weight += weight
		} else {
			influences = append(influences, geometry.Influence{Joint: joint, Weight: weight})
		}
	})
	if len(influences) == 0 {
		return []geometry.Influence{{Joint: renumber(0), Weight: 1}}
	}
	slices.SortStableFunc(influences, func(a, b geometry.Influence) int { return cmp.Compare(b.Weight, a.Weight) })
	return influences
}

// ToJointSpace takes a point of the bind pose to the joint's space.
func (j *RigJoint) ToJointSpace(point mgl32.Vec3) mgl32.Vec3 {
	return j.Bind.Rotation.Conjugate().Rotate(point.Sub(j.Bind.Translation))
}

// ModelTransform returns a joint's transform in the model's space, and whether the pose also scales its vertices, which a rig
// cannot do.
func (r *Rig) ModelTransform(joint int, pose *scene.Pose) (transform scene.Transform, scaled bool) {
	const tolerance = 0.01
	j := &r.Joints[joint]
	transform = j.Bind
	if j.Node == scene.None {
		return transform, false
	}
	matrix := pose.NodeMatrix(j.Node)
	change := matrix.Mat3().Mul3(j.inverseBindLinear)
	rotation := RotationOf(change)
	transform.Translation = matrix.Col(3).Vec3().Add(geometry.Narrow(r.job.Model.Origin))
	transform.Rotation = rotation.Mul(j.Bind.Rotation).Normalize()
	left := change.Sub(rotation.Mat4().Mat3())
	return transform, !j.Box.Empty() && slices.ContainsFunc(left[:], func(n float32) bool { return mgl32.Abs(n) > tolerance })
}
