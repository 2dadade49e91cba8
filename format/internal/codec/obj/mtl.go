package obj

import (
	"image"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/texture"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

var (
	unknownMaterial = reading.Warning("material-unknown", "Add it to the material library, or correct its name.")
	badStatement    = reading.Warning("value-invalid", "Correct the value.")
)

var trailingOptions = regexp.MustCompile(`^\s*([^-\s].*\.\w+)\s+(-(?:bm|o|s|clamp)\s.*)$`)

// A library holds the materials of all the MTL files that a model names.
type library struct {
	job    *reading.Job
	byName map[string]scene.Material
	usedAt map[string]int // a line of the model, by name
	opened []string
	sought map[string]bool   // what each "mtllib" has said
	names  []string          // of the materials, in order
	folded map[string]string // the same, by their lower case
	// incomplete says that a library is missing, which explains any unknown material.
	incomplete bool
}

// maxLibraries bounds the searching that a model can ask for.
const maxLibraries = 1000

func newLibrary(job *reading.Job) library {
	return library{job: job, byName: map[string]scene.Material{}, usedAt: map[string]int{}, sought: map[string]bool{}}
}

// index sorts the names, once all the libraries have been read.
func (b *library) index() {
	if b.folded != nil && len(b.names) == len(b.byName) {
		return
	}
	b.names, b.folded = slices.Sorted(maps.Keys(b.byName)), map[string]string{}
	for _, name := range slices.Backward(b.names) {
		b.folded[strings.ToLower(name)] = name
	}
}

func plainMaterial(name string) scene.Material {
	material := scene.NewMaterial(name)
	material.Color, material.DoubleSided, material.Alpha = scene.PlainColor(), true, scene.Blend
	return material
}

func (b *library) material(name string, hasVertexColors bool) scene.Material {
	if file, found := b.job.File.Dir().Find(b.job.File.Stem() + ".mtl"); found && name != "" && len(b.opened) == 0 {
		b.read(file) // the model names no library
	}
	material, known := b.byName[name]
	if known {
		return material
	}
	b.index()
	bare, _, _ := strings.Cut(name, "#")
	if other, known := b.folded[strings.ToLower(strings.TrimSpace(bare))]; known {
		return b.byName[other]
	}
	if name != "" && len(b.opened) > 0 && !b.incomplete && !b.job.Full(unknownMaterial) {
		b.job.Add(unknownMaterial, b.job.At(reading.Line(b.usedAt[name])), "no material library has %q%s", name, reading.DidYouMean(name, b.names))
	}
	material = plainMaterial(name)
	if hasVertexColors {
		material.Color = mgl32.Vec4{1, 1, 1, 1}
	}
	return material
}

// open takes the text as one name with spaces in it, or else as several names. A model that was renamed along with its
// library still finds it.
func (b *library) open(written string, line int) {
	if b.sought[written] {
		return
	}
	folder := b.job.File.Dir()
	for _, names := range [][]string{{written}, strings.Fields(written), {b.job.File.Stem() + ".mtl"}} {
		found := false
		for _, name := range names {
			b.sought[name] = true
			if len(b.sought) > maxLibraries {
				b.incomplete = true
				b.job.Add(badStatement, b.job.At(""), "it names material libraries over the limit of %d; the rest are not read", maxLibraries)
				return
			}
			if file, exists := texture.FindFile(folder, name); exists {
				found = true
				b.read(file)
			}
		}
		if found {
			return
		}
	}
	b.incomplete = true
	b.job.Add(reading.MissingFile, b.job.At(reading.Line(line)), "the material library %q was not found", written)
}

// A materialDefinition gathers one material's statements, since their order is free.
type materialDefinition struct {
	scene.Material
	refs        [scene.MapKinds]*reading.TextureRef
	opacity     *reading.TextureRef
	matte       bool
	hasDissolve bool
}

func (b *library) read(file vfs.Path) {
	if slices.Contains(b.opened, file.String()) {
		return
	}
	b.opened = append(b.opened, file.String())
	job := b.job.For(file)
	data, err := file.Read()
	if err != nil {
		b.incomplete = true
		job.Add(reading.MissingFile, job.At(""), "%v", err)
	}
	var definitions []*materialDefinition
	for l := (lineReader{data: text.Decode(data)}); l.next(); {
		keyword := strings.ToLower(string(l.word()))
		if keyword == "newmtl" {
			definitions = append(definitions, &materialDefinition{Material: plainMaterial(l.rest())})
		} else if len(definitions) > 0 {
			ref := reading.TextureRef{Where: job.At(reading.Line(l.number)), Folders: []vfs.Path{file.Dir(), b.job.File.Dir()}}
			if err := definitions[len(definitions)-1].statement(keyword, &l, ref); err != nil {
				job.Add(badStatement, ref.Where, "%s is ignored: %v", keyword, err)
			}
		}
	}
	for _, d := range definitions {
		b.byName[d.Name] = d.finish(job)
	}
}

func (d *materialDefinition) statement(keyword string, l *lineReader, ref reading.TextureRef) error {
	slots := map[string]scene.MapKind{
		"map_kd": scene.DiffuseMap, "map_ks": scene.SpecularMap, "map_ke": scene.EmissionMap, "map_emissive": scene.EmissionMap,
		"norm": scene.NormalMap, "map_kn": scene.NormalMap, "bump": scene.NormalMap, "map_bump": scene.NormalMap,
	}
	if kind, isMap := slots[keyword]; isMap || keyword == "map_d" {
		// Some exporters put the options after the name.
		if parts := trailingOptions.FindSubmatch(l.line); parts != nil {
			l.line = slices.Concat(parts[2], []byte(" "), parts[1])
		}
		use, strength := readMapOptions(l)
		ref.Name = l.rest()
		switch {
		case ref.Name == "":
		case !isMap:
			d.opacity = &ref
		case strings.HasSuffix(keyword, "bump"):
			ref.Filters, d.NormalScale = []reading.Filter{{Kind: reading.HeightsIfGrey}}, strength
			fallthrough
		default:
			d.Maps[kind], d.refs[kind] = use, &ref
		}
		return nil
	}
	if !slices.Contains([]string{"kd", "ks", "ke", "ns", "d", "tr", "illum"}, keyword) {
		return nil
	}
	var numbers [3]float64
	count, err := l.numbers(numbers[:], 1)
	if count == 0 {
		return err
	}
	first := float32(numbers[0])
	color := mgl32.Vec3{first, first, first}
	if count == len(color) {
		color[1], color[2] = float32(numbers[1]), float32(numbers[2])
	}
	switch keyword {
	case "kd":
		d.Color = color.Vec4(d.Color[3])
	case "ks":
		d.Specular = color
	case "ke":
		d.Emission = color
	case "ns":
		d.Glossiness = first
	case "illum":
		d.matte = first < 2
	case "d":
		d.Color[3], d.hasDissolve = first, true
	case "tr":
		if !d.hasDissolve {
			d.Color[3] = 1 - first
		}
	}
	return nil
}

// readMapOptions leaves the reader at the file's name.
func readMapOptions(l *lineReader) (use scene.Map, strength float32) {
	arguments := map[string]int{
		"-blendu": 1, "-blendv": 1, "-cc": 1, "-clamp": 1, "-imfchan": 1, "-type": 1, "-colorspace": 1, // words
		"-bm": -1, "-boost": -1, "-texres": -1, "-mm": -2, "-o": -3, "-s": -3, "-t": -3, // up to that many numbers
	}
	offset, scale, strength := mgl32.Vec3{}, mgl32.Vec3{1, 1, 1}, 1
	for {
		ahead := *l
		option := strings.ToLower(string(ahead.word()))
		count, known := arguments[option]
		if !known {
			break
		}
		*l = ahead
		if count > 0 && string(l.word()) == "on" && option == "-clamp" {
			use.WrapU, use.WrapV = scene.Clamp, scene.Clamp
		}
		for i := range -count {
			number, ok := text.Number(ahead.word())
			if !ok {
				break
			}
			*l = ahead
			switch option {
			case "-o":
				offset[i] = float32(number)
			case "-s":
				scale[i] = float32(number)
			case "-bm":
				strength = float32(number)
			}
		}
	}
	if offset.Vec2() != (mgl32.Vec2{}) || scale.Vec2() != (mgl32.Vec2{1, 1}) {
		// The options count v from the bottom.
		use.Transform = new(mgl32.Translate2D(offset[0], 1-scale[1]-offset[1]).Mul3(mgl32.Scale2D(scale[0], scale[1])))
	}
	return use, strength
}

// finish lets a map replace its colour, as the programs that write these files do.
func (d *materialDefinition) finish(job *reading.Job) scene.Material {
	white := mgl32.Vec3{1, 1, 1}
	d.Specular = d.Specular.Mul(0.5)
	if d.matte || d.Glossiness <= 1 { // four lights would wash out what was tuned under one
		d.Specular = mgl32.Vec3{}
	}
	if d.Color[3] <= 0 { // exporters disagree on which end is opaque, and nobody means a mesh to be invisible
		d.Color[3] = 1
	}
	if d.opacity != nil && d.refs[scene.DiffuseMap] == nil {
		blank := &image.NRGBA{Pix: []byte{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
		d.Maps[scene.DiffuseMap].Image = job.Texture(reading.TextureRef{Name: d.opacity.Name, Pixels: blank, Opacity: d.opacity})
	}
	for kind, ref := range d.refs {
		if ref == nil {
			continue
		}
		switch scene.MapKind(kind) {
		case scene.DiffuseMap:
			d.Color, ref.Opacity = white.Vec4(d.Color[3]), d.opacity
		case scene.SpecularMap:
			d.Specular, d.Glossiness = white, max(d.Glossiness, 8)
		case scene.EmissionMap:
			d.Emission = white
		}
		d.Maps[kind].Image = job.Texture(*ref)
	}
	return d.Material
}
