package renderer

import (
	"math"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A lineBatch holds a frame's overlay lines and dots, which show through the model.
type lineBatch struct {
	array, buffer uint32
	ends, dots    []lineVertex
}

type lineVertex struct {
	position mgl32.Vec3
	color    mgl32.Vec4
}

func (b *lineBatch) create() {
	var array, buffer uint32
	gl.GenVertexArrays(1, &array)
	gl.GenBuffers(1, &buffer)
	b.array, b.buffer = array, buffer
	gl.BindVertexArray(array)
	gl.BindBuffer(gl.ARRAY_BUFFER, buffer)
	gl.EnableVertexAttribArray(0)
	gl.EnableVertexAttribArray(1)
	gl.VertexAttribPointerWithOffset(0, 3, gl.FLOAT, false, int32(sizeOf[lineVertex]()), 0)
	gl.VertexAttribPointerWithOffset(1, 4, gl.FLOAT, false, int32(sizeOf[lineVertex]()), unsafe.Offsetof(lineVertex{}.color))
	gl.BindVertexArray(0)
}

func (b *lineBatch) release() {
	array, buffer := b.array, b.buffer
	gl.DeleteVertexArrays(1, &array)
	gl.DeleteBuffers(1, &buffer)
}

func (b *lineBatch) clear() { b.ends, b.dots = b.ends[:0], b.dots[:0] }

func (b *lineBatch) line(from, to mgl32.Vec3, color mgl32.Vec4) {
	b.ends = append(b.ends, lineVertex{from, color}, lineVertex{to, color})
}

// addSkeleton draws each bone as a spindle from its parent, and grows the bounds to hold it.
func (b *lineBatch) addSkeleton(instance Instance, visible *scene.Bounds) {
	boneColor, jointColor := mgl32.Vec4{1, 0.78, 0.3, 1}, mgl32.Vec4{1, 0.95, 0.8, 1}
	nodes := instance.Model.source.Nodes
	for i := range nodes {
		if !nodes[i].Bone {
			continue
		}
		tip := instance.Pose.NodeMatrix(i).Col(3).Vec3()
		visible.Add(tip)
		b.dots = append(b.dots, lineVertex{tip, jointColor})
		if parent := nodes[i].Parent; parent != scene.None && nodes[parent].Bone {
			b.spindle(instance.Pose.NodeMatrix(parent).Col(3).Vec3(), tip, boneColor)
		}
	}
}

func (b *lineBatch) spindle(root, tip mgl32.Vec3, color mgl32.Vec4) {
	along := tip.Sub(root)
	if along.Len() == 0 {
		return
	}
	turn := mgl32.QuatBetweenVectors(mgl32.Vec3{0, 0, 1}, along)
	var waist [4]mgl32.Vec3
	for i, corner := range [4]mgl32.Vec3{{1, 0, 2}, {0, 1, 2}, {-1, 0, 2}, {0, -1, 2}} {
		waist[i] = root.Add(turn.Rotate(corner.Mul(0.08 * along.Len())))
	}
	for i, corner := range waist {
		b.line(root, corner, color)
		b.line(corner, tip, color)
		b.line(corner, waist[(i+1)%len(waist)], color)
	}
}

// addCylinder draws the space that a thing takes up in the game, and grows the bounds to hold it.
func (b *lineBatch) addCylinder(thing *scene.Timing, visible *scene.Bounds) {
	const sides, sidesBetweenPosts = 48, 12
	color, up := mgl32.Vec4{0.35, 0.8, 0.55, 1}, mgl32.Vec3{0, float32(scene.MapStretch * thing.Height), 0}
	foot := func(i int) mgl32.Vec3 {
		return mgl32.Rotate3DY(2 * math.Pi * float32(i) / sides).Mul3x1(mgl32.Vec3{float32(thing.Radius), 0, 0})
	}
	for i := 0; i < sides && thing.Radius > 0; i++ {
		b.line(foot(i), foot(i+1), color)
		b.line(foot(i).Add(up), foot(i+1).Add(up), color)
		if i%sidesBetweenPosts == 0 {
			b.line(foot(i), foot(i).Add(up), color)
		}
		visible.Add(foot(i))
		visible.Add(foot(i).Add(up))
	}
}

// addGuides draws a crosshair, and the edges of what the game shows on screens of two shapes.
func (b *lineBatch) addGuides(weapon *scene.GameAsset, camera scene.Camera) {
	at := func(x, y float32) mgl32.Vec3 { return camera.Eye().Add(camera.Axes().Mul3x1(mgl32.Vec3{x, y, -1})) }
	const arm = 0.025
	white := mgl32.Vec4{0.9, 0.9, 0.9, 1}
	b.line(at(-arm, 0), at(arm, 0), white)
	b.line(at(0, -arm), at(0, arm), white)
	for i, aspect := range scene.GuideAspects() {
		x, color := weapon.WeaponSlope(aspect), [...]mgl32.Vec4{{0.94, 0.71, 0.33, 1}, {0.49, 0.7, 0.96, 1}}[i]
		corners := [...]mgl32.Vec3{at(-x, -x/aspect), at(x, -x/aspect), at(x, x/aspect), at(-x, x/aspect)}
		for c, corner := range corners {
			b.line(corner, corners[(c+1)%len(corners)], color)
		}
	}
}

func (r *Renderer) drawLines() {
	b := &r.lines
	if len(b.ends)+len(b.dots) == 0 {
		return
	}
	if _, ok := r.use(programKey{"lines.vert.glsl", "lines.frag.glsl", 0}); !ok {
		return
	}
	setFlat()
	gl.BindVertexArray(b.array)
	gl.BindBuffer(gl.ARRAY_BUFFER, b.buffer)
	gl.BufferData(gl.ARRAY_BUFFER, (len(b.ends)+len(b.dots))*sizeOf[lineVertex](), nil, gl.STREAM_DRAW)
	write(gl.ARRAY_BUFFER, 0, b.ends)
	write(gl.ARRAY_BUFFER, len(b.ends), b.dots)
	gl.DrawArrays(gl.LINES, 0, int32(len(b.ends)))
	gl.PointSize(5)
	gl.DrawArrays(gl.POINTS, int32(len(b.ends)), int32(len(b.dots)))
}
