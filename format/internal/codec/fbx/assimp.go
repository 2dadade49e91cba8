package fbx

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/reading"
	"plinth/scene"
)

// The Doomsday engine reads FBX through Assimp. This file knows what that keeps, and what it drops.

var droppedByAssimp = reading.Warning("engine-fbx", "Export binary FBX 7.4 with transforms applied and animation baked at every frame, or convert the model to a .pack.")

func (im *importer) checksForEngine() bool { return im.job.Engine && im.job.Thorough }

// assimpDrops warns that a package relies on something that the game will not have.
func (im *importer) assimpDrops(o *object, format string, args ...any) {
	if im.checksForEngine() {
		im.warn(droppedByAssimp, o, format, args...)
	}
}

// assimpKeeps reports whether a take moves a blend shape, or has more for some node's transform than one key at rest.
func (im *importer) assimpKeeps(t *take) bool {
	for _, target := range t.targets {
		index, isNode := im.nodeIndex[target]
		for _, animated := range t.tracks[target] {
			vector := slices.Index(stackProperties[:], animated.property)
			switch {
			case !animated.keyed():
			case isNode && vector >= 0:
				if !restsAt(animated, im.nodes[index].stack.vectors[vector]) {
					return true
				}
			case len(im.morphs[target]) > 0:
				return true
			}
		}
	}
	return false
}

func restsAt(animated *track, rest [3]float64) bool {
	for i, c := range animated.layers[0].curves {
		if c == nil || len(c.keys) > 1 || math.Abs(c.keys[0].value-rest[i]) > 1e-4 {
			return false
		}
	}
	return len(animated.layers) == 1
}

// checkTakeForAssimp looks for what joining a single layer's keys by straight lines gets wrong.
func (im *importer) checkTakeForAssimp(t *take) {
	if !im.checksForEngine() {
		return
	}
	if t.layers > 1 {
		im.assimpDrops(t.object, "the clip %q has %d animation layers, and the game does not blend them", t.name, t.layers)
	}
	var curves []*curve
	for _, target := range t.targets {
		for _, property := range stackProperties {
			curves = t.track(target, property).appendCurves(curves)
		}
	}
	curves = slices.DeleteFunc(curves, (*curve).flat)
	if slices.ContainsFunc(curves, (*curve).bendsBetweenFrames) {
		im.assimpDrops(t.object, "the clip %q has eased or stepped keys, and the game plays them as linear", t.name)
	}
	if slices.ContainsFunc(curves, func(c *curve) bool {
		return c.pre.kind > 0 && c.pre.kind != hold && t.start < c.first().time || c.post.kind > 0 && c.post.kind != hold && t.stop > c.last().time
	}) {
		im.assimpDrops(t.object, "the clip %q extrapolates beyond its keys, and the game holds them", t.name)
	}
}

func (c *curve) bendsBetweenFrames() bool {
	for i := 1; i < len(c.keys); i++ {
		from, to := &c.keys[i-1], &c.keys[i]
		if to.time-from.time <= longestFrame {
			continue
		}
		quarter := c.at((3*from.time + to.time) / 4)
		if math.Abs(quarter-(3*from.value+to.value)/4) > 0.01*math.Abs(to.value-from.value)+1e-3 {
			return true
		}
	}
	return false
}

// checkModelForAssimp comes last, when the clips and the skins are known.
func (im *importer) checkModelForAssimp() {
	if !im.checksForEngine() {
		return
	}
	if im.version < 7100 {
		im.assimpDrops(&object{}, "it is FBX version %d, and the game reads only 7100 and later", im.version)
	}
	nodes := im.model.Nodes
	scaled, stretched := make([]bool, len(nodes)), make([]bool, len(nodes))
	note := func(node int, scale mgl32.Vec3) {
		stretched[node] = stretched[node] || !isUniform(scale)
		scaled[node] = scaled[node] || stretched[node] || mgl32.Abs(scale[0]-1) > 1e-3
	}
	for _, clip := range im.model.Clips {
		for _, c := range clip.Channels {
			for key := 0; c.Property == scene.Scale && key < len(c.Times); key++ {
				note(c.Node, mgl32.Vec3(c.Values[3*key:]))
			}
		}
	}
	namesakes := map[string]int{}
	for i, n := range nodes {
		note(i, n.Rest.Scale)
		if n.Parent != scene.None && (n.ScaleInheritance == scene.CompensateScale && scaled[n.Parent] || n.ScaleInheritance == scene.InheritByAxis && stretched[n.Parent]) {
			im.assimpDrops(im.nodes[i].object, "the node %q does not inherit its parent's scale plainly (InheritType), and in the game it does", n.Name)
		}
		if first, taken := namesakes[n.Name]; !taken {
			namesakes[n.Name] = i
		} else if n.Bone && !nodes[first].Bone && len(geometriesOf(im.nodes[first].object)) == 0 || n.Bone && nodes[first].Bone {
			im.assimpDrops(im.nodes[i].object, "the bone %q has another node's name, and the game finds bones by name", n.Name)
		}
	}
}

func isUniform(scale mgl32.Vec3) bool {
	slack := 1e-3 * scale.Len()
	return mgl32.Abs(scale[0]-scale[1]) <= slack && mgl32.Abs(scale[0]-scale[2]) <= slack
}
