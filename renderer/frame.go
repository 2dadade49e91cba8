package renderer

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Frame is all that one picture shows.
type Frame struct {
	Instances []Instance
	scene.View
	// SamePose promises that the instances and the floor are as in the frame before, so the shadow can stay.
	SamePose bool
	// Progressive draws streamed maps as far as they have arrived, and waits for none: see Renderer.RequestMaps.
	Progressive bool
	// CatchShadows shows cast shadows on the floor of a gradient backdrop even without the Shadow overlay.
	CatchShadows bool
	// Scale multiplies the widths of lines and the size of letters, for a dense screen. 0 counts as 1.
	Scale float32
	// Wipe is where a vertical line divides the picture, from 0 at its left edge to 1 at its right. It counts only when
	// some instance has a Side.
	Wipe float32
	// HideWipeLine leaves the line itself to the caller, who may have controls over the picture.
	HideWipeLine bool
	// HeightScale places the overlay of that name.
	HeightScale HeightScale
}

// A HeightScale is a pole with a labelled line at each round height. The lines run toward +X.
type HeightScale struct {
	Base          mgl32.Vec3
	Height, Width float32
	MetresPerUnit float64 // 0 labels it in plain units
}

// An Instance is a model as it stands. A model can be in a frame many times.
type Instance struct {
	Model     *Model
	Pose      *scene.Pose
	Materials *scene.MaterialState
	// Copies are further poses of the model, without deformers. They are drawn by the same calls.
	Copies []*scene.Pose
	// Transform is the world transform. It is applied to the pose, the copies, the marks and the boxes. The zero
	// matrix counts as the identity.
	Transform mgl32.Mat4
	// Stand is where the pose itself has put the model's origin, for the thing's cylinder. The zero matrix counts as the identity.
	Stand mgl32.Mat4
	// Lighting, unless it is nil, lights this instance in place of the view's. Transform does not move it.
	Lighting *scene.Lighting
	// Side keeps the instance, with its shadow and its overlays, to one side of the frame's Wipe.
	Side Side

	// Ghost, where its alpha is above 0, makes the instance a see-through figure of that colour and opacity, with no
	// shadow and no overlays.
	Ghost mgl32.Vec4
	// XRay shows a ghost over the solid models, which otherwise hide it.
	XRay bool
	// Heat, unless it is nil, draws the instance as a heat map, whatever the view's shading. It holds, by mesh and by
	// vertex, values from 0 (dark blue) to 1 (red). A mesh that has not one for each vertex is hatched.
	Heat [][]float32

	Marks scene.Marks
	// Boxes holds, by part, the box around its posed vertices, for the overlays that show boxes. Without it they are loose.
	Boxes []scene.Bounds
}

// A Side is a part of a picture that a wipe divides.
type Side uint8

// The sides.
const (
	BothSides Side = iota
	LeftSide
	RightSide
)

func (i *Instance) isGhost() bool { return i.Ghost[3] > 0 }

func (f *Frame) hasWipe() bool {
	return slices.ContainsFunc(f.Instances, func(i Instance) bool { return i.Side != BothSides })
}

func (f *Frame) hasFloor() bool {
	return f.Background.Kind != scene.Transparent && f.Floor.Radius > 0 && !f.Camera.FirstPerson
}

// isDebugView reports whether the shading shows one fact about a surface, with a shader of its own.
func (f *Frame) isDebugView() bool { return f.Shading >= scene.DiffuseMapShading }

func (f *Frame) showsEnvironment() bool {
	return f.Background.Kind == scene.EnvironmentBackground && f.Environment.Panorama != nil
}

func (f *Frame) accumulates() bool {
	return f.Quality >= scene.HighQuality && f.Shading == scene.LitShading
}

func (f *Frame) toneCurve() features {
	return aces.when(f.ToneMap == scene.ACESToneMap) | agx.when(f.ToneMap == scene.AgXToneMap) | noToneMap.when(f.ToneMap == scene.NoToneMap)
}

// features returns those that the frame adds to every draw.
func (f *Frame) features() features {
	better := f.Quality > scene.DraftQuality
	switch {
	case f.Shading == scene.UnlitShading:
		return unlit | detailed.when(better)
	case f.Shading == scene.NormalShading:
		return showNormals
	case f.isDebugView():
		return 0
	}
	panorama, curve := f.Environment.Panorama, f.toneCurve()
	hasImage := panorama != nil && !f.Lighting.Game
	return fog.when(f.Fog.On) | curve | graded.when(curve&(aces|agx) != 0 || f.Exposure != 0) |
		environment.when(hasImage) | evenAmbient.when(!hasImage || panorama.Neutral && f.Lighting.AnyOn()) |
		detailed.when(better) | castShadows.when(better && !f.Lighting.Game)
}
