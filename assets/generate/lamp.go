package main

import (
	"bytes"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// The lamp is built in the file's own left-handed space. Its bones run end to end through these points.
var (
	lampJoints = []vec{{0, 0, 0}, {0, 0.09, 0}, {0, 0.5, 0.17}, {0, 0.78, -0.17}, {0, 0.58, -0.35}}
	lampBones  = []string{"base", "lower arm", "upper arm", "head"}
)

type lampPart struct {
	name          string
	shape         shape
	columns, rows int
	color         vec
	bone          int
}

func lampParts() []lampPart {
	teal := vec{0.16, 0.62, 0.62}
	metal := vec{0.62, 0.65, 0.7}
	identity := mgl64.QuatIdent()
	rod := func(bone int) shape {
		from, to := lampJoints[bone], lampJoints[bone+1]
		return tube(from, from.Add(to).Mul(0.5), to, 0.016)
	}
	knuckle := func(bone int) shape {
		return superellipsoid(lampJoints[bone], vec{0.042, 0.03, 0.042}, 2, 5, euler(0, 0, 90))
	}
	aim := lampJoints[4].Sub(lampJoints[3])
	tilt := mgl64.QuatBetweenVectors(vec{0, -1, 0}, aim)
	// The shade's outline runs down its outside and back up its inside.
	shade := shape{at: func(u, v float64) vec {
		depth := 1 - math.Abs(2*v-1)
		radius := 0.15*math.Pow(depth, 0.62) - 0.006*smoothstep(0.5, 0.6, v)*depth
		local := direction(u, 0.5).Mul(radius).Sub(vec{0, depth*aim.Len() + 0.03*smoothstep(0.5, 1, v), 0})
		return lampJoints[3].Add(tilt.Rotate(local))
	}}
	return []lampPart{
		{"Base", superellipsoid(vec{0, 0.03, 0}, vec{0.19, 0.03, 0.19}, 2, 4, identity), 24, 8, teal, 0},
		{"Shoulder", knuckle(1), 12, 6, rubber.color, 1},
		{"Lower arm", rod(1), 8, 1, metal, 1},
		{"Elbow", knuckle(2), 12, 6, rubber.color, 2},
		{"Upper arm", rod(2), 8, 1, metal, 2},
		{"Wrist", knuckle(3), 12, 6, rubber.color, 3},
		{"Shade", shade, 24, 12, teal, 3},
		{"Bulb", superellipsoid(lampJoints[3].Add(aim.Mul(0.8)), vec{0.06, 0.06, 0.06}, 2, 2, identity), 12, 6, vec{1, 0.93, 0.7}, 3},
	}
}

// lampAxes returns a bone's X, Y and Z as columns, with Z along it.
func lampAxes(bone int) mgl64.Mat3 {
	x := vec{1, 0, 0}
	z := lampJoints[bone+1].Sub(lampJoints[bone]).Normalize()
	return mgl64.Mat3FromCols(x, z.Cross(x), z)
}

// xyz writes three properties whose names end in X, Y and Z.
func xyz(prefix, index string, v vec) string {
	return fmt.Sprintf("%[1]sX%[2]s(%[3]s) %[1]sY%[2]s(%[4]s) %[1]sZ%[2]s(%[5]s)", prefix, index, numbers(4, v[0]), numbers(4, v[1]), numbers(4, v[2]))
}

func lampDMF() []byte {
	var out bytes.Buffer
	out.WriteString("DMF1\nFilterType(None)\nCullingType(AABB)\n")
	for bone, name := range lampBones {
		axes := lampAxes(bone)
		fmt.Fprintf(&out, "<Bone> Name(%s)\n\tParentIndex(%d)\n\t%s\n\t%s\n\t%s\n\t%s\n\tLength(%s)\n", name, bone-1,
			xyz("ObjectSpace", "", lampJoints[bone]), xyz("ParentSpace", "", vec{}), xyz("YAxis", "", axes.Col(1)), xyz("ZAxis", "", axes.Col(2)),
			numbers(4, lampJoints[bone+1].Sub(lampJoints[bone]).Len()))
	}
	parts := lampParts()
	out.WriteString("<Shape> Name(Foot)\n\tShapeType(3) CollisionType(0) Radius(0)\n\tHalfWidth(0.19) HalfHeight(0.03) HalfDepth(0.19)\n\tPosX(0) PosY(0.03) PosZ(0)\n")
	out.WriteString("<Shape> Name(Shade)\n\tShapeType(8) CollisionType(0)\n")
	middle := lampJoints[3].Add(lampJoints[4]).Mul(0.5)
	for i := range 17 {
		point := parts[6].shape.at(float64(i)/8, []float64{0.5, 0.15, 0}[i/8])
		fmt.Fprintf(&out, "\t<Point> %s %s\n", xyz("", "", point), xyz("D", "", point.Sub(middle).Normalize()))
	}
	for _, part := range parts {
		writeLampPart(&out, part)
	}
	return out.Bytes()
}

func writeLampPart(out *bytes.Buffer, part lampPart) {
	fmt.Fprintf(out, "<Part> Name(%s)\n\tShader[0](M_Diffuse_0Tex)\n\tShader[1](M_Shadow_Solid)\n", part.name)
	var points, normals []vec
	for row := range part.rows + 1 {
		for column := range part.columns + 1 {
			u, v := float64(column)/float64(part.columns), float64(row)/float64(part.rows)
			points = append(points, part.shape.at(u, v))
			normals = append(normals, part.shape.normal(u, v))
		}
	}
	for _, triangle := range gridTriangles(points, part.columns, part.rows) {
		out.WriteString("\t<Triangle>\n")
		for vertex, v := range triangle {
			index := fmt.Sprintf("[%d]", vertex)
			boneSpace := lampAxes(part.bone).Transpose().Mul3x1(points[v].Sub(lampJoints[part.bone]))
			fmt.Fprintf(out, "\t\t%s %s CR%[3]s(%[4]g) CG%[3]s(%[5]g) CB%[3]s(%[6]g) CA%[3]s(1) %[7]s BDW%[3]s(%[8]d)\n",
				xyz("", index, points[v]), xyz("N", index, normals[v]), index, part.color[0], part.color[1], part.color[2], xyz("BD", index, boneSpace), part.bone)
		}
	}
}
