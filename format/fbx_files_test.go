package format_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"plinth/scene"
)

// This file writes small FBX files, in each of the format's encodings.

type fbxRecord struct {
	name     string
	values   []any
	children []fbxRecord
}

type (
	letter    byte
	floatBits []float32 // which ASCII has as integers
	fullName  struct{ class, name string }
)

func rec(name string, values ...any) fbxRecord { return fbxRecord{name: name, values: values} }

func (r fbxRecord) with(children ...fbxRecord) fbxRecord {
	r.children = slices.Concat(r.children, children)
	return r
}

// props takes each property's name, and then its values.
func props(list ...any) fbxRecord {
	all := rec("Properties70")
	for _, item := range list {
		last := len(all.children) - 1
		if name, isName := item.(string); isName && (last < 0 || len(all.children[last].values) > 4) {
			all.children = append(all.children, rec("P", name, "", "", ""))
		} else {
			all.children[last].values = append(all.children[last].values, item)
		}
	}
	return all
}

func fbxObject(class string, id int, name, subtype string, children ...fbxRecord) fbxRecord {
	return rec(class, id, fullName{class, name}, subtype).with(children...)
}

func fbxModel(id int, name string, properties ...any) fbxRecord {
	return fbxObject("Model", id, name, "Null", props(properties...))
}

func layerElement(kind, mapping string, arrays ...fbxRecord) fbxRecord {
	reference := []string{"Direct", "IndexToDirect"}[min(len(arrays)-1, 1)]
	return rec("LayerElement"+kind, 0).with(rec("MappingInformationType", mapping), rec("ReferenceInformationType", reference)).with(arrays...)
}

// oo connects pairs of a child and its parent.
func oo(ids ...int) (links []fbxRecord) {
	for pair := range slices.Chunk(ids, 2) {
		links = append(links, rec("C", "OO", pair[0], pair[1]))
	}
	return links
}

type fbxFile struct {
	creator        string
	settings       []any
	objects, links []fbxRecord
}

func (f fbxFile) add(objects ...fbxRecord) fbxFile {
	f.objects = append(slices.Clip(f.objects), objects...)
	return f
}

func (f fbxFile) link(ids ...int) fbxFile {
	f.links = append(slices.Clip(f.links), oo(ids...)...)
	return f
}

func (f fbxFile) connect(source, destination int, property string) fbxFile {
	f.links = append(slices.Clip(f.links), rec("C", "OP", source, destination, property))
	return f
}

// triangleFBX has the node 1, whose geometry 2 has its vertices at the origin, at x = 1 and at y = 1.
func triangleFBX(properties ...any) fbxFile {
	triangle := fbxObject("Geometry", 2, "triangle", "Mesh", rec("Vertices", []float64{0, 0, 0, 1, 0, 0, 0, 1, 0}), rec("PolygonVertexIndex", []int32{0, 1, -3}))
	return fbxFile{objects: []fbxRecord{fbxModel(1, "node", properties...), triangle}, links: oo(1, 0, 2, 1)}
}

// shaped adds records to the geometry of triangleFBX, before its own.
func (f fbxFile) shaped(records ...fbxRecord) fbxFile {
	f.objects = slices.Clone(f.objects)
	f.objects[1].children = slices.Concat(records, f.objects[1].children)
	return f
}

func ticks(seconds float64) int64 { return int64(math.Round(seconds * 46_186_158_000)) }

// keys takes the flags and the four numbers that all keys share, and then each one's time and value.
func keys(flags int32, data floatBits, pairs ...float64) fbxRecord {
	var times []int64
	var values []float32
	for pair := range slices.Chunk(pairs, 2) {
		times, values = append(times, ticks(pair[0])), append(values, float32(pair[1]))
	}
	return rec("AnimationCurve").with(rec("KeyTime", times), rec("KeyValueFloat", values),
		rec("KeyAttrFlags", []int32{flags}), rec("KeyAttrDataFloat", data), rec("KeyAttrRefCount", []int32{int32(len(times))}))
}

func linearKeys(pairs ...float64) fbxRecord { return keys(4, floatBits{0, 0, 0, 0}, pairs...) }

