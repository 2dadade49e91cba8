package gltf

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A pointerPath is where a field lies in its material, light or camera.
type pointerPath struct {
	path  string
	field scene.Field
	kind  scene.MapKind // of a texture transform
}

const visiblePath = "extensions/" + visibilityExtension + "/visible"

var (
	pointerPattern = regexp.MustCompile(`^/(nodes|materials|cameras|extensions/` + lightsExtension + `/lights)/(\d{1,9})/(.+)$`)

	materialPaths = listMaterialPaths()
	lightPaths    = []pointerPath{
		{path: "color", field: scene.LightColorField}, {path: "intensity", field: scene.LightIntensityField},
		{path: "range", field: scene.LightRangeField},
		{path: "spot/innerConeAngle", field: scene.InnerConeField}, {path: "spot/outerConeAngle", field: scene.OuterConeField},
	}
	perspectivePaths = []pointerPath{
		{path: "perspective/yfov", field: scene.FieldOfViewField}, {path: "perspective/aspectRatio", field: scene.AspectRatioField},
		{path: "perspective/znear", field: scene.NearField}, {path: "perspective/zfar", field: scene.FarField},
	}
	orthographicPaths = []pointerPath{
		{path: "orthographic/xmag", field: scene.HalfWidthField}, {path: "orthographic/ymag", field: scene.HalfHeightField},
		{path: "orthographic/znear", field: scene.NearField}, {path: "orthographic/zfar", field: scene.FarField},
	}
)

func listMaterialPaths() []pointerPath {
	const pbr = "pbrMetallicRoughness/"
	paths := []pointerPath{
		{path: pbr + "baseColorFactor", field: scene.BaseColorField},
		{path: pbr + "metallicFactor", field: scene.MetalnessField},
		{path: pbr + "roughnessFactor", field: scene.RoughnessField},
		{path: "alphaCutoff", field: scene.AlphaLimitField},
		{path: "normalTexture/scale", field: scene.NormalScaleField},
		{path: "occlusionTexture/strength", field: scene.OcclusionField},
		{path: "emissiveFactor", field: scene.EmissiveFactorField},
		{path: "extensions/" + emissiveStrengthExtension + "/emissiveStrength", field: scene.EmissiveStrengthField},
		{path: "extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale", field: scene.ClearcoatNormalScaleField},
	}
	textures := [scene.AllMapKinds]string{pbr + "baseColorTexture", "normalTexture", pbr + "metallicRoughnessTexture", "emissiveTexture", "occlusionTexture"}
	for _, extension := range physicalExtensions {
		prefix := "extensions/" + extension.name + "/"
		for _, factor := range extension.factors {
			paths = append(paths, pointerPath{path: prefix + factor.key, field: factor.field})
		}
		for _, slot := range extension.maps {
			textures[slot.kind] = prefix + slot.key
		}
	}
	for kind, texture := range textures {
		for i, key := range []string{"offset", "rotation", "scale"} {
			paths = append(paths, pointerPath{texture + "/extensions/" + transformExtension + "/" + key, scene.TextureOffsetField + scene.Field(i), scene.MapKind(kind)})
		}
	}
	return paths
}

func cameraPaths(camera *scene.NodeCamera) []pointerPath {
	if camera.Orthographic {
		return orthographicPaths
	}
	return perspectivePaths
}

// appliesTo reports whether a material has the field in the place that the path names.
func (p pointerPath) appliesTo(m *scene.Material) bool {
	switch {
	case p.field.OfPhysical():
		return m.Physical != nil
	case m.Equation == scene.SpecularGloss && strings.HasPrefix(p.path, "pbr"):
		return false
	case p.field >= scene.TextureOffsetField:
		return m.Map(p.kind) != nil && m.Map(p.kind).Image != nil
	}
	return true
}

// A pointerTarget is what an animation pointer resolves to: a property of one of the file's nodes, or some parameters.
type pointerTarget struct {
	node       *int
	path       string
	parameters []int
}

