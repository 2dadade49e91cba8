// Package fbx reads Autodesk FBX, binary and ASCII, from version 6100 on.
//
// A file is read in three steps: its records (container), the objects and connections that they declare (graph), and
// the model that those describe (importer).
//
// Packages and sidecars name meshes and clips by name and by index, and the Doomsday engine reads FBX through Assimp.
// So nodes, meshes, materials and clips have the names and the order that Assimp gives them, and whatever only this
// reader makes comes after those.
package fbx

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/scene"
)

const oldestVersion = 6100

// How much of the reading is done after the records, and after the meshes.
const parsedShare, meshedShare = 0.4, 0.7

func isBinary(data []byte) bool { return bytes.HasPrefix(data, []byte("Kaydara FBX Binary")) }

// Matches reports whether a file that begins with these bytes, or with this text, is FBX.
func Matches(data, decoded []byte) bool {
	return isBinary(data) || bytes.HasPrefix(decoded, []byte("; FBX")) || bytes.HasPrefix(bytes.TrimSpace(decoded), []byte("FBXHeaderExtension:"))
}

// An importer makes the model that a graph describes.
type importer struct {
	*container
	*graph
	settings settings
	model    *scene.Model

	nodes     []node // as in the model
	nodeIndex map[*object]int
	morphs    map[*object][]int // the nodes whose blend shapes an object's properties drive

	curveBuffers curveBuffers
}

// Read is a reading.Func.
func Read(job *reading.Job, data []byte) (*scene.Model, error) {
	c := newContainer(job, len(data))
	open := c.openASCII
	if isBinary(data) {
		open = c.openBinary
	}
	if err := open(data); err != nil {
		return nil, err
	}
	if !c.root.child("Objects").exists() || !c.root.child("Connections").exists() {
		return nil, job.Fail("", "it lacks the Objects or the Connections of an FBX file; it may be cut off")
	}
	im := &importer{container: c, graph: readGraph(c), settings: readSettings(c), morphs: map[*object][]int{}}
	im.model = &scene.Model{Orientation: im.settings.orientation, MetresPerUnit: im.settings.metresPerUnit}
	im.addNodes()
	im.addMeshes()
	im.addClips()
	im.hideNodes()
	im.markBones()
	im.reportOmissions()
	im.checkModelForAssimp()
	if c.err != nil {
		return nil, c.err
	}
	if !job.Engine {
		translations := make([]mgl64.Vec3, len(im.nodes))
		for i := range im.nodes {
			translations[i] = im.nodes[i].rest.translation
		}
		geometry.Recentre(im.model, translations)
	}
	return im.model, nil
}

func (c *container) checkVersion() error {
	if c.version < oldestVersion {
		return c.job.Unsupported("", "it is FBX version %d, and Plinth reads %d (from 2006) and later; export it again", c.version, oldestVersion)
	}
	return nil
}

// warn reports a problem with an object.
func (c *container) warn(problem reading.Problem, o *object, format string, args ...any) {
	if !c.job.Full(problem) {
		c.job.Add(problem, c.job.At(o.place()), format, args...)
	}
}

// settings are those that hold for a whole file.
type settings struct {
	orientation    mgl32.Mat4
	metresPerUnit  float64
	frameRate      float64
	ticksPerSecond float64
	// blender is the version of Blender that wrote the file, as 279 for 2.79, or 0.
	blender int
}

var badAxes = reading.Warning("axes-invalid", "Export the model again.")

func readSettings(c *container) settings {
	global := &object{record: c.root.child("GlobalSettings")}
	if !global.exists() {
		global.record = c.root.child("Objects").child("GlobalSettings")
	}
	global.properties = propertiesOf(global.record)
	s := settings{orientation: readAxes(global), frameRate: readFrameRate(global, c.root), ticksPerSecond: 46_186_158_000}
	if s.orientation.Det() == 0 {
		c.warn(badAxes, global, "the file's right, up and front are not three different axes, so Y is taken as up")
		s.orientation = mgl32.Ident4()
	}
	if centimetres := global.float("UnitScaleFactor", 0); centimetres > 0 && !math.IsInf(centimetres, 0) {
		s.metresPerUnit = centimetres / 100
	}
	header := c.root.child("FBXHeaderExtension")
	definition := header.child("OtherFlags").child("TCDefinition")
	if header.child("FBXHeaderVersion").first().integer() >= 1004 && definition.exists() && definition.first().integer() != 127 {
		s.ticksPerSecond = 141_120_000
	}
	s.blender = blenderVersion(header.child("Creator").first().text() + c.root.child("Creator").first().text())
	return s
}

func readAxes(global *object) mgl32.Mat4 {
	orientation := mgl32.Mat4{15: 1}
	for row, name := range []string{"CoordAxis", "UpAxis", "FrontAxis"} {
		if axis := global.integer(name, int64(row)); axis >= 0 && axis < 3 {
			orientation.Set(row, int(axis), float32(math.Copysign(1, global.float(name+"Sign", 1))))
		}
	}
	return orientation
}

func readFrameRate(global *object, root record) float64 {
	const ntsc = 1000.0 / 1001
	rates := []float64{30, 120, 100, 60, 50, 48, 30, 30, 30 * ntsc, 30 * ntsc, 25, 24, 1000, 24 * ntsc, global.float("CustomFrameRate", 0), 96, 72, 60 * ntsc, 120 * ntsc}
	var rate float64
	if mode := global.integer("TimeMode", -1); mode >= 0 && mode < int64(len(rates)) {
		rate = rates[mode]
	} else {
		_, _ = fmt.Sscan(root.child("Version5").child("Settings").child("FrameRate").first().text(), &rate) // it may be absent too
	}
	if rate >= 5 && rate <= 240 { // others are no use for stepping
		return rate
	}
	return 30
}

func blenderVersion(creator string) int {
	if !strings.Contains(creator, "Blender") {
		return 0
	}
	var major, minor int
	_, _ = fmt.Sscanf(regexp.MustCompile(`\d+\.\d+`).FindString(creator), "%d.%d", &major, &minor) // with none, it counts as an old one
	return max(100*major+minor, 1)
}
