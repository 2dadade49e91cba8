package pack

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var refusedFlex = reading.Error("flex-range", "Correct the setting; until then it has its default.")

func readDeformers(deform block) (d scene.Deformers) {
	for _, b := range deform.ofKind("flex") {
		d.Flexes = append(d.Flexes, readFlex(b))
	}
	for _, b := range deform.ofKind("spline") {
		d.Splines = append(d.Splines, scene.Spline{Name: b.name, Origin: info.OriginOf(b.Place), Bones: b.texts("bones")})
	}
	return d
}

// readFlex gives each setting that is refused its default.
func readFlex(b block) scene.Flex {
	flex := scene.NewFlex(b.name, b.texts("meshes")...)
	flex.Origin = info.OriginOf(b.Place)
	refuse := func(key, format string, args ...any) {
		b.report.Add(refusedFlex, b.whereIs(key), "flex %q: "+format, append([]any{b.name}, args...)...)
	}
	take := func(key string, set func(f *scene.Flex)) {
		tried := flex
		set(&tried)
		if err := tried.Check(); err != nil {
			refuse(key, "%v", err)
			return
		}
		flex = tried
	}
	take("flex", func(f *scene.Flex) { f.Amount = b.number("flex", f.Amount) })
	take("strength", func(f *scene.Flex) { f.Strength = b.number("strength", f.Strength) })
	take("sway", func(f *scene.Flex) { f.Sway = b.number("sway", f.Sway) })
	take("start", func(f *scene.Flex) { f.Start = b.number("start", f.Start) })
	take("gravity", func(f *scene.Flex) { f.Gravity = b.vector("gravity", f.Gravity) })
	take("wind", func(f *scene.Flex) { f.Wind = b.vector("wind", f.Wind) })
	take("anchor", func(f *scene.Flex) {
		numbers := b.numbers("anchor")
		if len(numbers)%3 != 0 {
			refuse("anchor", "anchor has %d numbers, and must have three for each anchor", len(numbers))
			return
		}
		for anchor := range slices.Chunk(numbers, 3) {
			f.Anchors = append(f.Anchors, mgl32.Vec3(anchor))
		}
	})
	source := b.text("weights", flex.Weights.String())
	for weights := range scene.AlphaWeights + 1 {
		if strings.EqualFold(source, weights.String()) {
			flex.Weights = weights
			return flex
		}
	}
	refuse("weights", "weights is %q, and must be distance, red, green, blue or alpha", source)
	return flex
}

func flexKeys(f scene.Flex) []info.Key {
	var anchors []float32
	for _, anchor := range f.Anchors {
		anchors = append(anchors, anchor[:]...)
	}
	return []info.Key{
		key("meshes", info.List(f.Meshes, info.Word)), key("flex", info.Number(f.Amount)), key("strength", info.Number(f.Strength)),
		key("sway", info.Number(f.Sway)), key("start", info.Number(f.Start)), key("gravity", info.List(f.Gravity[:], info.Number)),
		key("wind", info.List(f.Wind[:], info.Number)), key("anchor", info.List(anchors, info.Number)), key("weights", f.Weights.String()),
	}
}

// deformerBlocks lists all the keys of each, or only those that are not at their defaults.
func deformerBlocks(d scene.Deformers, all bool) (blocks []info.Block) {
	for _, flex := range d.Flexes {
		keys := flexKeys(flex)
		if !all {
			keys = changed(keys, flexKeys(scene.NewFlex("")))
		}
		blocks = append(blocks, info.Block{Kind: "flex", Name: flex.Name, Keys: keys})
	}
	for _, spline := range d.Splines {
		blocks = append(blocks, info.Block{Kind: "spline", Name: spline.Name, Keys: []info.Key{key("bones", info.List(spline.Bones, info.Word))}})
	}
	return blocks
}

func (e *Editor) writeDeformers(wanted scene.Deformers) {
	path := e.asset.ID + ".deform"
	namesake := func(d scene.Deformers, b info.Block) (info.Block, bool) {
		return find(deformerBlocks(d, true), func(other info.Block) bool { return other.Kind == b.Kind && other.Name == b.Name })
	}
	for _, old := range deformerBlocks(e.now.Deformers, true) {
		if _, kept := namesake(wanted, old); !kept {
			e.remove(path + "." + old.Name)
		}
	}
	for _, b := range deformerBlocks(wanted, false) {
		if _, written := namesake(e.now.Deformers, b); !written {
			e.do(e.document().Insert(path, b))
		}
		e.setKeys(path+"."+b.Name, func() []info.Key {
			whole, _ := namesake(wanted, b)
			now, _ := namesake(e.now.Deformers, b)
			return changed(whole.Keys, now.Keys)
		})
	}
}