// A pointerResolver adds the model's parameters, as clips point to them.
type pointerResolver struct {
	*input
	model      *scene.Model
	materials  *materialReader
	fixtures   *fixtureReader
	parameters map[scene.Parameter]int // the model's, with no rest values
}

func newPointerResolver(materials *materialReader, fixtures *fixtureReader) *pointerResolver {
	return &pointerResolver{materials.input, materials.model, materials, fixtures, map[scene.Parameter]int{}}
}

// resolve warns of a pointer that it does not know. One to something that is not shown resolves to nothing.
func (r *pointerResolver) resolve(pointer, place string) (target pointerTarget) {
	var list, path string
	var index int
	if match := pointerPattern.FindStringSubmatch(pointer); match != nil {
		list, path = match[1], match[3]
		index, _ = strconv.Atoi(match[2]) // the pattern has checked it
	}
	find := func(paths []pointerPath) int {
		return slices.IndexFunc(paths, func(p pointerPath) bool { return p.path == path })
	}
	_, isNodePath := properties[path]
	switch {
	case list == "nodes" && isNodePath:
		return pointerTarget{node: &index, path: path}
	case list == "materials" && find(materialPaths) >= 0:
		found := materialPaths[find(materialPaths)]
		if item(r.input, r.Materials, "materials", index, place) != nil && found.appliesTo(&r.model.Materials[index]) {
			target.parameters = []int{r.parameter(scene.Parameter{Field: found.field, Index: index, Map: found.kind})}
		}
	case list == "cameras" && max(find(perspectivePaths), find(orthographicPaths)) >= 0:
		for _, camera := range r.fixtures.camerasOf[index] {
			if paths := cameraPaths(&r.model.Cameras[camera]); find(paths) >= 0 {
				target.parameters = append(target.parameters, r.parameter(scene.Parameter{Field: paths[find(paths)].field, Index: camera}))
			}
		}
	case strings.HasSuffix(list, "lights") && find(lightPaths) >= 0:
		for _, light := range r.fixtures.lightsOf[index] {
			target.parameters = append(target.parameters, r.parameter(scene.Parameter{Field: lightPaths[find(lightPaths)].field, Index: light}))
		}
	default:
		r.job.Add(ignoredExtension, r.job.At(place), "it is shown without the animation of %q", pointer)
		r.leaveUnread("some animation pointers")
	}
	return target
}

// parameter returns the index of a parameter, which is given with no rest value. The first time, it adds it, with the
// others that make one product with it.
func (r *pointerResolver) parameter(wanted scene.Parameter) int {
	if index, added := r.parameters[wanted]; added {
		return index
	}
	add := func(field scene.Field, rest mgl32.Vec4) {
		p := scene.Parameter{Field: field, Index: wanted.Index, Map: wanted.Map}
		r.parameters[p] = len(r.model.Parameters)
		p.Rest = rest
		r.model.Parameters = append(r.model.Parameters, p)
	}
	switch wanted.Field {
	case scene.EmissiveFactorField, scene.EmissiveStrengthField:
		source := &r.Materials[wanted.Index]
		add(scene.EmissiveFactorField, mgl32.Vec3(source.EmissiveFactor).Vec4(0))
		add(scene.EmissiveStrengthField, mgl32.Vec4{r.materials.emissiveStrength(source, at("materials", wanted.Index))})
	case scene.TextureOffsetField, scene.TextureRotationField, scene.TextureScaleField:
		t := or(r.materials.transforms[mapSlot{wanted.Index, wanted.Map}], textureTransformJSON{})
		add(scene.TextureOffsetField, mgl32.Vec2(t.Offset).Vec4(0, 0))
		add(scene.TextureRotationField, mgl32.Vec4{t.Rotation})
		add(scene.TextureScaleField, mgl32.Vec2(or(t.Scale, [2]float32{1, 1})).Vec4(0, 0))
	default:
		atRest := scene.Animated{Materials: r.model.Materials, Lights: r.model.Lights, Cameras: r.model.Cameras}
		add(wanted.Field, atRest.Value(wanted))
	}
	return r.parameters[wanted]
}
