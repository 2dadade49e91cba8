package obj

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// A writer counts what it has written, since indices run through the whole file.
type writer struct {
	job                     *writing.Job
	text, library           []byte
	positions, uvs, normals int
	materials               map[int]string
	meshNames, libraryNames writing.Names
}

// Write is a writing.Func. The materials go beside the model, in NAME.mtl.
func Write(job *writing.Job) ([]byte, error) {
	job.ReportLossesExcept(writing.LinesAndPoints | writing.VertexColors | writing.Materials | writing.NormalMaps | writing.SpecularMaps | writing.Emission |
		writing.DoubleSided | writing.Transparency)
	if len(job.Model.Parts) == 0 {
		return nil, fault.Unsupported("OBJ holds only meshes, and the model shows none")
	}
	library := writing.ReplaceForbidden(job.Stem, " #") + ".mtl" // a space would make it two names
	w := writer{job: job, text: fmt.Appendf(nil, "mtllib %s\n", library), materials: map[int]string{}}
	pose := job.Pose(scene.None, 0)
	for _, part := range job.Model.Parts {
		if err := job.Context.Err(); err != nil {
			return nil, err
		}
		w.mesh(new(job.PosedMesh(pose, part)))
	}
	job.Add(library, w.library)
	return w.text, nil
}

// points writes each position once, so that other programs see one surface across the seams. It returns each
// vertex's index in the file.
func (w *writer) points(mesh *scene.Mesh) []int {
	colored, origin := writing.Colored(mesh), w.job.Model.Origin
	points := make([][2]mgl32.Vec3, len(mesh.Positions))
	for v, position := range mesh.Positions {
		points[v] = [2]mgl32.Vec3{position, w.job.VertexColor(mesh, uint32(v), mgl32.Vec4{1, 1, 1, 1}).Vec3()}
	}
	return list(w, "v", points, &w.positions, func(point [2]mgl32.Vec3) {
		for axis, number := range point[0] {
			if origin[axis] == 0 {
				w.text = writing.AppendNumbers(w.text, number)
			} else {
				w.text = strconv.AppendFloat(append(w.text, ' '), origin[axis]+float64(number), 'f', -1, 64)
			}
		}
		if colored {
			color := writing.Clamped(point[1].Vec4(1))
			w.text = writing.AppendNumbers(w.text, color[:3]...)
		}
	})
}

// list writes a line for each distinct value, and returns every value's index in the file.
func list[T comparable](w *writer, keyword string, values []T, written *int, write func(T)) []int {
	indices, distinct := writing.Deduplicate(values)
	for _, value := range distinct {
		w.text = append(w.text, keyword...)
		write(value)
		w.text = append(w.text, '\n')
	}
	for i := range indices {
		indices[i] += *written + 1
	}
	*written += len(distinct)
	return indices
}

func (w *writer) mesh(mesh *scene.Mesh) {
	w.text = fmt.Appendf(w.text, "\no %s\n", w.meshNames.Unique(cmp.Or(writing.ReplaceForbidden(mesh.Name, `#\`), "mesh")))
	points := w.points(mesh)
	var uvs, normals []int
	if mesh.Primitive == scene.Triangles {
		if slices.ContainsFunc(mesh.UVs, func(set []mgl32.Vec2) bool { return len(set) > 0 }) {
			uvs = list(w, "vt", w.job.UVs(mesh), &w.uvs, func(uv mgl32.Vec2) { w.text = writing.AppendNumbers(w.text, uv[0], 1-uv[1]) })
		}
		normals = list(w, "vn", writing.UnitNormals(mesh), &w.normals, func(n mgl32.Vec3) { w.text = writing.AppendNumbers(w.text, n[:]...) })
	}
	w.text = fmt.Appendf(w.text, "usemtl %s\n", w.material(mesh.Material))
	for faceVertices := range slices.Chunk(mesh.Indices, mesh.Primitive.Corners()) {
		w.text = append(w.text, "flp"[mesh.Primitive])
		for _, v := range faceVertices {
			w.text = strconv.AppendInt(append(w.text, ' '), int64(points[v]), 10)
			if len(uvs)+len(normals) > 0 {
				w.text = append(w.text, '/')
			}
			if len(uvs) > 0 {
				w.text = strconv.AppendInt(w.text, int64(uvs[v]), 10)
			}
			if len(normals) > 0 {
				w.text = strconv.AppendInt(append(w.text, '/'), int64(normals[v]), 10)
			}
		}
		w.text = append(w.text, '\n')
	}
}

// material adds a material to the library, once, and returns its name there. Readers disagree on whether a colour
// multiplies its map, so where there is a map the colour goes into it.
func (w *writer) material(index int) string {
	if name, written := w.materials[index]; written {
		return name
	}
	m := w.job.ClassicMaterial(&w.job.Model.Materials[index])
	name := w.libraryNames.Unique(cmp.Or(writing.ReplaceForbidden(m.Name, `# \`), "material"))
	w.materials[index], w.library = name, fmt.Appendf(w.library, "newmtl %s\n", name)
	numbers := func(keyword string, values ...float32) {
		w.library = append(writing.AppendNumbers(append(w.library, keyword...), values...), '\n')
	}
	slot := func(keyword string, color mgl32.Vec3, img *scene.Image) {
		if img != nil {
			color = mgl32.Vec3{1, 1, 1}
		}
		numbers(keyword, color[:]...)
		if img != nil {
			w.library = fmt.Appendf(w.library, "map_%s %s\n", keyword, writing.ReplaceForbidden(w.job.ImageFile(img), ""))
		}
	}
	tinted := func(kind scene.MapKind, color mgl32.Vec3) *scene.Image {
		if m.Maps[kind].Image == nil {
			return nil
		}
		return w.job.Tinted(m.Maps[kind].Image, color)
	}
	opacity, diffuse := m.Color[3], m.Maps[scene.DiffuseMap].Image
	m.Color[3] = 1
	if diffuse != nil {
		diffuse = w.job.Diffuse(&m)
	}
	slot("Kd", m.Color.Vec3(), diffuse)
	slot("Ks", writing.Clamped(m.Specular.Mul(2).Vec4(1)).Vec3(), tinted(scene.SpecularMap, m.Specular)) // reading halves it
	slot("Ke", m.Emission, tinted(scene.EmissionMap, m.Emission))
	numbers("Ns", m.Glossiness)
	numbers("d", opacity)
	if normals := m.Maps[scene.NormalMap].Image; normals != nil {
		w.library = fmt.Appendf(w.library, "norm %s\n", w.job.ImageFile(normals))
	}
	w.library = append(w.library, "illum 2\n\n"...)
	return name
}
