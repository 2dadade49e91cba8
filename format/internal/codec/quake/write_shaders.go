package quake

import (
	"bytes"
	"fmt"
	"image/color"
	"image/jpeg"
	"slices"
	"strings"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/writing"
	"plinth/scene"
)

const noDrawShader = "textures/common/nodraw"

// A shaderWriter gives an MD3's surfaces their shaders' names. It writes the images, and a script for what a plain image
// cannot say.
type shaderWriter struct {
	job    *writing.Job
	names  map[int]string // by material
	images map[imageUse]string
	script []byte
}

// An imageUse has a file of its own, since a script for an image's name applies wherever that is used.
type imageUse struct {
	image *scene.Image
	// The statements of that script, if there is one.
	shader, stage string
}

func newShaderWriter(job *writing.Job) *shaderWriter {
	return &shaderWriter{job: job, names: map[int]string{}, images: map[imageUse]string{}}
}

func (w *shaderWriter) nameOf(material int) string {
	name, known := w.names[material]
	if known {
		return name
	}
	switch m := &w.job.Model.Materials[material]; {
	case m.DrawsNothing():
		name = noDrawShader
	case m.Script != nil:
		name = w.addScript(m.Script)
	default:
		name = w.addMaterial(m, diffuseOf(w.job, material))
	}
	w.names[material] = name
	return name
}

func (w *shaderWriter) addMaterial(m *scene.Material, diffuse *scene.Image) string {
	use := imageUse{image: diffuse}
	if m.DoubleSided {
		use.shader = "\tcull none\n"
	}
	switch {
	case diffuse == nil || diffuse.Opaque || m.Alpha == scene.Opaque:
	case m.Alpha == scene.Mask:
		use.stage = "\t\talphaFunc GE128\n"
		if m.AlphaLimit != 0.5 {
			w.job.ReportLoss("Quake III has no alpha cut-offs but 0.5, so those become 0.5")
		}
	default:
		use.stage = "\t\tblendFunc blend\n\t\talphaFunc GT0\n\t\tdepthWrite\n"
	}
	plain := use.shader+use.stage == "" && m.Equation != scene.Unlit
	switch {
	case diffuse == nil && plain:
		return ""
	case diffuse == nil:
		use.image = w.job.WhiteImage()
	case plain || writing.IsPlaceholder(diffuse):
		return w.addImage(imageUse{image: diffuse})
	}
	if m.Equation == scene.Unlit {
		use.stage += "\t\trgbGen identity\n"
	} else {
		use.stage += "\t\trgbGen lightingDiffuse\n"
	}
	if name, known := w.images[use]; known {
		return name
	}
	name := w.addImage(use)
	stem, _, _ := strings.Cut(name, ".")
	w.script = fmt.Appendf(w.script, "%s\n{\n%s\t{\n\t\tmap %s\n%s\t}\n}\n\n", stem, use.shader, name, use.stage)
	return name
}

// addScript writes a script's statements as they were read, but for the names of its images.
func (w *shaderWriter) addScript(script *scene.ShaderScript) string {
	name := gamePath(w.job, w.job.NewImageStem(writing.ImageStem(script.Name)+"_shader"))
	text := fmt.Appendf(nil, "%s\n{\n", name)
	for _, statement := range script.Text {
		text = fmt.Appendf(text, "\t%s\n", statement)
	}
	for i := range script.Stages {
		stage := &script.Stages[i]
		text = fmt.Appendf(text, "\t{\n\t\t%s\n", w.mapStatement(stage))
		for _, statement := range stage.Text {
			keyword, _, _ := strings.Cut(strings.ToLower(statement), " ")
			if !slices.Contains([]string{"map", "clampmap", "animmap"}, keyword) {
				text = fmt.Appendf(text, "\t\t%s\n", statement)
			}
		}
		text = append(text, "\t}\n"...)
	}
	w.script = append(append(w.script, text...), "}\n\n"...)
	return name
}

func (w *shaderWriter) mapStatement(stage *scene.Stage) string {
	var files []string
	for _, frame := range stage.Frames {
		files = append(files, writing.ReplaceForbidden(w.addImage(imageUse{image: frame.Image}), ` "{}`))
	}
	switch {
	case len(files) == 0:
		return "map $whiteimage"
	case len(files) > 1:
		return fmt.Sprintf("animMap %g %s", stage.FrameRate, strings.Join(files, " "))
	case stage.Frames[0].WrapU == scene.Clamp:
		return "clampmap " + files[0]
	default:
		return "map " + files[0]
	}
}

// addImage returns the game's path of a TGA or a JPEG. An absent image keeps the name that it had.
func (w *shaderWriter) addImage(use imageUse) string {
	if writing.IsPlaceholder(use.image) {
		return w.job.ImageFile(use.image)
	}
	if w.images[use] == "" {
		file := writing.File{Name: w.job.NewImageStem(use.image.Name) + ".jpg", Data: use.image.File}
		if !isBaselineColorJPEG(file.Data) {
			file = writing.File{Name: strings.TrimSuffix(file.Name, ".jpg") + ".tga", Data: imagecodec.EncodeTGA(use.image.Pixels)}
		}
		w.job.Files = append(w.job.Files, file)
		w.images[use] = gamePath(w.job, file.Name)
	}
	return w.images[use]
}

// isBaselineColorJPEG reports whether a file is of the one kind of JPEG that Quake III decodes.
func isBaselineColorJPEG(data []byte) bool {
	const progressiveMarker = "\xff\xc2"
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	return err == nil && config.ColorModel == color.YCbCrModel && !bytes.Contains(data, []byte(progressiveMarker))
}

func (w *shaderWriter) finish() {
	if len(w.script) > 0 {
		name := w.job.Stem + "_materials.shader"
		w.job.Add(name, w.script)
		w.job.ReportLoss("Quake III reads %s only from its scripts folder, and needs it for blending, cut-outs, back faces and effects", name)
	}
}
