package ibl

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A tree is a quadtree over the panorama, by level. The children of cell i are 4i to 4i+3 of the next level. A lobe is
// summed over small cells near its axis and large ones far from it, so even a sun leaves no noise.
type tree [treeDepth][]cell

const (
	treeDepth             = 5
	rootColumns, rootRows = 16, 8
	rootAngle             = math.Pi / rootRows
)

// A cell is a patch of the sphere.
type cell struct {
	direction  mgl32.Vec3 // to the centroid of its light
	solidAngle float32
	power      mgl32.Vec3 // radiance times solid angle
}

func newTree(panorama *scene.Panorama) *tree {
	const leavesPerSide = 1 << (treeDepth - 1)
	const width, height = rootColumns * leavesPerSide, rootRows * leavesPerSide
	texels, t := resample(panorama, width, height).Radiance, &tree{}
	var around [width]mgl32.Vec3
	for x := range around {
		around[x] = scene.PanoramaDirection((float32(x)+0.5)/width, 0.5)
	}
	leaves := make([]cell, width*height)
	for y := range height {
		middle := scene.PanoramaDirection(0.5, (float32(y)+0.5)/height)
		solidAngle := float32(2 * math.Pi / width * (math.Cos(math.Pi*float64(y)/height) - math.Cos(math.Pi*float64(y+1)/height)))
		for x := range width {
			index := y/leavesPerSide*rootColumns + x/leavesPerSide
			for bit := treeDepth - 2; bit >= 0; bit-- {
				index = 4*index + 2*(y>>bit&1) + x>>bit&1
			}
			direction := mgl32.Vec3{middle[0] * around[x][0], middle[1], middle[0] * around[x][2]}
			leaves[index] = cell{direction, solidAngle, texels[y*width+x].Mul(solidAngle)}
		}
	}
	t[treeDepth-1] = leaves
	for level := treeDepth - 2; level >= 0; level-- {
		t[level] = make([]cell, len(t[level+1])/4)
		for i := range t[level] {
			t[level][i] = merge(t[level+1][4*i:][:4])
		}
	}
	return t
}

func merge(cells []cell) (sum cell) {
	var x, y, z float64 // the squares of what a panorama may hold are past float32's range
	for _, c := range cells {
		weight := float64(Luminance(c.power)) + 1e-12*float64(c.solidAngle)
		x, y, z = x+weight*float64(c.direction[0]), y+weight*float64(c.direction[1]), z+weight*float64(c.direction[2])
		sum.solidAngle += c.solidAngle
		sum.power = sum.power.Add(c.power)
	}
	length := math.Sqrt(x*x + y*y + z*z)
	sum.direction = mgl32.Vec3{float32(x / length), float32(y / length), float32(z / length)}
	return sum
}

// A lobeSum is the integral of radiance under a GGX lobe, with the view along the normal.
type lobeSum struct {
	tree             *tree
	axis             mgl32.Vec3
	alpha            float32
	red, green, blue float32
	weight           float32
}

func (t *tree) convolveGGX(axis mgl32.Vec3, alpha float32) mgl32.Vec3 {
	sum := lobeSum{tree: t, axis: axis, alpha: alpha}
	sum.add(0, 0, len(t[0]), rootAngle)
	return mgl32.Vec3{sum.red, sum.green, sum.blue}.Mul(1 / sum.weight)
}

// add sums some cells of a level, which are that many radians high.
func (s *lobeSum) add(level, first, count int, angle float32) {
	// A cell is split while it is larger than this share of both the lobe's width and its own distance from the axis.
	const tolerance = 0.7
	var splitAbove float32 = 2 // a cosine
	if level < treeDepth-1 && angle > tolerance*2*s.alpha {
		splitAbove = 1 - 0.5*(angle/tolerance)*(angle/tolerance)
	}
	alpha2 := s.alpha * s.alpha
	for i := first; i < first+count; i++ {
		c := &s.tree[level][i]
		NoL := c.direction[0]*s.axis[0] + c.direction[1]*s.axis[1] + c.direction[2]*s.axis[2]
		if NoL <= 0 {
			continue
		}
		if NoL > splitAbove {
			s.add(level+1, 4*i, 4, angle/2)
			continue
		}
		// D and V, but for constant factors. The square of NoH is (1 + NoL) / 2.
		d := max(1-NoL, 0) + alpha2*(1+NoL)
		weight := NoL / (d * d * (2*NoL + s.alpha*(1-NoL)))
		s.red, s.green, s.blue = s.red+weight*c.power[0], s.green+weight*c.power[1], s.blue+weight*c.power[2]
		s.weight += weight * c.solidAngle
	}
}

func (t *tree) convolveCosine(normal mgl32.Vec3) mgl32.Vec3 {
	var red, green, blue, weight float32
	for i := range t[1] {
		c := &t[1][i]
		if NoL := c.direction[0]*normal[0] + c.direction[1]*normal[1] + c.direction[2]*normal[2]; NoL > 0 {
			red, green, blue = red+NoL*c.power[0], green+NoL*c.power[1], blue+NoL*c.power[2]
			weight += NoL * c.solidAngle
		}
	}
	return mgl32.Vec3{red, green, blue}.Mul(1 / weight)
}

func (t *tree) totalLuminance() (total float32) {
	for _, c := range t[0] {
		total += Luminance(c.power)
	}
	return total
}
