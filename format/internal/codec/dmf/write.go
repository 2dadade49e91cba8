package dmf

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/text/encoding/charmap"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// KeepsAll reports whether a model is written from what its own DMF file said, and not from how it shows.
func KeepsAll(model *scene.Model) bool {
	return model.DMF != nil && model.Orientation == mgl32.Ident4() && len(model.Parts) == len(model.DMF.Parts)
}

// Write is a writing.Func. It lays the file out as the format's own editor does.
func Write(job *writing.Job) ([]byte, error) {
	file := job.Model.DMF
	if KeepsAll(job.Source) {
		job.ReportLossesExcept(^(writing.Clips | writing.States | writing.Deformers))
		copyTextures(job)
	} else {
		file = describe(job)
		if len(file.Parts)+len(file.Bones)+len(job.Model.Shapes) == 0 {
			return nil, job.NoTriangles()
		}
	}
	w := writer{job: job, unknown: map[unknownPlace][]string{}, counts: map[string]int{}}
	for _, u := range file.Unknown {
		place := unknownPlace{u.Section, u.Index}
		w.unknown[place] = append(w.unknown[place], u.Text)
	}
	w.line(0, magic)
	w.line(0, "FilterType(%s)", file.FilterType)
	w.line(0, "CullingType(%s)", file.CullingType)
	if file.BoundMultiplier != 1 {
		w.numbers(0, "", "BoundMultiplier", file.BoundMultiplier)
	}
	w.close(modelSection, 0)
	for _, shape := range job.Model.Shapes {
		shape.Points = slices.Clone(shape.Points)
		w.shape(mirrorShape(shape))
	}
	for i := range file.Bones {
		w.bone(&file.Bones[i])
	}
	for i := range file.Parts {
		if err := job.Context.Err(); err != nil {
			return nil, err
		}
		w.part(&file.Parts[i])
	}
	return append(w.text, "\r\n"...), nil
}

