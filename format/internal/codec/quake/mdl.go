package quake

import (
	"bytes"
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/limit"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/texture"
	"plinth/scene"
)

const (
	paletteSize = 3 * 256
	// firstFullbright is where the colours begin that the game never darkens.
	firstFullbright = 224
	// holeyFlag makes the last colour transparent.
	holeyFlag = 1 << 14
)

var noPalette = reading.Warning("palette-missing", "Put the game's palette.lmp beside the model.")

type mdlHeader struct {
	Magic, Version                         int32
	Scale, Offset                          mgl32.Vec3
	Radius                                 float32
	Eye                                    mgl32.Vec3
	Skins, SkinWidth, SkinHeight           int32
	Points, Triangles, Frames, Sync, Flags int32
	Size                                   float32
}

// IsMDL goes by the magic. Half-Life and others use the extension too.
func IsMDL(data []byte) bool { return bytes.HasPrefix(data, []byte("IDPO")) }

type mdlReader struct {
	*raw.Reader
	mdlHeader
	job   *reading.Job
	model *scene.Model
	mesh  packedMesh
}

// ReadMDL is a reading.Func.
func ReadMDL(job *reading.Job, data []byte) (*scene.Model, error) {
	r := mdlReader{Reader: raw.NewReader(data), job: job, model: newModel()}
	r.mdlHeader = raw.Struct[mdlHeader](r.Reader, "the header")
	r.mesh = packedMesh{Mesh: scene.Mesh{Name: job.File.Stem()}, pointSize: 4}
	if r.Version != 6 {
		r.Unsupported("it is MDL version %d, and only version 6 can be read", r.Version)
	} else if r.Frames < 1 || r.Points < 1 || r.Skins > 0 && min(r.SkinWidth, r.SkinHeight) < 1 {
		r.Fail("it claims %d frames of %d points, and skins of %dx%d", r.Frames, r.Points, r.SkinWidth, r.SkinHeight)
	} else if err := limit.Check(int64(max(r.SkinWidth, r.SkinHeight)), job.Limits.ImageSide, "pixels a side"); err != nil {
		r.Fail("%w", err)
	}
	r.readSkins()
	r.readTriangles()
	sequences := r.readFrames()
	if r.Err() != nil {
		return nil, job.Fail("", "%w", r.Err())
	}
	addMeshNode(r.model, r.mesh.Name, scene.None, r.mesh.Mesh)
	addSequences(r.model, sequences)
	for i, material := range r.model.Materials {
		addSkin(r.model, material.Name, i, 1)
	}
	if len(r.model.Materials) == 0 {
		addMaterial(job, r.model, "")
	}
	return r.model, nil
}

func (r *mdlReader) number(thing string) int { return int(raw.Struct[int32](r.Reader, thing)) }

// readSkins offers each image of an animated skin as a skin.
func (r *mdlReader) readSkins() {
	var palette []byte
	for skin := 0; skin < int(r.Skins) && r.Err() == nil; skin++ {
		pictures, size := 1, int(r.SkinWidth)*int(r.SkinHeight)
		if r.number("a skin") != 0 {
			pictures = r.number("a group of skins")
			r.Take("times of skins", pictures, 4)
		}
		for i, indices := range slices.Collect(slices.Chunk(r.Take("skins", pictures, size), size)) {
			name := fmt.Sprint("skin ", skin)
			if pictures > 1 {
				name += fmt.Sprint(".", i)
			}
			if palette == nil {
				palette = findPalette(r.job)
			}
			if len(r.model.Materials) < 8*maxOffered {
				r.model.Materials = append(r.model.Materials, r.material(name, indices, palette))
			}
		}
	}
}

func (r *mdlReader) material(name string, indices, palette []byte) scene.Material {
	area, holey := image.Rect(0, 0, int(r.SkinWidth), int(r.SkinHeight)), r.Flags&holeyFlag != 0
	diffuse, glow := image.NewNRGBA(area), image.NewNRGBA(area)
	material := scene.NewMaterial(name)
	for i, index := range indices {
		if holey && index == 255 {
			continue
		}
		rgb := palette[3*int(index):][:3]
		copy(diffuse.Pix[4*i:], rgb)
		diffuse.Pix[4*i+3] = 255
		if index >= firstFullbright {
			copy(glow.Pix[4*i:], rgb)
			material.Emission = mgl32.Vec3{0.5, 0.5, 0.5} // which brings even the shaded side to about full
		}
	}
	if holey {
		material.Alpha, material.AlphaLimit = scene.Mask, 0.5
	}
	material.Maps[scene.DiffuseMap].Image = r.job.Texture(reading.TextureRef{Name: name, Pixels: diffuse})
	if material.Emission != (mgl32.Vec3{}) {
		material.Maps[scene.EmissionMap].Image = r.job.Texture(reading.TextureRef{Name: name + " fullbright", Pixels: glow})
	}
	return material
}