// animate adds the clip "take", whose layer is the object 901, with curves for the first components of a property.
func (f fbxFile) animate(target int, property string, seconds float64, curves ...fbxRecord) fbxFile {
	f = f.add(fbxObject("AnimationStack", 900, "take", "", props("LocalStop", ticks(seconds))), fbxObject("AnimationLayer", 901, "", "")).link(901, 900)
	return f.curves(901, target, property, curves...)
}

// curves passes over a component that has the zero record.
func (f fbxFile) curves(layer, target int, property string, curves ...fbxRecord) fbxFile {
	id := 1000 + 4*len(f.objects)
	f = f.add(fbxObject("AnimationCurveNode", id, "", "")).link(id, layer).connect(id, target, property)
	for i, curve := range curves {
		if curve.name != "" {
			f = f.add(fbxObject("AnimationCurve", id+1+i, "", "", curve.children...)).connect(id+1+i, id, "d|"+"XYZ"[i:i+1])
		}
	}
	return f
}

// sliding moves the triangle along X.
func sliding(seconds float64, curve fbxRecord) fbxFile {
	return triangleFBX().animate(1, "Lcl Translation", seconds, curve)
}

func (t terrain) fbx() fbxFile {
	var positions, normals, uvs []float64
	var indices []int32
	for v, p := range t.positions {
		positions = append(positions, float64(p[0]), float64(p[1]), float64(p[2]))
		normals = append(normals, float64(t.normals[v][0]), float64(t.normals[v][1]), float64(t.normals[v][2]))
		uvs = append(uvs, float64(t.uvs[v][0]), float64(t.uvs[v][1]))
	}
	for _, c := range t.triangles {
		indices = append(indices, int32(c[0]), int32(c[1]), ^int32(c[2]))
	}
	return triangleFBX().shaped(rec("Vertices", positions), rec("PolygonVertexIndex", indices),
		layerElement("Normal", "ByVertice", rec("Normals", normals)), layerElement("UV", "ByVertice", rec("UV", uvs)))
}

// fbxMotion has that many bones, each with a key at every frame.
func fbxMotion(bones, frames int) fbxFile {
	var pairs []float64
	for frame := range frames {
		pairs = append(pairs, float64(frame)/30, 20*math.Sin(float64(frame)/5))
	}
	curve := linearKeys(pairs...)
	f := triangleFBX().animate(1, "Lcl Rotation", float64(frames)/30, curve)
	for bone := range bones {
		id := 1_000_000 + bone
		one := fbxFile{objects: make([]fbxRecord, len(f.objects))}.add(fbxModel(id, fmt.Sprint("bone", bone))).link(id, 1).curves(901, id, "Lcl Rotation", curve, curve, curve)
		f.objects, f.links = append(f.objects, one.objects[len(f.objects):]...), append(f.links, one.links...)
	}
	return f
}

func (f fbxFile) records(version int) []fbxRecord {
	return []fbxRecord{
		rec("FBXHeaderExtension").with(rec("FBXVersion", version), rec("Creator", f.creator)),
		rec("GlobalSettings").with(props(f.settings...)), rec("Objects").with(f.objects...), rec("Connections").with(f.links...),
	}
}

func (f fbxFile) text() string {
	var out strings.Builder
	out.WriteString("; FBX 7.4.0 project file\n")
	for _, r := range f.records(7400) {
		r.writeText(&out)
	}
	return out.String()
}

func (r fbxRecord) writeText(out *strings.Builder) {
	var words []string
	for _, v := range r.values {
		if bits, isBits := v.(floatBits); isBits {
			var integers []int32
			for _, number := range bits {
				integers = append(integers, int32(math.Float32bits(number)))
			}
			v = integers
		}
		switch v := v.(type) {
		case string:
			words = append(words, `"`+strings.ReplaceAll(v, `"`, "&quot;")+`"`)
		case fullName:
			words = append(words, `"`+v.class+"::"+strings.ReplaceAll(v.name, `"`, "&quot;")+`"`)
		case letter:
			words = append(words, string(rune(v)))
		case []byte:
			encoded := base64.StdEncoding.EncodeToString(v)
			words = append(words, "", `"`+encoded[:7]+`"`, `"`+encoded[7:]+`"`)
		case []float64, []float32, []int32, []int64:
			numbers := strings.Fields(strings.Trim(fmt.Sprint(v), "[]"))
			words = append(words, fmt.Sprintf("*%d {\na: %s\n}", len(numbers), strings.Join(numbers, ",")))
		default:
			words = append(words, fmt.Sprint(v))
		}
	}
	fmt.Fprintf(out, "%s: %s", r.name, strings.Join(words, ", "))
	if len(r.children) > 0 {
		out.WriteString(" {\n")
		for _, child := range r.children {
			child.writeText(out)
		}
		out.WriteString("}")
	}
	out.WriteString("\n")
}

