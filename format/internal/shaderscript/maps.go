package shaderscript

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

// mapKeywords are Unvanquished's and Doom 3's names for the maps of a lit surface.
var mapKeywords = map[string]scene.MapKind{
	"diffusemap": scene.DiffuseMap, "normalmap": scene.NormalMap, "bumpmap": scene.NormalMap, "normalheightmap": scene.NormalMap,
	"specularmap": scene.SpecularMap, "glowmap": scene.EmissionMap,
}

// namesMaps tells one of Unvanquished's materials from a Quake III shader.
func (p *parser) namesMaps() bool {
	ahead := p.lexer
	for depth := 1; depth > 0 && ahead.more(); {
		switch word := strings.ToLower(string(ahead.next())); word {
		case "{":
			depth++
		case "}":
			depth--
		case "diffusemap":
			return true
		}
	}
	return false
}

// A mapsReader gathers what a material of Unvanquished or Doom 3 says of its maps. Those engines have hundreds of
// keywords for other things, so none is refused.
type mapsReader struct {
	*parser
	material *scene.Material
	images   [scene.MapKinds]*reading.TextureRef
	greenUp  bool
}

func (p *parser) readMaps(material *scene.Material) {
	r := mapsReader{parser: p, material: material}
	for keyword := range p.statements() {
		if keyword == "{" {
			r.readStage()
		} else {
			r.readStatement(keyword)
		}
	}
	if r.images == [scene.MapKinds]*reading.TextureRef{} { // such as a mesh that only casts the shadow
		material.Script = &scene.ShaderScript{Name: p.name, Origin: p.origin}
		return
	}
	if normals := r.images[scene.NormalMap]; normals != nil && !r.greenUp && len(normals.Filters) == 0 {
		normals.Filters = []reading.Filter{{Kind: reading.GreenDown}}
	}
	for kind, ref := range r.images {
		if ref != nil && ref.Name != "" {
			material.Maps[kind].Image = p.library.job.Texture(*ref)
		}
	}
	if material.Maps[scene.SpecularMap].Image != nil {
		material.Specular = mgl32.Vec3{1, 1, 1}
	}
	if material.Maps[scene.EmissionMap].Image != nil {
		material.Emission = mgl32.Vec3{1, 1, 1}
	}
	if r.images[scene.DiffuseMap] == nil && r.images[scene.EmissionMap] != nil { // it only adds light
		material.Script = &scene.ShaderScript{Name: p.name, Origin: p.origin, Sort: scene.BlendedSort, Stages: []scene.Stage{{
			Text: []string{"blendFunc add"}, Source: scene.One, Destination: scene.One, Color: mgl32.Vec4{1, 1, 1, 1},
			Frames: []scene.Map{material.Maps[scene.EmissionMap]},
		}}}
		if material.DoubleSided {
			material.Script.Cull, material.Script.Text = scene.CullNoFaces, []string{"cull none"}
		}
	}
}

// readStatement reads one that means the same in a stage and outside.
func (r *mapsReader) readStatement(keyword string) {
	if kind, named := mapKeywords[keyword]; named {
		r.setImage(kind, r.imageProgram())
		return
	}
	words := r.arguments()
	first := strings.ToLower(append(words, "")[0])
	if keyword == "twosided" || slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, "twosided") }) { // flags may share a line
		r.material.DoubleSided = true
	}
	switch keyword {
	case "cull":
		r.material.DoubleSided = culls[first] != scene.CullBackFaces
	case "alphatest", "alphafunc":
		r.material.Alpha, r.material.AlphaLimit = scene.Mask, 0.5
		if cutoff, ok := numberOf(first); ok {
			r.material.AlphaLimit = cutoff
		}
	case "normalformat":
		r.greenUp = len(words) > 1 && strings.EqualFold(words[1], "Y")
	}
}

// readStage takes the first stage of each kind. Later ones are effects, such as a corpse burning away.
func (r *mapsReader) readStage() {
	var image *reading.TextureRef
	var blend string
	conditional, before := false, *r.material
	for keyword := range r.statements() {
		switch keyword {
		case "{":
			r.skipBlock()
		case "map", "clampmap":
			image = r.imageProgram()
		case "blend", "blendfunc", "stage":
			blend = strings.ToLower(strings.Join(slices.DeleteFunc(r.arguments(), func(word string) bool { return word == "," }), " "))
		case "if":
			conditional = true
			r.arguments()
		default:
			r.readStatement(keyword)
		}
	}
	if conditional {
		*r.material = before
		return
	}
	blends := blend == "blend" || blend == "gl_src_alpha gl_one_minus_src_alpha"
	switch kind, named := mapKeywords[blend]; {
	case named:
		r.setImage(kind, image)
	case blend == "add" || blend == "gl_one gl_one":
		r.setImage(scene.EmissionMap, image)
	case image == nil && blends:
		r.material.Alpha = scene.Blend
	case image == nil:
	case r.images[scene.DiffuseMap] == nil && (blends || blend == ""):
		r.setImage(scene.DiffuseMap, image)
		if blends {
			r.material.Alpha = scene.Blend
		}
	default:
		r.library.job.Add(simplified, image.Where, "material %q: the stage of %s is not shown", r.name, text.Quote(image.Name))
	}
}

func (r *mapsReader) setImage(kind scene.MapKind, image *reading.TextureRef) {
	if r.images[kind] == nil {
		r.images[kind] = image
	}
}