func findPalette(job *reading.Job) []byte {
	for _, name := range []string{"palette.lmp", "gfx/palette.lmp"} {
		if file, found := texture.FindShared(job.File.Dir(), name); found {
			if data, err := file.Read(); err == nil && len(data) >= paletteSize {
				return data
			}
		}
	}
	job.Add(noPalette, job.At(""), "no palette.lmp of %d bytes was found, so the skin's colours are a guess", paletteSize)
	return guessedPalette()
}

// guessedPalette has the layout of Quake's: sixteen ramps of sixteen, of which the ninth to the fourteenth darken.
func guessedPalette() []byte {
	brightest := [16][3]int{
		{235, 235, 235}, {145, 110, 40}, {140, 140, 200}, {105, 105, 15}, {130, 0, 0}, {175, 105, 35}, {255, 200, 30}, {225, 180, 150},
		{170, 140, 165}, {185, 115, 160}, {220, 195, 185}, {110, 130, 125}, {255, 245, 30}, {0, 0, 255}, {250, 210, 130}, {255, 120, 80},
	}
	var palette []byte
	for index := range 256 {
		level := index%16 + 1
		if ramp := index / 16; ramp >= 8 && ramp < 14 {
			level = 16 - index%16
		}
		for _, channel := range brightest[index/16] {
			palette = append(palette, byte(channel*level/16))
		}
	}
	return palette
}

func (r *mdlReader) readTriangles() {
	uvs := r.Take("texture coordinates", int(r.Points), 12)
	size := mgl32.Vec2{float32(max(1, r.SkinWidth)), float32(max(1, r.SkinHeight))}
	for triangle := range slices.Chunk(r.Take("triangles", int(r.Triangles), 16), 16) {
		var vertices [3]packedVertex
		for c := range vertices {
			point := raw.Int32(triangle, 1+c)
			if point < 0 || point >= int(r.Points) {
				r.Fail("triangle %d uses point %d of %d", len(r.mesh.Indices)/3, point, r.Points)
				return
			}
			// The skin has the front on its left and the back on its right, and a point on the seam is in both.
			across, down := raw.Int32(uvs, 3*point+1), raw.Int32(uvs, 3*point+2)
			if onSeam, onBack := raw.Int32(uvs, 3*point) != 0, raw.Int32(triangle, 0) == 0; onSeam && onBack {
				across += int(r.SkinWidth) / 2
			}
			vertices[c] = packedVertex{point, mgl32.Vec2{(float32(across) + 0.5) / size[0], (float32(down) + 0.5) / size[1]}}
		}
		r.mesh.addTriangle(vertices)
	}
}

// readFrames makes a sequence of each group of frames, and joins the others by name.
func (r *mdlReader) readFrames() (sequences []sequence) {
	const boundsSize, nameSize = 8, 16
	frameSize := boundsSize + nameSize + 4*int(r.Points)
	unpack := func(count int) (names []string) {
		for frame := range slices.Chunk(r.Take("frames", count, frameSize), max(1, frameSize)) {
			names = append(names, text.Name(frame[boundsSize:][:nameSize]))
			r.mesh.unpackFrame(r.job, r.Reader, names[len(names)-1], frame[boundsSize+nameSize:], r.Scale, r.mdlHeader.Offset)
		}
		return names
	}
	var loose []string
	joinLoose := func() {
		sequences = append(sequences, sequencesByName(loose, len(r.mesh.Targets)-len(loose))...)
		loose = nil
	}
	for frame := 0; frame < int(r.Frames) && r.Err() == nil; frame++ {
		if r.number("a frame") == 0 {
			loose = append(loose, unpack(1)...)
			continue
		}
		joinLoose()
		count, first := r.number("a group of frames"), len(r.mesh.Targets)
		r.Take("bounds", 1, boundsSize)
		ends := r.Take("times of frames", count, 4)
		if names := unpack(count); len(names) == 0 {
			r.Fail("a group has no frames")
		} else {
			sequences = append(sequences, groupSequence(sequencesByName(names, first)[0].name, first, ends))
		}
	}
	joinLoose()
	return sequences
}

// groupSequence gets the time at which each frame ends. Where those make no sense, the frames are even.
func groupSequence(name string, first int, ends []byte) sequence {
	t := sequence{name: name, frames: frameRange(first, len(ends)/4), rate: defaultRate}
	times := []float32{0}
	for i := range t.frames {
		times = append(times, raw.Float(ends, i))
		if !(times[i+1] > times[i] && times[i+1] < 1e6) {
			return t
		}
	}
	t.times, t.rate = times, float64(len(t.frames))/float64(times[len(t.frames)])
	return t
}
