package scene

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// DMFChannels is the number of texture channels, and of shader channels, in a part.
const DMFChannels = 16

// DMF holds what a DMF file says, in its own left-handed space, so that it can be inspected and written back.
// Part i is mesh i, its DMFCorner j is vertex j, and bone i is named in the model's first skin as joint i.
// The file's shapes are the model's.
type DMF struct {
	FilterType      string
	CullingType     string
	BoundMultiplier float32
	Parts           []DMFPart
	Bones           []DMFBone
	Unknown         []DMFUnknown
}

// A DMFPart is a list of triangles with their channels.
type DMFPart struct {
	Name      string
	Line      int
	Textures  [DMFChannels]string
	Overrides [DMFChannels]int // None where the game cannot replace the texture
	Shaders   [DMFChannels]string
	Detail    DetailRange
	Corners   []DMFCorner // three for each triangle
}

// A DMFCorner is one vertex of a triangle.
type DMFCorner struct {
	Position mgl64.Vec3
	Normal   mgl32.Vec3
	UV       [2]mgl32.Vec2
	Color    mgl32.Vec4
	A, B     mgl32.Vec4 // free for shaders
	Bone     mgl32.Vec4 // a position in the bone's space, and the bone's index
	HasBone  bool       // whether any part of Bone was written
}

// A DMFBone runs from its start along ZAxis.
type DMFBone struct {
	Name           string
	Line           int
	Parent         int
	ObjectSpace    mgl32.Vec3 // the start
	HasObjectSpace bool
	ParentSpace    mgl32.Vec3 // the start, from the end of the parent
	YAxis, ZAxis   mgl32.Vec3
	Length         float32
	UserData       mgl32.Vec3
}

// A DMFUnknown is a statement or a section tag outside the grammar.
type DMFUnknown struct {
	Section string // the latest known section before it: "Part", "Triangle"...; empty for the model's properties
	Index   int    // which of the file's sections of that kind, from 0
	Text    string // as written
}

// A Shape is a collision volume, in the viewer's space.
type Shape struct {
	Name          string
	Type          int // 3 is a cylinder about Y, and 8 the convex hull of the points
	CollisionType int
	Radius        float32
	HalfSize      mgl32.Vec3
	Position      mgl32.Vec3
	Axes          [3]mgl32.Vec3
	Points        []ShapePoint
}

// A ShapePoint is the vertex of a hull that lies farthest along Direction.
type ShapePoint struct {
	Position, Direction mgl32.Vec3
}