type binaryFBX struct {
	out    []byte
	wide   bool
	order  binary.ByteOrder
	packer *zlib.Writer
}

func (f fbxFile) binary(version int, order binary.ByteOrder) string {
	b := binaryFBX{out: []byte("Kaydara FBX Binary  \x00\x1a"), wide: version >= 7500, order: order, packer: zlib.NewWriter(nil)}
	b.put(order == binary.BigEndian, uint32(version))
	b.list(f.records(version))
	return string(b.out)
}

func (b *binaryFBX) put(values ...any) {
	for _, v := range values {
		b.out, _ = binary.Append(b.out, b.order, v)
	}
}

func (b *binaryFBX) header(end, count, size int) []byte {
	var numbers any = []uint32{uint32(end), uint32(count), uint32(size)}
	if b.wide {
		numbers = []uint64{uint64(end), uint64(count), uint64(size)}
	}
	header, _ := binary.Append(nil, b.order, numbers)
	return header
}

func (b *binaryFBX) list(records []fbxRecord) {
	for _, r := range records {
		start := len(b.out)
		b.put(b.header(0, 0, 0), byte(len(r.name)), []byte(r.name))
		valuesAt := len(b.out)
		for _, v := range r.values {
			b.value(v)
		}
		size := len(b.out) - valuesAt
		if len(r.children) > 0 {
			b.list(r.children)
		}
		copy(b.out[start:], b.header(len(b.out), len(r.values), size))
	}
	b.put(b.header(0, 0, 0), byte(0))
}

func (b *binaryFBX) value(v any) {
	switch v := v.(type) {
	case int:
		b.put(byte('I'), int32(v))
	case int64:
		b.put(byte('L'), v)
	case float64:
		b.put(byte('D'), v)
	case letter:
		b.put(byte('C'), v)
	case string:
		b.put(byte('S'), uint32(len(v)), []byte(v))
	case fullName:
		b.value(v.name + "\x00\x01" + v.class)
	case []byte:
		b.put(byte('R'), uint32(len(v)), v)
	case floatBits:
		b.array('f', len(v), []float32(v))
	case []float32:
		b.array('f', len(v), v)
	case []float64:
		b.array('d', len(v), v)
	case []int32:
		b.array('i', len(v), v)
	case []int64:
		b.array('l', len(v), v)
	}
}

// array compresses all but the shortest.
func (b *binaryFBX) array(tag byte, count int, numbers any) {
	plain, _ := binary.Append(nil, b.order, numbers)
	if count < 9 {
		b.put(tag, uint32(count), uint32(0), uint32(len(plain)), plain)
		return
	}
	var packed bytes.Buffer
	b.packer.Reset(&packed)
	_, _ = b.packer.Write(plain)
	_ = b.packer.Close()
	b.put(tag, uint32(count), uint32(1), uint32(packed.Len()), packed.Bytes())
}

// each loads the file in every encoding, beside some others.
func (f fbxFile) each(t *testing.T, beside files, check func(t *testing.T, model *scene.Model)) {
	t.Helper()
	for label, content := range map[string]string{
		"ASCII": f.text(), "7400": f.binary(7400, binary.LittleEndian), "7700": f.binary(7700, binary.LittleEndian), "big-endian": f.binary(7500, binary.BigEndian),
	} {
		t.Run(label, func(t *testing.T) { check(t, files{"a.fbx": content}.with(beside).load(t, "a.fbx")) })
	}
}
