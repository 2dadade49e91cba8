package renderer

import (
	"runtime"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/cluster"
	"plinth/scene"
)

// maxPageSide is the texture size that every OpenGL 4.1 device has.
const maxPageSide = 16384

// firstIndex leaves the start of the index buffer unused. An offset into it is passed as a pointer, and Go aborts when it
// finds one below 4096 on a stack.
const firstIndex = 1024

// Prepared is a model with the work done that needs no context.
type Prepared struct {
	layout
	tiles     [][]atlas.Tile
	reordered map[int][]uint32 // by mesh: the indices of one that is in clusters
}

// A layout says where each mesh and image lies in a model's buffers.
type layout struct {
	source    *scene.Model
	meshes    []meshLayout
	vertices  int
	indices   int
	targets   int // texels
	features  features
	uvSets    [scene.MaxUVSets]bool // which ones a map uses
	tangents  bool
	triangles int  // of all parts
	clustered bool // any mesh is

	atlas    atlas.Layout
	places   map[*scene.Image]atlas.Place
	defaults [scene.LightMap]*scene.Image // only for custom shaders
}

type meshLayout struct {
	firstVertex, firstIndex, firstTarget int
	parts                                []int
	extent                               extent
	clusters                             []cluster.Cluster // of a large, rigid mesh
	// bare marks lines and points with no normals, which cannot be lit.
	bare bool
}

// Prepare packs the atlas, makes the mip levels and lays out the buffers.
func Prepare(model *scene.Model) *Prepared {
	p := &Prepared{layout: layout{source: model, indices: firstIndex, meshes: make([]meshLayout, len(model.Meshes))}}
	var work sync.WaitGroup
	p.packImages(&work)
	stride := leanTexels(model)
	for i := range model.Meshes {
		p.targets += stride * len(model.Meshes[i].Positions)
	}
	p.features = leans.when(stride > 0)
	for i := range model.Meshes {
		p.addMesh(&model.Meshes[i], &p.meshes[i])
	}
	for i, part := range model.Parts {
		p.meshes[part.Mesh].parts = append(p.meshes[part.Mesh].parts, i)
		p.triangles += model.Meshes[part.Mesh].TriangleCount()
	}
	p.splitLargeMeshes()
	work.Wait()
	return p
}

// leastClustered is how many triangles make it worth looking at a mesh piece by piece in every frame.
const leastClustered = 8192

// splitLargeMeshes leaves out those that bend, and those in which the order of the triangles shows.
func (p *Prepared) splitLargeMeshes() {
	p.reordered = map[int][]uint32{}
	for i := range p.meshes {
		mesh, placed := &p.source.Meshes[i], &p.meshes[i]
		ordered := len(p.source.Passes) > 0
		for variant := scene.None; variant < len(p.source.Variants); variant++ {
			ordered = ordered || p.source.MaterialOf(i, variant).Alpha == scene.Blend
		}
		if mesh.TriangleCount() >= leastClustered && len(mesh.Weights)+len(mesh.Targets) == 0 && !ordered {
			p.reordered[i], placed.clusters = cluster.Split(mesh, placed.extent.whole)
			p.clustered = true
		}
	}
}

func (p *Prepared) addMesh(mesh *scene.Mesh, placed *meshLayout) {
	*placed = meshLayout{firstVertex: p.vertices, firstIndex: p.indices, firstTarget: p.targets, extent: newExtent(mesh)}
	p.vertices += len(mesh.Positions)
	p.indices += len(mesh.Indices)
	p.targets += 2 * len(mesh.Positions) * len(mesh.Targets)

	flat := len(mesh.Normals) == 0 || slices.Contains(mesh.Normals, mgl32.Vec3{})
	placed.bare = flat && mesh.Primitive != scene.Triangles
	p.features |= faceNormals.when(flat && !placed.bare) | morph.when(len(mesh.Targets) > 0) |
		skin.when(len(mesh.Weights) > 0) | eightWeights.when(len(mesh.Weights) > 1) |
		vertexColor.when(slices.ContainsFunc(mesh.Colors, func(c mgl32.Vec4) bool { return c != mgl32.Vec4{1, 1, 1, 1} }))
}

func (f features) when(condition bool) features {
	if condition {
		return f
	}
	return 0
}

// packImages starts the making of the tiles, on all cores.
func (p *Prepared) packImages(work *sync.WaitGroup) {
	var entries []atlas.Entry
	index := map[*scene.Image]int{}
	if hasCustomShader(p.source) {
		p.defaults, p.uvSets[0], p.tangents = defaultMaps(), true, true
		for _, picture := range p.defaults {
			index[picture], entries = len(entries), append(entries, atlas.Entry{Pixels: picture.Pixels})
		}
	}
	for m := range p.source.Materials {
		material := &p.source.Materials[m]
		for kind, use := range material.Maps {
			if use.Image == nil {
				continue
			}
			if _, listed := index[use.Image]; !listed {
				index[use.Image] = len(entries)
				entries = append(entries, atlas.Entry{Pixels: use.Image.Pixels})
			}
			entry := &entries[index[use.Image]]
			entry.Mips = entry.Mips || !use.NoMips
			entry.Coverage = entry.Coverage || scene.MapKind(kind) == scene.DiffuseMap && material.Alpha != scene.Opaque && !use.Image.Opaque
			p.uvSets[use.UVSet] = true
			p.tangents = p.tangents || scene.MapKind(kind) == scene.NormalMap
		}
	}
	p.atlas = atlas.Pack(entries, maxPageSide)
	p.places = make(map[*scene.Image]atlas.Place, len(entries))
	for picture, i := range index {
		p.places[picture] = p.atlas.Places[i]
	}
	p.tiles = make([][]atlas.Tile, len(entries))
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		work.Go(func() {
			for i := worker; i < len(entries); i += workers {
				p.tiles[i] = atlas.Tiles(entries[i], p.atlas.Places[i])
			}
		})
	}
}
