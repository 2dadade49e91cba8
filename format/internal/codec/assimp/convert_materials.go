//go:build !noassimp

package assimp

/*
#include <assimp/material.h>
#include <assimp/scene.h>
*/
import "C"

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/reading"
	"plinth/scene"
)

// A sourceMaterial reads the properties of one of Assimp's materials.
type sourceMaterial struct{ material *C.struct_aiMaterial }

// numbers overwrites the given numbers with a property's, and reports whether there is one.
func (m sourceMaterial) numbers(key string, texture C.uint, into []float32) bool {
	count := C.uint(len(into))
	return C.aiGetMaterialFloatArray(m.material, C.CString(key), texture, 0, (*C.float)(&into[0]), &count) == C.aiReturn_SUCCESS
}

func (m sourceMaterial) number(key string, texture C.uint, absent float32) float32 {
	value := []float32{absent}
	m.numbers(key, texture, value)
	return value[0]
}

func (m sourceMaterial) text(key string, texture C.uint) string {
	var value C.struct_aiString
	C.aiGetMaterialString(m.material, C.CString(key), texture, 0, &value)
	return goString(&value)
}

func (c *converter) addMaterials() {
	for _, texture := range array(c.source.mTextures, c.source.mNumTextures) {
		c.Embedded = append(c.Embedded, embed(texture))
	}
	for _, source := range array(c.source.mMaterials, c.source.mNumMaterials) {
		c.addMaterial(sourceMaterial{source})
	}
	if len(c.Model.Materials) == 0 {
		c.Model.Materials = []scene.Material{scene.NewMaterial("")}
	}
}

func embed(texture *C.struct_aiTexture) embeddedImage {
	bytes := (*byte)(unsafe.Pointer(texture.pcData))
	if texture.mHeight == 0 {
		return embeddedImage{Data: array(bytes, texture.mWidth)}
	}
	pixels := slices.Clone(array(bytes, 4*texture.mWidth*texture.mHeight))
	for i := 0; i < len(pixels); i += 4 {
		pixels[i], pixels[i+2] = pixels[i+2], pixels[i]
	}
	return embeddedImage{Data: pixels, Width: int(texture.mWidth), Height: int(texture.mHeight)}
}

func (c *converter) addMaterial(source sourceMaterial) {
	material := scene.NewMaterial(source.text("?mat.name", 0))
	// These formats seldom say which sides to draw, and modelling programs show both.
	material.DoubleSided, material.Alpha = true, scene.Blend
	has := func(kind scene.MapKind, filters []reading.Filter, slots ...C.uint) bool {
		return slices.ContainsFunc(slots, func(slot C.uint) bool { return c.addMap(&material, source, kind, slot, filters) })
	}

	// A texture replaces its colour in the programs that write these files, which then leave any colour there.
	if !has(scene.DiffuseMap, nil, C.aiTextureType_DIFFUSE, C.aiTextureType_BASE_COLOR) {
		source.numbers("$clr.diffuse", 0, material.Color[:3])
	} else if name := source.text("$tex.file", C.aiTextureType_OPACITY); name != "" {
		opacity := c.imageName(name)
		c.Textures[len(c.Textures)-1].Opacity = &opacity
	}
	// Exporters disagree on which end of the scale is opaque, and nobody means a mesh to be invisible.
	if opacity := source.number("$mat.opacity", 0, 1); opacity > 0 && opacity < 1 {
		material.Color[3] = opacity
	}
	_ = has(scene.NormalMap, nil, C.aiTextureType_NORMALS, C.aiTextureType_NORMAL_CAMERA) ||
		has(scene.NormalMap, []reading.Filter{{Kind: reading.HeightsIfGrey}}, C.aiTextureType_HEIGHT)
	has(scene.LightMap, nil, C.aiTextureType_LIGHTMAP)

	shininess := source.number("$mat.shininess", 0, 0)
	if has(scene.SpecularMap, nil, C.aiTextureType_SPECULAR) {
		material.Specular = mgl32.Vec3{1, 1, 1}
	} else if shininess > 1 && source.numbers("$clr.specular", 0, material.Specular[:]) {
		// Four lights would wash out a surface that was tuned under one.
		material.Specular = material.Specular.Mul(0.5 * mgl32.Clamp(source.number("$mat.shinpercent", 0, 1), 0, 1))
	}
	if shininess > 1 {
		material.Glossiness = shininess
	}
	if has(scene.EmissionMap, nil, C.aiTextureType_EMISSIVE, C.aiTextureType_EMISSION_COLOR) {
		material.Emission = mgl32.Vec3{1, 1, 1}
	} else if material.Maps[scene.DiffuseMap].Image == nil {
		source.numbers("$clr.emissive", 0, material.Emission[:])
	}
	for kind := range material.Maps {
		material.Maps[kind].Image = nil // the parent makes the real ones
	}
	c.Model.Materials = append(c.Model.Materials, material)
}

