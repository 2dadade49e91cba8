package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"plinth/scene"
)

// Textures returns a model's images, each once, in the order of its materials.
func Textures(model *scene.Model) (images []*scene.Image) {
	listed := map[*scene.Image]bool{}
	for i := range model.Materials {
		for _, use := range model.Materials[i].AllMaps() {
			if !listed[use.Image] {
				listed[use.Image] = true
				images = append(images, use.Image)
			}
		}
	}
	return images
}

// matchImages leaves out folders and extensions, which an image loses when it is embedded.
func (c *comparer) matchImages() matching {
	stem := func(image **scene.Image) string {
		name := path.Base(strings.ReplaceAll((*image).Name, `\`, "/"))
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return match(c.before.images, c.after.images, stem, func(pair Pair) bool {
		return sameTexels(c.before.images[pair.Before], c.after.images[pair.After])
	})
}

func (c *comparer) listTextures() {
	size := func(s *side, i int) string {
		return fmt.Sprintf("%dx%d", s.images[i].Size().X, s.images[i].Size().Y)
	}
	c.list(lister{
		kind:    Texture,
		name:    func(s *side, i int) string { return s.images[i].Name },
		summary: size,
		differences: func(pair Pair) (d details) {
			a, b := c.before.images[pair.Before], c.after.images[pair.After]
			if a.Size() != b.Size() {
				d.add("size %s → %s", size(c.before, pair.Before), size(c.after, pair.After))
			} else if count, err := changedTexels(a, b); err != nil {
				d.add("cannot be compared: %v", err)
			} else if count > 0 {
				d.add("%d of %d texels", count, a.Size().X*a.Size().Y)
			}
			return d
		},
	}, c.images.pairs())
}

func sameTexels(a, b *scene.Image) bool {
	if a.Pixels != nil && b.Pixels != nil {
		return bytes.Equal(a.Pixels.Pix, b.Pixels.Pix)
	}
	// Decoding each pair that might match would take too long. Texels that are only saved differently list no change.
	return a.Stream != nil && b.Stream != nil && a.Stream.Digest == b.Stream.Digest
}

// changedTexels compares images of one size.
func changedTexels(before, after *scene.Image) (count int, err error) {
	if sameTexels(before, after) {
		return 0, nil
	}
	a, beforeErr := before.Decode()
	b, afterErr := after.Decode()
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return 0, err
	}
	length := 4 * a.Rect.Dx()
	for y := range a.Rect.Dy() {
		was, is := a.Pix[y*a.Stride:][:length], b.Pix[y*b.Stride:][:length]
		if bytes.Equal(was, is) {
			continue
		}
		for x := 0; x < length; x += 4 {
			if [4]byte(was[x:]) != [4]byte(is[x:]) {
				count++
			}
		}
	}
	return count, nil
}

func (s *side) materialName(material int) string {
	return nameOr(s.Model.Materials[material].Name, material)
}

func (c *comparer) matchMaterials() matching {
	return match(c.before.Model.Materials, c.after.Model.Materials, func(m *scene.Material) string { return m.Name },
		func(pair Pair) bool { return len(c.materialDetails(pair)) == 0 })
}

func (c *comparer) listMaterials() {
	c.list(lister{
		kind: Material,
		name: func(s *side, i int) string { return s.Model.Materials[i].Name },
		summary: func(s *side, i int) string {
			maps := 0
			for range s.Model.Materials[i].AllMaps() {
				maps++
			}
			return counted(maps, "map", "maps")
		},
		differences: c.materialDetails,
	}, c.materials.pairs())
}

func (c *comparer) materialDetails(pair Pair) details {
	a, b := &c.before.Model.Materials[pair.Before], &c.after.Model.Materials[pair.After]
	d := fieldDetails(a, b, "Name", "Maps", "Physical", "Extras", "Alpha", "Equation")
	d.addIf(a.Alpha != b.Alpha, "alpha mode")
	d.addIf(a.Equation != b.Equation, "shading model")
	if a.Physical != nil || b.Physical != nil {
		plain := new(scene.NewPhysical())
		d = append(d, fieldDetails(cmp.Or(a.Physical, plain), cmp.Or(b.Physical, plain))...)
	}
	for kind := range scene.AllMapKinds {
		was, is := cmp.Or(a.Map(kind), &scene.Map{}), cmp.Or(b.Map(kind), &scene.Map{})
		if was.Image == nil && is.Image == nil {
			continue
		}
		if c.images.same(slices.Index(c.before.images, was.Image), slices.Index(c.after.images, is.Image)) {
			d.addUnder(b.MapName(kind)+" map", fieldDetails(was, is, "Image"))
		} else {
			d.add("%s map %s → %s", b.MapName(kind), imageName(was.Image), imageName(is.Image))
		}
	}
	return d
}

func imageName(image *scene.Image) string {
	if image == nil {
		return "none"
	}
	return cmp.Or(image.Name, "unnamed")
}

// listPasses lists a package's passes as materials, which they are a part of.
func (c *comparer) listPasses() {
	before, after := c.before.Model, c.after.Model
	if len(before.Passes) == 0 || len(after.Passes) == 0 {
		return // one is no package, and its materials differ already
	}
	first := len(c.changes)
	c.list(lister{
		kind:    Material,
		name:    func(s *side, i int) string { return "pass " + nameOr(s.Model.Passes[i].Name, i) },
		summary: func(s *side, i int) string { return counted(len(s.Model.Passes[i].Meshes), "mesh", "meshes") },
		differences: func(pair Pair) details {
			a, b := &before.Passes[pair.Before], &after.Passes[pair.After]
			d := fieldDetails(a, b, "Origin", "Meshes", "Custom")
			kept := slices.DeleteFunc(slices.Clone(a.Meshes), func(mesh int) bool { return c.meshes.toAfter[mesh] == scene.None })
			old := slices.DeleteFunc(slices.Clone(b.Meshes), func(mesh int) bool { return c.meshes.toBefore[mesh] == scene.None })
			d.addIf(len(kept) != len(old) || slices.ContainsFunc(kept, func(mesh int) bool { return !slices.Contains(old, c.meshes.toAfter[mesh]) }), "meshes")
			d.addIf(!slices.Equal(shaderText(a.Custom), shaderText(b.Custom)), "shader source")
			if before.Game != nil && after.Game != nil {
				d.addIf(!slices.EqualFunc(before.Game.Variables, after.Game.Variables, func(x, y scene.Variable) bool {
					return len(fieldDetails(&x, &y)) == 0
				}), "shared variables")
			}
			return d
		},
	}, match(before.Passes, after.Passes, func(p *scene.Pass) string { return p.Name }, nil).pairs())
	c.forgetPairs(first)
}

func shaderText(shader *scene.CustomShader) (text []string) {
	if shader != nil {
		for _, source := range slices.Concat(shader.Vertex, shader.Fragment) {
			text = append(text, source.Engine+source.Text)
		}
	}
	return text
}
