package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

type vec = mgl64.Vec3

// A shape is a closed parametric surface over the unit square. Seen from outside, u runs rightward and v downward.
type shape struct {
	at func(u, v float64) vec
	// distance approximates the signed distance from the surface, for ambient occlusion.
	distance func(p vec) float64
}

// normal is found by central differences, a little way in from the poles.
func (s shape) normal(u, v float64) vec {
	const step = 1e-4
	v = mgl64.Clamp(v, 10*step, 1-10*step)
	return s.at(u, v+step).Sub(s.at(u, v-step)).Cross(s.at(u+step, v).Sub(s.at(u-step, v))).Normalize()
}

// direction has its seam at the back.
func direction(u, v float64) vec {
	azimuth := 2 * math.Pi * (u - 0.5)
	polar := math.Pi * v
	return vec{math.Sin(polar) * math.Sin(azimuth), math.Cos(polar), math.Sin(polar) * math.Cos(azimuth)}
}

// superellipsoid is round at exponent 2, and more like a box the higher the exponent. The first exponent shapes
// it seen from above, and the second from the side.
func superellipsoid(center, radii vec, plan, side float64, rotation mgl64.Quat) shape {
	norm := func(d vec) float64 {
		across := math.Pow(math.Pow(math.Abs(d[0]), plan)+math.Pow(math.Abs(d[2]), plan), 1/plan)
		return math.Pow(math.Pow(across, side)+math.Pow(math.Abs(d[1]), side), 1/side)
	}
	return shape{
		at: func(u, v float64) vec {
			d := direction(u, v)
			d = d.Mul(1 / norm(d))
			return center.Add(rotation.Rotate(vec{d[0] * radii[0], d[1] * radii[1], d[2] * radii[2]}))
		},
		distance: func(p vec) float64 {
			q := rotation.Inverse().Rotate(p.Sub(center))
			return q.Len() * (1 - 1/norm(vec{q[0] / radii[0], q[1] / radii[1], q[2] / radii[2]}))
		},
	}
}

// tube follows a quadratic Bezier curve, whose ends lie inside other shapes.
func tube(from, control, to vec, radius float64) shape {
	spine := func(t float64) vec { return mgl64.QuadraticBezierCurve3D(mgl64.Clamp(t, 0, 1), from, control, to) }
	return shape{
		at: func(u, v float64) vec {
			tangent := control.Sub(from).Mul(1 - v).Add(to.Sub(control).Mul(v)).Normalize()
			front := tangent.Cross(vec{1, 0, 0}).Normalize()
			azimuth := 2 * math.Pi * (u - 0.5)
			return spine(v).Add(front.Mul(radius * math.Cos(azimuth))).Add(front.Cross(tangent).Mul(radius * math.Sin(azimuth)))
		},
		distance: func(p vec) float64 {
			nearest := math.Inf(1)
			for i := range 9 {
				nearest = min(nearest, p.Sub(spine(float64(i)/8)).Len())
			}
			return nearest - radius
		},
	}
}

// mirrored returns the shape on the other side of the body, with its UVs mirrored too.
func (s shape) mirrored() shape {
	flip := func(p vec) vec { return vec{-p[0], p[1], p[2]} }
	return shape{
		at:       func(u, v float64) vec { return flip(s.at(u, v)) },
		distance: func(p vec) float64 { return s.distance(flip(p)) },
	}
}

// gridTriangles lists counter-clockwise triangles over a grid of points, without those that a pole collapses.
func gridTriangles(points []vec, columns, rows int) (triangles [][3]int) {
	for row := range rows {
		for column := range columns {
			a := row*(columns+1) + column
			b := a + columns + 1
			for _, t := range [][3]int{{a, b, b + 1}, {a, b + 1, a + 1}} {
				if points[t[1]].Sub(points[t[0]]).Cross(points[t[2]].Sub(points[t[0]])).Len() > 1e-12 {
					triangles = append(triangles, t)
				}
			}
		}
	}
	return triangles
}

func smoothstep(from, to, x float64) float64 {
	t := mgl64.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

// euler takes degrees. Pitch tips the top forward, yaw turns the front to the left, and roll tips the top to the right.
func euler(pitch, yaw, roll float64) mgl64.Quat {
	about := func(degrees float64, axis vec) mgl64.Quat { return mgl64.QuatRotate(mgl64.DegToRad(degrees), axis) }
	return about(yaw, vec{0, 1, 0}).Mul(about(pitch, vec{1, 0, 0})).Mul(about(roll, vec{0, 0, 1}))
}
