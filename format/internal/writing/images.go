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

// WhiteImage returns a small white image.
func (j *Job) WhiteImage() *scene.Image {
	const side = 4
	if j.derived[derivation{}] == nil {
		pixels := &image.NRGBA{Pix: bytes.Repeat([]byte{255}, 4*side*side), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}
		j.derived[derivation{}] = &scene.Image{Name: "plain", Source: "plain", Pixels: pixels, Opaque: true}
	}
	return j.derived[derivation{}]
}

func (j *Job) tinted(img *scene.Image, tint mgl32.Vec4, opaque bool) *scene.Image {
	tint = Clamped(tint)
	if tint.ApproxEqualThreshold(white, 1e-3) && (img == nil || img.Opaque || !opaque) {
		return img
	}
	return j.derive(derivation{from: cmp.Or(img, j.WhiteImage()), tint: tint, opaque: opaque})
}

// GreenUp returns a normal map whose green points to the top of the image.
func (j *Job) GreenUp(normals *scene.Image) *scene.Image {
	if normals == nil || !normals.GreenDown {
		return normals
	}
	return j.derive(derivation{from: normals, tint: white, flipGreen: true})
}

// GreenDown returns a normal map whose green points to the bottom of the image, as Doom 3's does.
func (j *Job) GreenDown(normals *scene.Image) *scene.Image {
	if normals == nil || normals.GreenDown {
		return normals
	}
	return j.derive(derivation{from: normals, tint: white, flipGreen: true})
}

func (j *Job) derive(how derivation) *scene.Image {
	if IsPlaceholder(how.from) {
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

// IsPlaceholder reports whether an image only stands in for one that could not be had.
func IsPlaceholder(img *scene.Image) bool { return img.Source == "" }

// Encode returns an image as the content of a PNG or a JPEG file, and the extension of that.
func Encode(img *scene.Image) (data []byte, ext string) {
	if bytes.HasPrefix(img.File, []byte("\xff\xd8")) {
		return img.File, ".jpg"
	}
	return EncodePNG(img), ".png"
}

// EncodePNG is Encode where the kind of file is fixed.
func EncodePNG(img *scene.Image) []byte {
	if bytes.HasPrefix(img.File, []byte("\x89PNG")) {
		return img.File
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img.Pixels); err != nil {
		panic(fmt.Sprintf("the image %q has no pixels: %v", img.Name, err))
	}
	return file.Bytes()
}

// ImageStem returns an image's name without its folders and its extension.
func ImageStem(name string) string {
	base := path.Base(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	return strings.TrimSuffix(base, path.Ext(base))
}

// reserveSourceNames keeps the names of the model's own textures from being handed out, so that not even a forced export
// into their folder replaces one.
func (j *Job) reserveSourceNames() {
	folder, _ := filepath.Abs(j.Folder)
	spared := map[string]bool{}
	for _, material := range j.Source.Materials {
		for _, use := range material.AllMaps() {
			if spared[use.Image.Source] {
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
	j.imageNames.MaxBytes = 56 // the Quake formats have 64 for a name
	prefix, stem := SafeName(j.Stem), strings.Trim(SafeName(ImageStem(name)), "_")
	if len(stem) > len(prefix) && strings.EqualFold(stem[:len(prefix)+1], prefix+"_") {
		return j.imageNames.Unique(prefix + stem[len(prefix):])
	}
	return j.imageNames.Unique(prefix + "_" + cmp.Or(stem, "texture"))
}

// ImageFile adds an image's file, once, and returns its name. An absent image keeps the name that it had.
func (j *Job) ImageFile(img *scene.Image) string {
	if IsPlaceholder(img) {
		j.ReportMissingImage(img)
		return img.Name
	}
	if j.imageFiles[img] == "" {
		j.imageFiles[img] = j.AddImage(j.NewImageStem(img.Name), img)
	}
	return j.imageFiles[img]
}

// AddImage adds an image's file under a given stem, and returns its name.
func (j *Job) AddImage(stem string, img *scene.Image) string {
	data, ext := Encode(img)
	j.Files = append(j.Files, File{Name: stem + ext, Data: data, Image: img})
	return stem + ext
}

// ReportMissingImage tells of an absent image.
func (j *Job) ReportMissingImage(img *scene.Image) {
	j.ReportLoss("the texture %q is missing, so no image is written for it", img.Name)
}
