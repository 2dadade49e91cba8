package panels

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

func (p *Panels) inspectMaterial(m *scene.Material) {
	p.property("Lighting", [...]string{
		scene.Classic: "Classic (Phong)", scene.Unlit: "Unlit", scene.MetalRough: "Metal and roughness", scene.SpecularGloss: "Specular and gloss",
	}[m.Equation])
	p.swatch("Colour", m.Color[:]...)
	if m.Equation == scene.MetalRough {
		p.numbers("Metalness", m.Metalness)
		p.numbers("Roughness", m.Roughness)
	} else if m.Equation != scene.Unlit {
		p.swatch("Specular", m.Specular[:]...)
		p.numbers("Glossiness", m.Glossiness)
	}
	p.swatch("Emission", m.Emission[:]...)
	p.property("Alpha", [...]string{scene.Opaque: "Opaque", scene.Mask: "Cut below " + briefly(m.AlphaLimit), scene.Blend: "Blended"}[m.Alpha])
	p.property("Two-sided", yesOrNo(m.DoubleSided))
	for kind, use := range m.Maps {
		if use.Image == nil {
			continue
		}
		p.section(capitalised(scene.MapKind(kind).String())+" map", true, func() {
			side, top := p.units(70), imgui.CursorScreenPos()
			p.drawThumbnail(scene.MapKind(kind).String(), use, imgui.Vec2{X: side, Y: side})
			imgui.SetCursorScreenPos(top.Add(imgui.Vec2{X: p.units(78)}))
			imgui.BeginGroup()
			p.link("", viewer.Item{Kind: viewer.ImageItem, Index: slices.Index(p.subject.Images(), use.Image)}, "")
			p.quiet(fmt.Sprintf("%s, UV set %d", sizeText(use.Image.Pixels.Rect.Size()), use.UVSet))
			p.quiet(samplingOf(use))
			imgui.EndGroup()
			imgui.SetCursorScreenPos(top)
			imgui.Dummy(imgui.Vec2{Y: side})
			if t := use.Transform; t != nil {
				p.numbers("U from", t.At(0, 0), t.At(0, 1), t.At(0, 2))
				p.numbers("V from", t.At(1, 0), t.At(1, 1), t.At(1, 2))
			}
			if scene.MapKind(kind) == scene.NormalMap {
				p.numbers("Strength", m.NormalScale)
			} else if scene.MapKind(kind) == scene.LightMap && m.Linear {
				p.numbers("Occlusion", m.Occlusion)
			}
		})
	}
	p.drawMeshLinks("Used by")
}

func samplingOf(use scene.Map) string {
	wraps := [...]string{scene.Repeat: "repeat", scene.Clamp: "clamp", scene.Mirror: "mirror"}
	text := wraps[use.WrapU]
	if use.WrapV != use.WrapU {
		text += " and " + wraps[use.WrapV]
	}
	if use.Nearest {
		text += ", nearest"
	}
	if use.NoMips {
		text += ", no mips"
	}
	return capitalised(text)
}

func (p *Panels) inspectImage(picture *scene.Image) {
	size, width := picture.Pixels.Rect.Size(), imgui.ContentRegionAvail().X
	p.drawThumbnail("image", scene.Map{Image: picture}, imgui.Vec2{X: width, Y: min(p.units(200), width*float32(size.Y)/float32(size.X))})
	p.property("Size", sizeText(size))
	p.property("Memory", bytesText(len(picture.Pixels.Pix)))
	p.property("Opaque", yesOrNo(picture.Opaque))
	p.property("Found at", cmp.Or(picture.Source, "Nowhere; this stands in for it"))
	if page, texels := p.Graphics.Model().Tile(picture); !texels.Empty() {
		p.property("In the atlas", fmt.Sprintf("Page %d, at %d, %d", page+1, texels.Min.X, texels.Min.Y))
	}
	p.drawMeshLinks("Used by")
}

// drawThumbnail fits a map's image into a box. A click opens it in the Textures panel.
func (p *Panels) drawThumbnail(slot string, use scene.Map, box imgui.Vec2) {
	at := imgui.CursorScreenPos()
	box = imgui.Vec2{X: max(box.X, 1), Y: max(box.Y, 1)}
	if imgui.InvisibleButton("thumbnail", box) {
		p.showTexture(use.Image)
	}
	p.mark("thumbnail " + slot)
	p.tooltip("Show it with the UV layout")
	texels := use.Image.Pixels.Rect.Size()
	scale := min(box.X/float32(texels.X), box.Y/float32(texels.Y))
	size := imgui.Vec2{X: scale * float32(texels.X), Y: scale * float32(texels.Y)}
	half := mgl32.Vec2{0.5, 0.5}
	p.paintSheet(slot, at.Add(box.Sub(size).Mul(0.5)), size, renderer.Sheet{Map: scene.Map{Image: use.Image}, Page: scene.None, Center: half, Reach: half}, nil)
}
