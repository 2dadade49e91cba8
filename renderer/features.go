package renderer

import (
	"strings"

	"plinth/renderer/internal/gpu"
)

// features is a set of the #defines that specialise a shader.
type features uint64

const (
	diffuseMap features = 1 << iota // the maps are in the order of scene.MapKind
	normalMap
	specularMap
	emissionMap
	lightMap
	mips
	uvTransform
	vertexColor
	faceNormals
	skin
	eightWeights
	morph
	specular
	physical
	specularGloss
	linear
	unlit
	alphaTest
	pointLights
	showNormals
	shadow
	grid
	reflection
	fog
	ghost
	deformers
	jointOffsets
	depthOnly
	deferred
	dualQuaternions
	mixedShading // each material names its own shading model
	mixedLights  // each part names its own light rig

	lobes // the material has glTF's extensions
	lobeMaps
	specularLobe // it has maps for the dielectric's reflection
	clearcoat
	sheen
	anisotropy
	iridescence
	transmission
	diffuseTransmission

	environment // the ambient light has a panorama
	evenAmbient // the classic equation takes it as even
	noLights
	detailed // better filters and integrals than a draft has
	castShadows
	accumulated
	linearLight // it writes radiance
	aces
	agx
	noToneMap
	graded // classic and unlit colours are exposed and tone mapped too
	peeled
	multisampled
	lightPool
	staged // it is a stage of a shader script
	glossy // a draft cannot do without the panorama's detail
	greyEnvironment
	vertexNormals // without them, faceNormals are the only ones
)

var featureNames = strings.Fields(`DIFFUSE_MAP NORMAL_MAP SPECULAR_MAP EMISSION_MAP LIGHT_MAP MIPS UV_TRANSFORM VERTEX_COLOR
	FACE_NORMALS SKIN EIGHT_WEIGHTS MORPH SPECULAR PHYSICAL SPECULAR_GLOSS LINEAR UNLIT ALPHA_TEST POINT_LIGHTS SHOW_NORMALS SHADOW GRID
	REFLECTION FOG GHOST BEND JOINT_OFFSETS DEPTH_ONLY DEFERRED DUAL_QUATERNIONS MIXED_SHADING MIXED_LIGHTS
	LOBES LOBE_MAPS SPECULAR_LOBE CLEARCOAT SHEEN ANISOTROPY IRIDESCENCE TRANSMISSION DIFFUSE_TRANSMISSION
	ENVIRONMENT CLASSIC_EVEN_AMBIENT NO_LIGHTS DETAILED CAST_SHADOWS ACCUMULATED LINEAR_LIGHT ACES AGX NO_TONE_MAP GRADED PEELED MULTISAMPLED LIGHT_POOL
	STAGE GLOSSY GREY_ENVIRONMENT VERTEX_NORMALS`)

const (
	// vertexFeatures move vertices.
	vertexFeatures = skin | eightWeights | morph | deformers | jointOffsets | dualQuaternions
	// shadingModel features exclude one another. A shader with any other feature also draws what lacks it.
	shadingModel     = physical | specularGloss | linear | unlit
	shadingModelBits = 4
	// opaqueLobes are those that leave an unlit surface as it is. Glass is see-through there too.
	opaqueLobes = specularLobe | clearcoat | sheen | anisotropy | iridescence | diffuseTransmission
	allLobes    = lobes | lobeMaps | transmission | opaqueLobes
	toneCurve   = aces | agx | noToneMap
	// lightingFeatures change nothing of a surface that is not lit.
	lightingFeatures = specularMap | emissionMap | specular | physical | specularGloss | pointLights | reflection | fog | mixedLights |
		opaqueLobes | glossy | environment | greyEnvironment | evenAmbient | noLights | castShadows
)

func (f features) when(condition bool) features {
	if condition {
		return f
	}
	return 0
}

// needed drops the features that the others make pointless, so that fewer programs are compiled.
func (f features) needed() features {
	const colorFeatures = lightingFeatures | lightMap | shadingModel | mixedShading | allLobes
	const anyNormals = normalMap | faceNormals | vertexNormals
	f &^= vertexNormals.when(f&faceNormals == 0)
	switch {
	case f&depthOnly != 0:
		return f & (depthOnly | vertexFeatures)
	case f&shadow != 0 && f&alphaTest == 0:
		return f & (shadow | vertexFeatures)
	case f&shadow != 0:
		return f &^ (colorFeatures | anyNormals | mips)
	case f&ghost != 0:
		return f &^ (colorFeatures | normalMap | mips)
	case f&showNormals != 0:
		return f &^ colorFeatures
	case f&unlit != 0 && f&transmission != 0:
		return f&^(lightingFeatures|anyNormals) | f&specularMap
	case f&unlit != 0:
		return f &^ (lightingFeatures | anyNormals | allLobes)
	default:
		return f | glossy.when(f&detailed != 0 || f&environment == 0)
	}
}

func modelProgram(f features) gpu.ProgramKey {
	if f&depthOnly != 0 {
		return gpu.ProgramKey{Vertex: "depth.vert.glsl", Fragment: "depth.frag.glsl", Defines: uint64(f)}
	}
	return gpu.ProgramKey{Vertex: "model.vert.glsl", Fragment: "model.frag.glsl", Defines: uint64(f)}
}

func fullscreenProgram(fragment string, f features) gpu.ProgramKey {
	return gpu.ProgramKey{Vertex: "screen.vert.glsl", Fragment: fragment, Defines: uint64(f)}
}
