//go:build !noassimp

package assimp

// #include <assimp/cimport.h>
// #include <assimp/scene.h>
import "C"

import (
	"fmt"
	"path"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

// A converter copies Assimp's scene into a model.
type converter struct {
	source *C.struct_aiScene
	// properties are the settings that it was imported with.
	properties *C.struct_aiPropertyStore
	ext        string
	engine     bool
	result
	report reading.Report
	// nodes finds a node by name. Channels and weights mean the one without meshes, where two share a name.
	nodes map[string]int
	// meshNodes finds a node that has meshes by name.
	meshNodes map[string]int
}

// array views a C array, which may be null.
func array[T any](first *T, count C.uint) []T {
	if first == nil {
		return nil
	}
	return unsafe.Slice(first, count)
}

func goString(s *C.struct_aiString) string {
	return text.Name(unsafe.Slice((*byte)(unsafe.Pointer(&s.data)), min(int(s.length), len(s.data))))
}

// matrix converts from rows to columns.
func matrix(m *C.struct_aiMatrix4x4) mgl32.Mat4 { return (*mgl32.Mat4)(unsafe.Pointer(m)).Transpose() }

func vectors(first *C.struct_aiVector3D, count C.uint) []mgl32.Vec3 {
	return slices.Clone(array((*mgl32.Vec3)(unsafe.Pointer(first)), count))
}

func convert(source *C.struct_aiScene, properties *C.struct_aiPropertyStore, r request, main fetchedFile) (*result, error) {
	c := &converter{source: source, properties: properties, ext: path.Ext(r.Name), engine: r.Engine, nodes: map[string]int{}, meshNodes: map[string]int{}}
	if err := c.addNodes(); err != nil {
		return nil, err
	}
	c.addMaterials()
	if len(c.Model.Parts) == 0 && len(c.Model.Nodes) > 0 { // some importers attach a lone mesh to no node
		for mesh := range int(source.mNumMeshes) {
			c.Model.Parts = append(c.Model.Parts, scene.Part{Mesh: mesh})
		}
	}
	if len(c.Model.Nodes) == 0 {
		return nil, fault.Unsupported("it finds no mesh and no skeleton")
	}
	ownerNodes := make([]int, source.mNumMeshes) // a node that carries each mesh
	for _, part := range slices.Backward(c.Model.Parts) {
		ownerNodes[part.Mesh] = part.Node
	}
	skins := make([]int, source.mNumMeshes)
	for i, mesh := range array(source.mMeshes, source.mNumMeshes) {
		var err error
		skins[i], err = c.addMesh(mesh, ownerNodes[i])
		if err != nil {
			return nil, fmt.Errorf("mesh %d: %w", i, err)
		}
	}
	for i := range c.Model.Parts {
		c.Model.Parts[i].Skin = skins[c.Model.Parts[i].Mesh]
	}
	for _, animation := range array(source.mAnimations, source.mNumAnimations) {
		c.Model.Clips = append(c.Model.Clips, c.clip(animation))
	}
	if c.isCollada() && !c.engine {
		c.useColladaClips(unsafe.Slice((*byte)(unsafe.Pointer(main.data)), main.size))
	}
	if len(c.Model.Parts) == 0 && len(c.Model.Clips) > 0 { // motion capture, or an animation exported alone
		for i := range c.Model.Nodes {
			c.Model.Nodes[i].Bone = i > 0 || c.ext == ".bvh"
		}
	}
	if source.mNumCameras > 0 {
		c.Model.Unread = append(c.Model.Unread, "cameras")
	}
	if source.mNumLights > 0 {
		c.Model.Unread = append(c.Model.Unread, "lights")
	}
	c.Model.Diagnostics = c.report.Diagnostics
	return &c.result, nil
}

func (c *converter) addNodes() error {
	type visit struct {
		node   *C.struct_aiNode
		parent int
	}
	bare := map[string]bool{}
	for stack := []visit{{c.source.mRootNode, scene.None}}; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if v.node == nil {
			continue
		}
		index, name, local := len(c.Model.Nodes), goString(&v.node.mName), matrix(&v.node.mTransformation)
		if index == 0 && c.isCollada() {
			local = c.takeUnit(local)
		}
		c.Model.Nodes = append(c.Model.Nodes, scene.NewMatrixNode(name, v.parent, local))
		if _, taken := c.nodes[name]; !taken || !bare[name] && v.node.mNumMeshes == 0 {
			c.nodes[name], bare[name] = index, v.node.mNumMeshes == 0
		}
		for _, mesh := range array(v.node.mMeshes, v.node.mNumMeshes) {
			if mesh >= c.source.mNumMeshes {
				return fmt.Errorf("node %q uses mesh %d of %d", name, mesh, c.source.mNumMeshes)
			}
			c.Model.Parts = append(c.Model.Parts, scene.Part{Mesh: int(mesh), Node: index})
			c.meshNodes[name] = index
		}
		for _, child := range slices.Backward(array(v.node.mChildren, v.node.mNumChildren)) {
			stack = append(stack, visit{child, index})
		}
	}
	return nil
}

