package cli

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"plinth/ui/internal/baseline"
)

// The renderer's tests pin single pixels to formulas. These catch what goes wrong between those pixels.
func TestBaselines(t *testing.T) {
	pip := filepath.Join(t.TempDir(), "pip.glb") // whose materials are lit in linear light
	succeed(t, "convert", demo, pip)
	spheres := file(t, "spheres.gltf", spheresGLTF(t))
	for _, c := range []struct{ name, model, flags string }{
		{"linear", pip, "--clip walk --time 0.3"},
		{"classic", demo, "--clip attack --time 0.3"},
		{"game", demo, "--lights game --quality draft --view left"},
		{"unlit", demo, "--shading unlit --view front --background transparent"},
		{"lobes", spheres, "--view front"},
		{"high", spheres, "--quality high --view front --lights none --environment daylight --background environment --tone-map agx"},
		{"overlays", demo, "--asset rigged_lamp.dmf --quality draft --show grid,skeleton,shapes"},
		{"weights", demo, "--shading weights --select head"},
	} {
		t.Run(c.name, func(t *testing.T) {
			picture := render(t, append([]string{c.model, "--size", "256x224"}, strings.Fields(c.flags)...)...)
			baseline.Check(t, c.name, picture, baseline.Renderer)
		})
	}
}

// spheresGLTF has two rows of spheres, each with a lobe of its own, and a bar behind the glass for it to refract.
func spheresGLTF(t *testing.T) string {
	t.Helper()
	const rings, columns = 16, 33
	var points []float32
	var indices []uint32
	for i := range uint32((rings + 1) * columns) {
		radius, y := math.Sincos(math.Pi * float64(i/columns) / rings)
		x, z := math.Sincos(2 * math.Pi * float64(i%columns) / (columns - 1))
		points = append(points, float32(x*radius), float32(y), float32(z*radius))
		if i/columns < rings && i%columns < columns-1 {
			indices = append(indices, i, i+columns, i+1, i+1, i+columns, i+columns+1)
		}
	}
	data, err := binary.Append(nil, binary.LittleEndian, points)
	must(t, err)
	data, err = binary.Append(data, binary.LittleEndian, indices)
	must(t, err)

	var nodes, meshes, materials []string
	for i, sphere := range []struct{ place, color, surface, extensions string }{
		{`"translation":[-2.2,1,0]`, "0.5,0.01,0.01", `"metallicFactor":0,"roughnessFactor":0.7`,
			`"KHR_materials_clearcoat":{"clearcoatFactor":1,"clearcoatRoughnessFactor":0.05}`},
		{`"translation":[0,1,0]`, "0.02,0.01,0.1", `"metallicFactor":0`,
			`"KHR_materials_sheen":{"sheenColorFactor":[0.6,0.4,1],"sheenRoughnessFactor":0.5}`},
		{`"translation":[2.2,1,0]`, "1,0.77,0.34", `"roughnessFactor":0.25`, ""},
		{`"translation":[-2.2,3.2,0]`, "1,1,1", `"metallicFactor":0,"roughnessFactor":0`,
			`"KHR_materials_transmission":{"transmissionFactor":1},"KHR_materials_volume":{"thicknessFactor":1}`},
		{`"translation":[0,3.2,0]`, "0.6,0.9,1", `"metallicFactor":0,"roughnessFactor":0.3`, `"KHR_materials_transmission":{"transmissionFactor":1}`},
		{`"translation":[2.2,3.2,0]`, "0.3,0.3,0.3", `"roughnessFactor":0.15`, `"KHR_materials_iridescence":{"iridescenceFactor":1}`},
		{`"translation":[-1,3.2,-1.4],"scale":[2.6,0.25,0.25]`, "1,0.3,0", `"metallicFactor":0`, ""},
	} {
		nodes = append(nodes, fmt.Sprintf(`{"mesh":%d,%s}`, i, sphere.place))
		meshes = append(meshes, fmt.Sprintf(`{"primitives":[{"attributes":{"POSITION":0,"NORMAL":0},"indices":1,"material":%d}]}`, i))
		materials = append(materials, fmt.Sprintf(`{"pbrMetallicRoughness":{"baseColorFactor":[%s,1],%s},"extensions":{%s}}`, sphere.color, sphere.surface, sphere.extensions))
	}
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,1,2,3,4,5,6]}],"nodes":[%s],"meshes":[%s],"materials":[%s],
		"accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":%d},{"bufferView":0,"byteOffset":%d,"componentType":5125,"type":"SCALAR","count":%d}],
		"bufferViews":[{"buffer":0,"byteLength":%d}],"buffers":[{"byteLength":%[7]d,"uri":"data:application/octet-stream;base64,%s"}]}`,
		strings.Join(nodes, ","), strings.Join(meshes, ","), strings.Join(materials, ","),
		len(points)/3, 4*len(points), len(indices), len(data), base64.StdEncoding.EncodeToString(data))
}
