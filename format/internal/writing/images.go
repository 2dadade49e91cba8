package writing

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A derivation says how one image is made from another, so that it is made once.
type derivation struct {
	from              *scene.Image
	tint              mgl32.Vec4
	opaque, flipGreen bool
}

// Blank returns a small white image.
func (j *Job) Blank() *scene.Image {
	const side = 4
	if j.derived[derivation{}] == nil {
		pixels := &image.NRGBA{Pix: bytes.Repeat([]byte{255}, 4*side*side), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}
		j.derived[derivation{}] = &scene.Image{Name: "plain", Source: "plain", Pixels: pixels, Opaque: true}
	}
	return j.derived[derivation{}]
}

func (j *Job) tinted(picture *scene.Image, tint mgl32.Vec4, opaque bool) *scene.Image {
	tint = Clamped(tint)
	if tint.ApproxEqualThreshold(white, 1e-3) && (picture == nil || picture.Opaque || !opaque) {
		return picture
	}
	return j.derive(derivation{from: cmp.Or(picture, j.Blank()), tint: tint, opaque: opaque})
}

// GreenUp returns a normal map whose green points to the top of the image.
func (j *Job) GreenUp(normals *scene.Image) *scene.Image {
	if normals == nil || !normals.GreenDown {
		return normals
	}
	return j.derive(derivation{from: normals, tint: white, flipGreen: true})
}

func (j *Job) derive(how derivation) *scene.Image {
	if Absent(how.from) {
		return how.from
	}
	if j.derived[how] != nil {
		return j.derived[how]
	}
	pixels := *how.from.Pixels
	pixels.Pix = slices.Clone(pixels.Pix)
	for i, value := range pixels.Pix {
		switch channel := i % 4; {
		case channel == 1 && how.flipGreen:
			pixels.Pix[i] = 255 - value
		case channel == 3 && how.opaque:
			pixels.Pix[i] = 255
		default:
			pixels.Pix[i] = uint8(float32(value)*how.tint[channel] + 0.5)
		}
	}
	j.derived[how] = &scene.Image{Name: how.from.Name, Source: how.from.Source, Pixels: &pixels, Opaque: pixels.Opaque()}
	return j.derived[how]
}

// Absent reports whether an image only stands in for one that could not be had.
func Absent(picture *scene.Image) bool { return picture.Source == "" }

// Encode returns an image as the content of a PNG or a JPEG file, and the extension of that.
func Encode(picture *scene.Image) (data []byte, ext string) {
	if bytes.HasPrefix(picture.File, []byte("\xff\xd8")) {
		return picture.File, ".jpg"
	}
	return EncodePNG(picture), ".png"
}

// EncodePNG is Encode where the kind of file is fixed.
func EncodePNG(picture *scene.Image) []byte {
	if bytes.HasPrefix(picture.File, []byte("\x89PNG")) {
		return picture.File
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture.Pixels); err != nil {
		panic(fmt.Sprintf("the image %q has no pixels: %v", picture.Name, err))
	}
	return file.Bytes()
}

// ImageStem returns an image's name without its folders and its extension.
func ImageStem(name string) string {
	base := path.Base(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	return strings.TrimSuffix(base, path.Ext(base))
}

// spareSources keeps the names of the model's own textures from being handed out, so that not even a forced export
// into their folder replaces one.
func (j *Job) spareSources() {
	folder, _ := filepath.Abs(j.Folder)
	spared := map[string]bool{}
	for _, material := range j.Given.Materials {
		for _, use := range material.Maps {
			if use.Image == nil || spared[use.Image.Source] {
				continue
			}
			if source, _ := filepath.Abs(use.Image.Source); filepath.Dir(source) == folder {
				spared[use.Image.Source] = true
				j.imageNames.Unique(ImageStem(source))
			}
		}
	}
}

// NewImageStem returns an unused name for an image file. It begins with the model's, so that several exports can
// share a folder.
func (j *Job) NewImageStem(name string) string {
	j.imageNames.MostBytes = 56 // the Quake formats have 64 for a name
	own, stem := Word(j.Stem), strings.Trim(Word(ImageStem(name)), "_")
	if len(stem) > len(own) && strings.EqualFold(stem[:len(own)+1], own+"_") {
		return j.imageNames.Unique(own + stem[len(own):])
	}
	return j.imageNames.Unique(own + "_" + cmp.Or(stem, "texture"))
}

// ImageFile adds an image's file, once, and returns its name. An absent image keeps the name that it had.
func (j *Job) ImageFile(picture *scene.Image) string {
	if Absent(picture) {
		j.LoseImage(picture)
		return picture.Name
	}
	if j.imageFiles[picture] == "" {
		j.imageFiles[picture] = j.AddImage(j.NewImageStem(picture.Name), picture)
	}
	return j.imageFiles[picture]
}

// AddImage adds an image's file under a given stem, and returns its name.
func (j *Job) AddImage(stem string, picture *scene.Image) string {
	data, ext := Encode(picture)
	j.Files = append(j.Files, File{Name: stem + ext, Data: data, Image: picture})
	return stem + ext
}

// LoseImage tells of an absent image.
func (j *Job) LoseImage(picture *scene.Image) {
	j.Lose("the texture %q is missing, so no image is written for it", picture.Name)
}
