package fbx

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"image"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/reading"
	"plinth/scene"
)

// A binding is a texture as a material uses it.
type binding struct {
	ref      reading.TextureRef
	sampling scene.Map // without its image and the index of its UV set
	uvSet    string
	// lightMap is a layer that multiplies this one, and has other texture coordinates.
	lightMap *binding
}

// A textureLayer is one texture of a stack, which begins at the bottom.
type textureLayer struct {
	texture *object
	mode    int64 // of FbxLayeredTexture
	opacity float64
}

// layerModes holds the blend modes that can be flattened, by their numbers.
var layerModes = map[int64]imagecodec.BlendMode{
	0: imagecodec.BlendNormal, 4: imagecodec.BlendNormal, 5: imagecodec.BlendNormal, 1: imagecodec.BlendAdd, 14: imagecodec.BlendAdd,
	2: imagecodec.BlendMultiply, 3: imagecodec.BlendMultiplyTwice, 7: imagecodec.BlendDarken, 11: imagecodec.BlendLighten, 12: imagecodec.BlendScreen,
	22: imagecodec.BlendDifference, 24: imagecodec.BlendSubtract, 30: imagecodec.BlendOverlay,
}

// A textureTable finds the images of a file's textures.
type textureTable struct {
	*importer
	// embedded holds the Video that has the content, by its file's name. Others of that name lack it.
	embedded map[string]*object
	decoded  map[*object][]byte
}

func newTextureTable(im *importer) *textureTable {
	t := &textureTable{im, map[string]*object{}, map[*object][]byte{}}
	for _, o := range im.objects {
		if o.class == "Video" && len(o.child("Content").values()) > stringHeader {
			for _, name := range fileNames(o) {
				t.embedded[name] = o
			}
		}
	}
	return t
}

