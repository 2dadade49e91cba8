package studio

import (
	"cmp"
	"errors"
	"image"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/limit"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/shaderscript"
	"plinth/format/internal/text"
	"plinth/scene"
)

// The flags of a texture.
const (
	chromeFlag     = 2
	fullbrightFlag = 4
	noMipsFlag     = 8
	additiveFlag   = 32
	maskedFlag     = 64
)

type textureRecord struct {
	Name                     [64]byte
	Flags, Width, Height, At int32
}

// A skinTable gives each column of meshes a texture in each skin. Material i has texture i.
type skinTable struct {
	*reader
	sizes   []mgl32.Vec2 // by texture
	columns int
	entries []byte
	// rescaled finds the material of a texture that replaces one of another size.
	rescaled map[[2]int]int
}

// readSkins takes the textures from NAMET.mdl if the model has none. Without that file the model is plain.
func (r *reader) readSkins() *skinTable {
	if r.Textures.Count > 0 {
		return r.readSkinsOf(r.file)
	}
	job, data, err := r.readSide("T")
	if err == nil {
		side := newFile(job, data)
		table := r.readSkinsOf(side)
		if side.Err() == nil && len(table.sizes) > 0 {
			return table
		}
		err = job.Fail("", "%w", cmp.Or(side.Err(), errors.New("it has none")))
	}
	r.job.Add(reading.MissingFile, r.job.At(""), "the textures are left out: %v", err)
	plain := scene.NewMaterial("")
	plain.Color = scene.PlainColor()
	r.model.Materials, r.model.Variants = []scene.Material{plain}, nil
	return &skinTable{reader: r}
}

func (r *reader) readSkinsOf(f *file) *skinTable {
	table := &skinTable{reader: r, columns: int(f.SkinColumns), rescaled: map[[2]int]int{}}
	var texels int64 // textures may share their bytes
	for _, record := range records[textureRecord](f, "textures", f.Textures) {
		if record.Width < 1 || record.Height < 1 {
			f.Fail("texture %q is %d by %d", text.Name(record.Name[:]), record.Width, record.Height)
		}
		f.check(limit.Check(int64(max(record.Width, record.Height)), r.job.Limits.ImageSide, "texels on a side"))
		indices, palette := f.TakeAt("rows of a texture", int(record.At), int(record.Height), int(record.Width)), f.Take("colours", 256, 3)
		texels += int64(len(indices) + len(palette))
		if !f.check(r.job.Limits.CheckExpansion(texels, 1<<22+int64(len(f.data)), "texels in all its textures")) {
			return table
		}
		r.model.Materials = append(r.model.Materials, r.material(&record, indices, palette))
		table.sizes = append(table.sizes, mgl32.Vec2{float32(record.Width), float32(record.Height)})
	}
	if f.SkinRows < 1 || f.SkinColumns < 1 {
		f.Fail("its table of skins is %d by %d", f.SkinRows, f.SkinColumns)
	}
	table.entries = f.TakeAt("skins", int(f.SkinsAt), int(f.SkinRows), 2*table.columns)
	for i := range len(table.entries) / 2 {
		if texture := raw.Uint16(table.entries, i); texture >= len(table.sizes) {
			f.Fail("skin %d uses texture %d of %d", i/table.columns, texture, len(table.sizes))
		}
	}
	if f.check(r.job.CheckItems(int(f.SkinRows), "skins")) && f.SkinRows > 1 && !r.job.Engine {
		for row := range int(f.SkinRows) {
			r.model.Variants = append(r.model.Variants, scene.Variant{Name: strconv.Itoa(row)})
		}
	}
	return table
}

func (r *reader) material(record *textureRecord, indices, palette []byte) scene.Material {
	const cutOut = 255
	material := scene.NewMaterial(text.Name(record.Name[:]))
	pixels := image.NewNRGBA(image.Rect(0, 0, int(record.Width), int(record.Height)))
	for i, index := range indices {
		if index != cutOut || record.Flags&maskedFlag == 0 { // the key colour would bleed into the edges
			copy(pixels.Pix[4*i:], palette[3*int(index):][:3])
			pixels.Pix[4*i+3] = 255
		}
	}
	material.Maps[scene.DiffuseMap] = scene.Map{
		Image: r.job.Texture(reading.TextureRef{Name: material.Name, Pixels: pixels, HasSampler: true}), NoMips: record.Flags&noMipsFlag != 0,
	}
	if record.Flags&maskedFlag != 0 {
		material.Alpha = scene.Mask
		material.AlphaLimit = 0.5
	}
	if record.Flags&fullbrightFlag != 0 {
		material.Equation = scene.Unlit
	}
	if record.Flags&(chromeFlag|additiveFlag) != 0 {
		material.Script = scriptOf(&material, record)
	}
	return material
}

// scriptOf draws a chrome or an additive texture as one stage.
func scriptOf(material *scene.Material, record *textureRecord) *scene.ShaderScript {
	const chromeTexels = 64 // across the normals, whatever the texture's size
	script := &scene.ShaderScript{Name: material.Name, Sort: scene.OpaqueSort}
	stage := scene.Stage{
		Frames: []scene.Map{material.Maps[scene.DiffuseMap]}, Source: scene.One, Destination: scene.Zero, DepthWrite: true,
		Color: material.Color, Lit: material.Equation != scene.Unlit,
	}
	if material.Alpha == scene.Mask {
		stage.AlphaFunc = scene.AlphaAtLeastHalf
	}
	if record.Flags&chromeFlag != 0 {
		scale := mgl32.Scale2D(chromeTexels/float32(record.Width), chromeTexels/float32(record.Height))
		stage.TexCoordGen = scene.ChromeTexCoords
		stage.TexCoordMods = []scene.TexCoordMod{{Kind: scene.TransformMod, Matrix: scale}}
	}
	if record.Flags&additiveFlag != 0 {
		script.Sort = scene.BlendedSort
		stage.Destination = scene.One
		stage.DepthWrite = false
	}
	script.Stages = []scene.Stage{stage}
	shaderscript.AddStatements(script)
	return script
}

// apply gives the next mesh its material in each skin. It returns the size that the mesh's texels count in.
func (t *skinTable) apply(mesh *scene.Mesh, column int) mgl32.Vec2 {
	if len(t.sizes) == 0 {
		return mgl32.Vec2{256, 256}
	}
	if column < 0 || column >= t.columns {
		t.Fail("a mesh uses column %d of the skins' %d", column, t.columns)
		return t.sizes[0]
	}
	mesh.Material = raw.Uint16(t.entries, column)
	for row := range t.model.Variants {
		variant := &t.model.Variants[row]
		variant.Materials = append(variant.Materials, t.replacing(mesh.Material, raw.Uint16(t.entries, row*t.columns+column)))
	}
	return t.sizes[mesh.Material]
}

// replacing returns the material of a texture for coordinates that were made for another.
func (t *skinTable) replacing(original, texture int) int {
	from, to, key := t.sizes[original], t.sizes[texture], [2]int{original, texture}
	if from == to {
		return texture
	}
	if _, known := t.rescaled[key]; !known {
		material := t.model.Materials[texture]
		material.Maps[scene.DiffuseMap].Transform = new(mgl32.Scale2D(from[0]/to[0], from[1]/to[1]))
		t.rescaled[key] = len(t.model.Materials)
		t.model.Materials = append(t.model.Materials, material)
	}
	return t.rescaled[key]
}
