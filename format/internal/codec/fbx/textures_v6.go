package fbx

import "slices"

// In version 6, textures connect to a node, and layer elements of its mesh choose among them for each polygon.

// legacyElements names those layer elements, and the property of a material that each stands for.
var legacyElements = [...]struct{ element, property string }{
	{"LayerElementTexture", "DiffuseColor"},
	{"LayerElementTransparentTextures", "TransparentColor"},
	{"LayerElementSpecularTextures", "SpecularColor"},
	{"LayerElementEmissive_Textures", "EmissiveColor"},
	{"LayerElementEmissiveTextures", "EmissiveFactor"},
	{"LayerElementNormalMapTextures", "NormalMap"},
	{"LayerElementBumpTextures", "Bump"},
}

var legacyModes = map[string]int64{"Add": 1, "Modulate": 2, "Modulate2": 3}

const mostLegacyLayers = 8

// legacyBindings holds one polygon's layers for each of legacyElements. It is an array so that it can be compared.
type legacyBindings [len(legacyElements)][mostLegacyLayers]textureLayer

func (b *legacyBindings) of(property string) []textureLayer {
	for i := range legacyElements {
		if legacyElements[i].property == property {
			return slices.DeleteFunc(slices.Clone(b[i][:]), func(l textureLayer) bool { return l.texture == nil })
		}
	}
	return nil
}

type legacyLayer struct {
	textureLayer
	choices []int32 // by polygon: which of the node's textures
}

// legacyTextures are the layer elements of one mesh.
type legacyTextures struct {
	offered []*object
	layers  [len(legacyElements)][]legacyLayer
}

func (im *importer) readLegacyTextures(m *polygonMesh, s surfaces) (t legacyTextures) {
	t.offered = s.textures
	for i := 0; i < len(legacyElements) && len(t.offered) > 0; i++ {
		for _, element := range layerElements(m.object, legacyElements[i].element) {
			layer := legacyLayer{choices: im.readByPolygon(m, element, "TextureId")}
			layer.mode, layer.opacity = legacyModes[element.child("BlendMode").first().text()], 1
			if alpha := element.child("TextureAlpha").first(); alpha.isNumber() {
				layer.opacity = alpha.float()
			}
			if layer.choices != nil && len(t.layers[i]) < mostLegacyLayers {
				t.layers[i] = append(t.layers[i], layer)
			}
		}
	}
	return t
}

// diffuseAt tells apart the polygons that share a material and not a texture.
func (t *legacyTextures) diffuseAt(polygon int) int32 {
	if len(t.layers[0]) == 0 {
		return 0
	}
	return t.layers[0][0].choices[polygon]
}

func (t *legacyTextures) at(polygon int) (bindings legacyBindings) {
	for i, layers := range t.layers {
		for k, layer := range layers {
			if choice := int(layer.choices[polygon]); choice >= 0 && choice < len(t.offered) {
				bindings[i][k] = layer.textureLayer
				bindings[i][k].texture = t.offered[choice]
			}
		}
	}
	return bindings
}
