package panels

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

func (p *inspectorPanel) inspectMaterial(m *scene.Material) {
	p.props.Property("Shading", [...]string{
		scene.Classic: "Classic (Phong)", scene.Unlit: "Unlit", scene.MetalRough: "Metallic-roughness", scene.SpecularGloss: "Specular-glossiness",
	}[m.Equation])
	p.props.Swatch("Colour", m.Color[:]...)
	if m.Equation == scene.MetalRough {
		p.props.Numbers("Metalness", m.Metalness)
		p.props.Numbers("Roughness", m.Roughness)
	} else if m.Equation != scene.Unlit {
		p.props.Swatch("Specular", m.Specular[:]...)
		p.props.Numbers("Glossiness", m.Glossiness)
	}
	p.props.Swatch("Emission", m.Emission[:]...)
	p.props.Property("Alpha", [...]string{scene.Opaque: "Opaque", scene.Mask: "Mask, cutoff " + widgets.FormatBrief(m.AlphaLimit), scene.Blend: "Blended"}[m.Alpha])
	p.props.Property("Two-sided", widgets.FormatBool(m.DoubleSided))
	for kind, use := range m.Maps {
		if use.Image == nil {
			continue
		}
		p.props.Section(widgets.Capitalize(scene.MapKind(kind).String())+" map", true, func() {
			side := p.ui.Units(70)
			top := imgui.CursorScreenPos()
			p.drawThumbnail(scene.MapKind(kind).String(), use, imgui.Vec2{X: side, Y: side})
			imgui.SetCursorScreenPos(top.Add(imgui.Vec2{X: p.ui.Units(78)}))
			imgui.BeginGroup()
			p.link("", world.Item{Kind: world.ImageItem, Index: slices.Index(p.instance.Items.Images, use.Image)}, "")
			p.ui.Muted(fmt.Sprintf("%s, UV set %d", widgets.FormatSize(use.Image.Pixels.Rect.Size()), use.UVSet))
			p.ui.Muted(samplingOf(use))
			imgui.EndGroup()
			imgui.SetCursorScreenPos(top)
			imgui.Dummy(imgui.Vec2{Y: side})
			if t := use.Transform; t != nil {
				p.props.Numbers("U transform", t.At(0, 0), t.At(0, 1), t.At(0, 2))
				p.props.Numbers("V transform", t.At(1, 0), t.At(1, 1), t.At(1, 2))
			}
			if scene.MapKind(kind) == scene.NormalMap {
				p.props.Numbers("Strength", m.NormalScale)
			} else if scene.MapKind(kind) == scene.LightMap && m.Linear {
				p.props.Numbers("Occlusion", m.Occlusion)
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
	return widgets.Capitalize(text)
}

func (p *inspectorPanel) inspectImage(img *scene.Image) {
	size := img.Pixels.Rect.Size()
	width := imgui.ContentRegionAvail().X
	p.drawThumbnail("image", scene.Map{Image: img}, imgui.Vec2{X: width, Y: min(p.ui.Units(200), width*float32(size.Y)/float32(size.X))})
	p.props.Property("Size", widgets.FormatSize(size))
	p.props.Property("Memory", widgets.FormatBytes(len(img.Pixels.Pix)))
	p.props.Property("Opaque", widgets.FormatBool(img.Opaque))
	p.props.Property("Source", cmp.Or(img.Source, "Not found; this is a placeholder"))
	if page, texels := p.host.Graphics.Model(p.instance).Tile(img); !texels.Empty() {
		p.props.Property("In the atlas", fmt.Sprintf("Page %d, at %d, %d", page+1, texels.Min.X, texels.Min.Y))
	}
	p.drawMeshLinks("Used by")
}

// drawThumbnail fits a map's image into a box. A click opens it in the Textures panel.
func (p *inspectorPanel) drawThumbnail(slot string, use scene.Map, box imgui.Vec2) {
	at := imgui.CursorScreenPos()
	box = imgui.Vec2{X: max(box.X, 1), Y: max(box.Y, 1)}
	if imgui.InvisibleButton("thumbnail", box) {
		p.textures.showTexture(use.Image)
	}
	p.ui.Mark("thumbnail " + slot)
	p.ui.Tooltip("Show it with the UV layout")
	texels := use.Image.Pixels.Rect.Size()
	scale := min(box.X/float32(texels.X), box.Y/float32(texels.Y))
	size := imgui.Vec2{X: scale * float32(texels.X), Y: scale * float32(texels.Y)}
	half := mgl32.Vec2{0.5, 0.5}
	paintSheet(p.shared, slot, at.Add(box.Sub(size).Mul(0.5)), size, renderer.Sheet{Map: scene.Map{Image: use.Image}, Page: scene.None, Center: half, Reach: half}, nil)
}