// addMap reports whether the slot has a texture.
func (c *converter) addMap(material *scene.Material, source sourceMaterial, kind scene.MapKind, slot C.uint, filters []reading.Filter) bool {
	name := source.text("$tex.file", slot)
	if name == "" || strings.HasPrefix(name, "$texture") { // Assimp's own word for none
		return false
	}
	wrap := func(key string) scene.Wrap {
		switch int(source.number(key, slot, C.aiTextureMapMode_Wrap)) {
		case C.aiTextureMapMode_Clamp, C.aiTextureMapMode_Decal:
			return scene.Clamp
		case C.aiTextureMapMode_Mirror:
			return scene.Mirror
		default:
			return scene.Repeat
		}
	}
	made := scene.Map{Image: &scene.Image{}, WrapU: wrap("$tex.mapmodeu"), WrapV: wrap("$tex.mapmodev")}
	if set := int(source.number("$tex.uvwsrc", slot, 0)); set > 0 && set < scene.MaxUVSets {
		made.UVSet = set
	}
	neutral := [5]float32{0, 0, 1, 1, 0} // an offset, a scale and a rotation about the image's middle, with V upward
	if t := neutral; source.numbers("$tex.uvtrafo", slot, t[:]) && t != neutral && t[2] != 0 && t[3] != 0 {
		flip := mgl32.Translate2D(0, 1).Mul3(mgl32.Scale2D(1, -1))
		rotation := mgl32.Translate2D(0.5, 0.5).Mul3(mgl32.HomogRotate2D(t[4])).Mul3(mgl32.Translate2D(-0.5, -0.5))
		transform := flip.Mul3(mgl32.Translate2D(t[0], t[1])).Mul3(rotation).Mul3(mgl32.Scale2D(t[2], t[3])).Mul3(flip)
		made.Transform = &transform
	}
	material.Maps[kind] = made
	c.Textures = append(c.Textures, textureUse{Material: len(c.Model.Materials), Kind: kind, Image: c.imageName(name), Filters: filters})
	return true
}

// imageName finds an embedded image by its number, as in "*0", or by its file's name.
func (c *converter) imageName(name string) imageName {
	textures := array(c.source.mTextures, c.source.mNumTextures)
	if digits, numbered := strings.CutPrefix(name, "*"); numbered {
		if index, err := strconv.Atoi(digits); err == nil && index >= 0 && index < len(textures) {
			return imageName{Name: name, Embedded: index}
		}
	}
	index := slices.IndexFunc(textures, func(t *C.struct_aiTexture) bool { return goString(&t.mFilename) == name })
	base := func(file string) string { return path.Base(strings.ReplaceAll(file, `\`, "/")) }
	if index < 0 {
		index = slices.IndexFunc(textures, func(t *C.struct_aiTexture) bool { return base(goString(&t.mFilename)) == base(name) })
	}
	return imageName{Name: name, Embedded: index}
}
