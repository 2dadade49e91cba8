package scene

// A Patch is a Bezier surface whose control points are vertices of its mesh.
//
// A quad lists a grid of points, with u running fastest, and its front is dP/du x dP/dv. A triangle is a quartic with
// cubic edges. It lists its vertices, counter-clockwise, then the handle that leaves each vertex toward another, then the
// interior point next to each vertex:
//
//	a b c  ab ba bc cb ca ac  ia ib ic
type Patch struct {
	Points  []uint32
	Columns int       // of a quad's grid; 0 for a triangle
	Weights []float32 // by point, for a rational quad
	// AutoInterior ignores the interior points of a triangle or a bicubic quad, and completes the parallelogram at each
	// corner instead.
	AutoInterior bool
	// Flipped makes the other side the front.
	Flipped bool
}

// TrianglePatchPoints is the number of points that a triangle patch lists.
const TrianglePatchPoints = 12