// fileNames returns the relative one first.
func fileNames(o *object) (names []string) {
	for _, key := range []string{"RelativeFilename", "FileName", "Filename"} {
		if name := o.child(key).first().text(); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (t *textureTable) content(video *object) []byte {
	data, known := t.decoded[video]
	if known {
		return data
	}
	r := video.child("Content")
	data = r.first().bytes()
	if t.fromText {
		var err error
		data, err = decodeBase64(r.values())
		if err != nil {
			t.warn(brokenTexture, video, "the embedded image %q cannot be used: %v", video.name, err)
		}
	}
	t.decoded[video] = data
	return data
}

// decodeBase64 takes strings that are each padded, or are one text cut up anywhere.
func decodeBase64(pieces values) (data []byte, err error) {
	var pending []byte
	for len(pieces) > 0 {
		pending = append(pending, pieces.next().bytes()...)
		if len(pieces) > 0 && (len(pending)%4 != 0 || !bytes.HasSuffix(pending, []byte("="))) {
			continue
		}
		data, err = base64.RawStdEncoding.AppendDecode(data, bytes.TrimRight(pending, "="))
		if err != nil {
			return nil, err
		}
		pending = pending[:0]
	}
	return data, nil
}

// bind returns nil for what is no texture, or has no image.
func (t *textureTable) bind(o *object, depth int) *binding {
	const deepest = 16
	if depth > deepest || o.class != "Texture" && o.class != "LayeredTexture" || !t.afford(o.record, 1024+len(o.sources)+(o.end-o.start)/16, 1) {
		return nil
	}
	if o.class == "LayeredTexture" {
		return t.flatten(layersOf(o), o, depth+1)
	}
	if ref := t.image(o); ref.Name != "" {
		return &binding{ref: ref, sampling: samplingOf(o), uvSet: o.text("UVSet")}
	}
	// It is a node of 3ds Max's shader graph. The first image that feeds it is the nearest thing to show.
	for _, source := range o.sources {
		if bound := t.bind(source.object, depth+1); bound != nil {
			if kind := o.text("3dsMax|MaxTexture"); kind != "MULTIOUTPUT_TO_OSLMap" && kind != "" && !strings.Contains(strings.ToLower(kind), "normal") {
				t.warn(leftOutTexture, o, "the texture %q is computed by a shader graph, and only its image %q is shown", o.label(), bound.ref.Name)
			}
			return bound
		}
	}
	if depth == 0 {
		t.warn(leftOutTexture, o, "the texture %q has no image, as a procedural one does not, so it is not shown", o.label())
	}
	return nil
}

// image returns a reference with no name if the texture names no file.
func (t *textureTable) image(texture *object) (ref reading.TextureRef) {
	names := fileNames(texture)
	var holder *object
	for video := range texture.sourcesOf("Video") {
		names = append(names, fileNames(video)...)
		if len(t.content(video)) > 0 {
			holder = video
			names = append(names, cmp.Or(video.name, "embedded"))
		}
	}
	for r := range texture.properties.children() { // an OSL bitmap has it among its parameters
		name, list := splitProperty(r)
		if file := list.next().text(); file != "" && strings.HasSuffix(strings.ToLower(string(name)), "|filename") {
			names = append(names, file)
		}
	}
	if len(names) == 0 {
		return ref
	}
	ref = reading.TextureRef{Name: names[0], Where: t.job.At("")}
	base := func(name string) string { return path.Base(strings.ReplaceAll(name, `\`, "/")) }
	for _, name := range names {
		holder = cmp.Or(holder, t.embedded[name])
		if base(name) != base(ref.Name) && !slices.Contains(ref.Aliases, name) {
			ref.Aliases = append(ref.Aliases, name)
		}
	}
	if holder != nil {
		ref.Data = t.content(holder)
	}
	return ref
}

func samplingOf(texture *object) (sampling scene.Map) {
	if texture.integer("WrapModeU", 0) == 1 {
		sampling.WrapU = scene.Clamp
	}
	if texture.integer("WrapModeV", 0) == 1 {
		sampling.WrapV = scene.Clamp
	}
	pair := func(name string, absent float64) mgl64.Vec3 {
		if numbers := array[float64](texture.child(name)); len(numbers) == 2 {
			return mgl64.Vec3{numbers[0], numbers[1]}
		}
		return mgl64.Vec3{absent, absent}
	}
	offset, scale := pair("ModelUVTranslation", 0), pair("ModelUVScaling", 1)
	if texture.has("Translation") || texture.has("Scaling") || scale[0] == 0 || scale[1] == 0 {
		offset, scale = texture.vector("Translation", mgl64.Vec3{}), texture.vector("Scaling", unitScale)
	}
	about := func(pivot string, m mgl64.Mat3) mgl64.Mat3 {
		p := texture.vector(pivot, mgl64.Vec3{})
		return mgl64.Translate2D(p[0], p[1]).Mul3(m).Mul3(mgl64.Translate2D(-p[0], -p[1]))
	}
	angle := mgl64.DegToRad(texture.vector("Rotation", mgl64.Vec3{})[2])
	matrix := mgl64.Translate2D(offset[0], offset[1]).
		Mul3(about("TextureRotationPivot", mgl64.HomogRotate2D(angle))).
		Mul3(about("TextureScalingPivot", mgl64.Scale2D(scale[0], scale[1])))
	if texture.integer("UVSwap", 0) != 0 {
		matrix = matrix.Mul3(mgl64.Mat3{0, 1, 0, 1, 0, 0, 0, 0, 1})
	}
	if matrix == mgl64.Ident3() || !(mgl64.Abs(matrix.Det()) > 0 && mgl64.Abs(matrix.Det()) < 1e12) {
		return sampling
	}
	flip := mgl64.Translate2D(0, 1).Mul3(mgl64.Scale2D(1, -1)) // V points up in the file, and down in a scene
	sampling.Transform = new(mgl32.Mat3)
	for i, element := range flip.Mul3(matrix).Mul3(flip) {
		sampling.Transform[i] = float32(element)
	}
	return sampling
}

func layersOf(layered *object) (layers []textureLayer) {
	modes, opacities := array[int64](layered.child("BlendModes")), array[float64](layered.child("Alphas"))
	for _, source := range layered.sources {
		layer := textureLayer{texture: source.object, opacity: 1}
		if i := len(layers); i < len(modes) && i < len(opacities) {
			layer.mode, layer.opacity = modes[i], opacities[i]
		}
		layers = append(layers, layer)
	}
	return layers
}

// flatten has the layers composited into one image, where their texture coordinates allow.
func (t *textureTable) flatten(layers []textureLayer, owner *object, depth int) (bottom *binding) {
	for _, layer := range layers {
		bound := t.bind(layer.texture, depth)
		mode, known := layerModes[layer.mode]
		switch {
		case bound == nil:
		case bottom == nil:
			bottom = bound
		case known && bottom.aligned(bound):
			bottom.ref.Layers = append(bottom.ref.Layers, reading.TextureLayer{Ref: &bound.ref, Mode: mode, Opacity: unit(layer.opacity)})
		case known && mode == imagecodec.BlendMultiply && bottom.lightMap == nil:
			bottom.lightMap = bound
		default:
			t.warn(leftOutTexture, owner, "the layer %q of %q has a blend mode or texture coordinates that cannot be flattened, so it is not shown", bound.ref.Name, owner.name)
		}
	}
	return bottom
}

// aligned reports whether two textures lie the same way on a mesh.
func (b *binding) aligned(other *binding) bool {
	isFirst := func(set string) bool { return set == "" || set == "default" }
	mine, theirs := b.sampling.Transform, other.sampling.Transform
	return (b.uvSet == other.uvSet || isFirst(b.uvSet) || isFirst(other.uvSet)) && (mine == theirs || mine != nil && theirs != nil && *mine == *theirs)
}

func (t *textureTable) checkAligned(material *object, leader, follower *binding) {
	if !leader.aligned(follower) {
		t.warn(leftOutTexture, material, "the texture %q of the material %q is laid as %q is, and not by its own texture coordinates", follower.ref.Name, material.name, leader.ref.Name)
	}
}

func plainImage(red, green, blue uint8) *image.NRGBA {
	return &image.NRGBA{Pix: []uint8{red, green, blue, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
}
