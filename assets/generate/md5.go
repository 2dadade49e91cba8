package main

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	frameRate = 30
	// mapUnits makes the robot about as tall as a Doom monster.
	mapUnits = 32
)

// numbers writes values with at most that many decimals.
func numbers(decimals int, values ...float64) string {
	words := make([]string, len(values))
	for i, value := range values {
		scale := math.Pow10(decimals)
		words[i] = strconv.FormatFloat(math.Round(value*scale)/scale+0, 'f', -1, 64)
	}
	return strings.Join(words, " ")
}

// md5Point writes a point in the format's axes, where X is forward and Z is up.
func md5Point(p vec) string { return numbers(3, mapUnits*p[2], mapUnits*p[0], mapUnits*p[1]) }

// md5Rotation writes a rotation without its w, which the format takes to be negative.
func md5Rotation(q mgl64.Quat) string {
	if q.W > 0 {
		q = q.Scale(-1)
	}
	return numbers(5, q.V[2], q.V[0], q.V[1])
}

func (r *robot) md5Mesh() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "MD5Version 10\ncommandline \"\"\n\nnumJoints %d\nnumMeshes 2\n\njoints {\n", len(r.bones))
	for _, b := range r.bones {
		fmt.Fprintf(&out, "\t%q %d ( %s ) ( 0 0 0 )\n", b.name, r.boneIndex(b.parent), md5Point(b.at))
	}
	out.WriteString("}\n")
	r.writeMesh(&out, false)
	r.writeMesh(&out, true)
	return out.Bytes()
}

func (r *robot) writeMesh(out *bytes.Buffer, flexible bool) {
	var vertices, triangles, weights []string
	for _, p := range r.pieces {
		if p.flexible != flexible {
			continue
		}
		first := len(vertices)
		var points []vec
		for row := range p.rows + 1 {
			for column := range p.columns + 1 {
				u, v := float64(column)/float64(p.columns), float64(row)/float64(p.rows)
				point := p.at(u, v)
				influences := p.influences(v)
				x, y := p.texel(u, v)
				points = append(points, point)
				vertices = append(vertices, fmt.Sprintf("( %s ) %d %d", numbers(5, x/textureSide, y/textureSide), len(weights), len(influences)))
				for _, i := range influences {
					joint := r.boneIndex(i.bone)
					weights = append(weights, fmt.Sprintf("%d %s ( %s )", joint, numbers(4, i.weight), md5Point(point.Sub(r.bones[joint].at))))
				}
			}
		}
		for _, t := range gridTriangles(points, p.columns, p.rows) {
			if !p.mirror { // the format's winding is clockwise, and mirroring has already reversed a twin's
				t[1], t[2] = t[2], t[1]
			}
			triangles = append(triangles, fmt.Sprintf("%d %d %d", first+t[0], first+t[1], first+t[2]))
		}
	}

	out.WriteString("\nmesh {\n\tshader \"pip_diffuse.png\"\n")
	for _, list := range []struct {
		word  string
		items []string
	}{{"vert", vertices}, {"tri", triangles}, {"weight", weights}} {
		fmt.Fprintf(out, "\n\tnum%ss %d\n", list.word, len(list.items))
		for i, item := range list.items {
			fmt.Fprintf(out, "\t%s %d %s\n", list.word, i, item)
		}
	}
	out.WriteString("}\n")
}

// offset returns a bone's local translation in the bind pose.
func (r *robot) offset(b bone) vec {
	if b.parent == "" {
		return b.at
	}
	return b.at.Sub(r.bones[r.boneIndex(b.parent)].at)
}

func (r *robot) md5Anim(c clip) []byte {
	const allSix = 63
	frames := int(math.Round(c.seconds*frameRate)) + 1
	var out bytes.Buffer
	fmt.Fprintf(&out, "MD5Version 10\ncommandline \"\"\n\nnumFrames %d\nnumJoints %d\nframeRate %d\nnumAnimatedComponents %d\n\nhierarchy {\n",
		frames, len(r.bones), frameRate, 6*len(r.bones))
	for i, b := range r.bones {
		fmt.Fprintf(&out, "\t%q %d %d %d\n", b.name, r.boneIndex(b.parent), allSix, 6*i)
	}
	bounds := fmt.Sprintf("\t( %s ) ( %s )\n", md5Point(vec{-1, -0.1, -1.1}), md5Point(vec{1, 2, 1.1}))
	out.WriteString("}\n\nbounds {\n" + strings.Repeat(bounds, frames) + "}\n\nbaseframe {\n")
	for _, b := range r.bones {
		fmt.Fprintf(&out, "\t( %s ) ( 0 0 0 )\n", md5Point(r.offset(b)))
	}
	out.WriteString("}\n")
	for frame := range frames {
		p := c.at(float64(frame) / float64(frames-1))
		fmt.Fprintf(&out, "\nframe %d {\n", frame)
		for _, b := range r.bones {
			offset := r.offset(b)
			if b.name == "hips" {
				offset = offset.Add(p.rootOffset)
			}
			fmt.Fprintf(&out, "\t%s %s\n", md5Point(offset), md5Rotation(p.rotations[b.name]))
		}
		out.WriteString("}\n")
	}
	return out.Bytes()
}