// copyTextures puts the images under the names that the file has for them.
func copyTextures(job *writing.Job) {
	written := map[string]bool{}
	for i, part := range job.Model.DMF.Parts {
		maps := &job.Model.Materials[i].Maps
		for channel, image := range []*scene.Image{maps[scene.DiffuseMap].Image, cmp.Or(maps[scene.LightMap].Image, maps[scene.NormalMap].Image)} {
			stem := path.Base(strings.ReplaceAll(strings.TrimSpace(part.Textures[channel]), `\`, "/"))
			if slices.Contains(imagecodec.Extensions, strings.ToLower(path.Ext(stem))) {
				stem = writing.ImageStem(stem)
			}
			switch {
			case image == nil || written[strings.ToLower(stem)]:
			case writing.IsPlaceholder(image):
				job.ReportMissingImage(image)
			case filepath.Dir(image.Source) != job.Folder || !strings.EqualFold(writing.ImageStem(image.Source), stem):
				written[strings.ToLower(stem)] = true
				job.AddImage(writing.ReplaceForbidden(stem, `<>:"|?*`), image)
			}
		}
	}
}

type unknownPlace struct {
	section string
	index   int
}

type writer struct {
	job     *writing.Job
	text    []byte
	unknown map[unknownPlace][]string
	counts  map[string]int // of the sections written
}

func (w *writer) newLine(depth int) {
	if len(w.text) > 0 {
		w.text = append(append(w.text, "\r\n"...), "\t\t"[:depth]...)
	}
}

// line writes text in Windows-1252, since the engine takes one byte a character.
func (w *writer) line(depth int, format string, args ...any) {
	w.newLine(depth)
	for _, r := range fmt.Sprintf(format, args...) {
		encoded, fits := charmap.Windows1252.EncodeRune(r)
		if !fits {
			encoded = '_'
			w.job.ReportLoss("DMF has only the letters of Windows-1252, so others become _")
		}
		w.text = append(w.text, encoded)
	}
}

// group adds properties to the line. Their names are the prefix and each of the words.
func (w *writer) group(prefix, words, index string, values ...float32) {
	i := 0
	for word := range strings.SplitSeq(words, " ") {
		w.open(prefix, word, index)
		w.text = append(writing.AppendNumber(w.text, values[i]), ')')
		i++
	}
}

func (w *writer) open(prefix, word, index string) {
	if end := w.text[len(w.text)-1]; end == ')' || end == '>' {
		w.text = append(w.text, ' ')
	}
	w.text = append(append(append(append(w.text, prefix...), word...), index...), '(')
}

func (w *writer) numbers(depth int, prefix, words string, values ...float32) {
	w.newLine(depth)
	w.group(prefix, words, "", values...)
}

// close ends a section with the statements outside the grammar that it had.
func (w *writer) close(section string, depth int) {
	for _, text := range w.unknown[unknownPlace{section, w.counts[section]}] {
		w.line(depth, "%s", text)
	}
	w.counts[section]++
}

func (w *writer) named(section, name string) {
	if name == "" {
		w.line(0, "<%s>", section)
	} else {
		w.line(0, "<%s> Name(%s)", section, name)
	}
}

const xyz = "X Y Z"

func (w *writer) shape(shape scene.Shape) {
	w.named(shapeSection, shape.Name)
	w.line(1, "ShapeType(%d)", shape.Type)
	w.line(1, "CollisionType(%d)", shape.CollisionType)
	w.numbers(1, "", "Radius", shape.Radius)
	for axis, name := range []string{"HalfWidth", "HalfHeight", "HalfDepth"} {
		w.numbers(1, "", name, shape.HalfSize[axis])
	}
	w.numbers(1, "Pos", xyz, shape.Position[:]...)
	for axis, name := range []string{"XAxis", "YAxis", "ZAxis"} {
		w.numbers(1, name, xyz, shape.Axes[axis][:]...)
	}
	w.close(shapeSection, 1)
	for _, point := range shape.Points {
		w.line(1, "<%s>", pointSection)
		w.group("", xyz, "", point.Position[:]...)
		w.group("D", xyz, "", point.Direction[:]...)
		w.close(pointSection, 2)
	}
}

// bone always gives the axes and the length, since the engine's defaults for them are not known for sure.
func (w *writer) bone(bone *scene.DMFBone) {
	w.named(boneSection, bone.Name)
	if bone.Parent != scene.None {
		w.line(1, "ParentIndex(%d)", bone.Parent)
	}
	if bone.HasObjectSpace {
		w.numbers(1, "ObjectSpace", xyz, bone.ObjectSpace[:]...)
	}
	if bone.ParentSpace != (mgl32.Vec3{}) {
		w.numbers(1, "ParentSpace", xyz, bone.ParentSpace[:]...)
	}
	w.numbers(1, "YAxis", xyz, bone.YAxis[:]...)
	w.numbers(1, "ZAxis", xyz, bone.ZAxis[:]...)
	w.numbers(1, "", "Length", bone.Length)
	if bone.UserData != (mgl32.Vec3{}) {
		w.numbers(1, "UserData", xyz, bone.UserData[:]...)
	}
	w.close(boneSection, 1)
}

func (w *writer) part(part *scene.DMFPart) {
	w.named(partSection, part.Name)
	channels := func(property string, names *[scene.DMFChannels]string) {
		for channel, name := range names {
			if name != "" {
				w.line(1, "%s[%d](%s)", property, channel, name)
			}
		}
	}
	channels("Shader", &part.Shaders)
	channels("Texture", &part.Textures)
	for channel, override := range part.Overrides {
		if override != scene.None {
			w.line(1, "TextureOverride[%d](%d)", channel, override)
		}
	}
	if part.Detail.Min != 0 {
		w.line(1, "MinDetailLevel(%d)", part.Detail.Min)
	}
	if part.Detail.Max != scene.MaxDetail {
		w.line(1, "MaxDetailLevel(%d)", part.Detail.Max)
	}
	w.close(partSection, 1)
	for vertices := range slices.Chunk(part.Corners, 3) {
		w.newLine(1)
		w.text = append(w.text, "<"+triangleSection+">"...)
		for c := range vertices {
			w.vertex(&vertices[c], [...]string{"[0]", "[1]", "[2]"}[c])
		}
		w.close(triangleSection, 2)
	}
}

// vertex leaves a default out only with its whole group, as real files do.
func (w *writer) vertex(c *scene.DMFCorner, index string) {
	w.newLine(2)
	for axis, number := range c.Position {
		w.open("", "XYZ"[axis:axis+1], index)
		w.text = append(strconv.AppendFloat(w.text, number, 'f', -1, 64), ')')
	}
	w.group("N", xyz, index, c.Normal[:]...)
	for set, names := range [...]string{"U1 V1", "U2 V2"} {
		if c.UV[set] != (mgl32.Vec2{}) {
			w.group("", names, index, c.UV[set][:]...)
		}
	}
	if c.Color != (mgl32.Vec4{1, 1, 1, 1}) {
		w.group("C", "R G B A", index, c.Color[:]...)
	}
	if c.A != (mgl32.Vec4{}) {
		w.group("A", xyz+" W", index, c.A[:]...)
	}
	if c.B != (mgl32.Vec4{}) {
		w.group("B", xyz+" W", index, c.B[:]...)
	}
	if c.HasBone {
		w.group("BD", xyz+" W", index, c.Bone[:]...)
	}
}