// addMesh returns the index of the mesh's skin, or scene.None.
func (c *converter) addMesh(source *C.struct_aiMesh, ownerNode int) (skin int, err error) {
	count := source.mNumVertices
	mesh := scene.Mesh{
		Name: goString(&source.mName), Material: min(int(source.mMaterialIndex), len(c.Model.Materials)-1),
		Positions: vectors(source.mVertices, count), Normals: vectors(source.mNormals, count),
		Colors: slices.Clone(array((*mgl32.Vec4)(unsafe.Pointer(source.mColors[0])), count)),
	}
	if err := copyFaces(&mesh, source); err != nil {
		return 0, err
	}
	for _, set := range source.mTextureCoords[:scene.MaxUVSets] {
		if set == nil {
			break
		}
		uvs := make([]mgl32.Vec2, count)
		for v, uv := range array(set, count) {
			uvs[v] = mgl32.Vec2{float32(uv.x), 1 - float32(uv.y)}
		}
		mesh.UVs = append(mesh.UVs, uvs)
	}
	if bitangents := vectors(source.mBitangents, count); len(bitangents) > 0 && len(mesh.Normals) > 0 {
		for v, tangent := range vectors(source.mTangents, count) {
			mesh.Tangents = append(mesh.Tangents, geometry.Unit(tangent).Vec4(1))
			if mesh.Normals[v].Cross(tangent).Dot(bitangents[v]) < 0 {
				mesh.Tangents[v][3] = -1
			}
		}
	}
	c.copyTargets(&mesh, source, ownerNode)
	skin, err = c.addSkin(&mesh, source, ownerNode)
	if err != nil {
		return 0, err
	}
	geometry.Weld(&mesh)
	switch {
	case mesh.Primitive != scene.Triangles || slices.ContainsFunc(mesh.Normals, func(n mgl32.Vec3) bool { return n != mgl32.Vec3{} }):
	case c.engine:
		mesh.Normals = geometry.SmoothNormals(mesh.Positions, mesh.Indices)
	default:
		geometry.AddCreasedNormals(&mesh)
	}
	c.Model.Meshes = append(c.Model.Meshes, mesh)
	return skin, nil
}

func copyFaces(mesh *scene.Mesh, source *C.struct_aiMesh) error {
	faces := array(source.mFaces, source.mNumFaces)
	if len(faces) == 0 {
		mesh.Primitive, mesh.Indices = scene.Points, geometry.Sequence(len(mesh.Positions))
		return nil
	}
	if vertexCount := faces[0].mNumIndices; vertexCount == 1 {
		mesh.Primitive = scene.Points
	} else if vertexCount == 2 {
		mesh.Primitive = scene.Lines
	}
	mesh.Indices = make([]uint32, 0, len(faces)*mesh.Primitive.Corners())
	for f, face := range faces {
		if int(face.mNumIndices) != mesh.Primitive.Corners() {
			continue
		}
		for _, index := range array(face.mIndices, face.mNumIndices) {
			if int(index) >= len(mesh.Positions) {
				return fmt.Errorf("face %d uses vertex %d of %d", f, index, len(mesh.Positions))
			}
			mesh.Indices = append(mesh.Indices, uint32(index))
		}
	}
	return nil
}

func (c *converter) copyTargets(mesh *scene.Mesh, source *C.struct_aiMesh, ownerNode int) {
	offsets := func(moved, rest []mgl32.Vec3) []mgl32.Vec3 {
		if len(moved) != len(rest) {
			return nil
		}
		for v := range moved {
			moved[v] = moved[v].Sub(rest[v])
		}
		return moved
	}
	for _, target := range array(source.mAnimMeshes, source.mNumAnimMeshes) {
		mesh.Targets = append(mesh.Targets, scene.Target{
			Name:      goString(&target.mName),
			Positions: offsets(vectors(target.mVertices, target.mNumVertices), mesh.Positions),
			Normals:   offsets(vectors(target.mNormals, target.mNumVertices), mesh.Normals),
		})
	}
	if node := &c.Model.Nodes[ownerNode]; len(mesh.Targets) > len(node.Morph) {
		node.Morph = make([]float32, len(mesh.Targets))
	}
}

func (c *converter) addSkin(mesh *scene.Mesh, source *C.struct_aiMesh, ownerNode int) (int, error) {
	if source.mNumBones == 0 {
		return scene.None, nil
	}
	if source.mNumBones > geometry.MaxJoints {
		return 0, fault.Limit("it has %d bones, and one skin can have %d", source.mNumBones, geometry.MaxJoints)
	}
	var joints []scene.Joint
	influences := make([][]geometry.Influence, len(mesh.Positions))
	for _, bone := range array(source.mBones, source.mNumBones) {
		node, found := c.nodes[goString(&bone.mName)]
		if !found {
			continue
		}
		c.Model.Nodes[node].Bone = true
		for _, w := range array(bone.mWeights, bone.mNumWeights) {
			if int(w.mVertexId) < len(influences) {
				influences[w.mVertexId] = append(influences[w.mVertexId], geometry.Influence{Joint: len(joints), Weight: float32(w.mWeight)})
			}
		}
		joints = append(joints, scene.Joint{Node: node, InverseBind: matrix(&bone.mOffsetMatrix)})
	}
	weightBuilder := geometry.NewWeightBuilder(mesh, len(joints))
	for v := range influences {
		weightBuilder.Set(v, influences[v])
	}
	weightBuilder.Report(&c.report, fmt.Sprintf("mesh %q", mesh.Name))
	if weightBuilder.UsedAnchor() {
		joints = append(joints, scene.Joint{Node: ownerNode, InverseBind: mgl32.Ident4()})
	}
	c.Model.Skins = append(c.Model.Skins, scene.Skin{Joints: joints})
	return len(c.Model.Skins) - 1, nil
}
