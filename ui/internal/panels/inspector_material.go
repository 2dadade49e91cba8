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
	if m.Physical != nil {
		p.inspectPhysical(m.Physical)
	}
	for kind, use := range m.AllMaps() {
		p.props.Section(widgets.Capitalize(m.MapName(kind))+" map", true, func() {
			side := p.ui.Units(70)
			top := imgui.CursorScreenPos()
			p.drawThumbnail(kind.String(), *use, imgui.Vec2{X: side, Y: side})
			imgui.SetCursorScreenPos(top.Add(imgui.Vec2{X: p.ui.Units(78)}))
			imgui.BeginGroup()
			p.link("", world.Item{Kind: world.ImageItem, Index: slices.Index(p.instance.Items.Images, use.Image)}, "")
			p.ui.Muted(fmt.Sprintf("%s, UV set %d", widgets.FormatSize(use.Image.Size()), use.UVSet))
			p.ui.Muted(samplingOf(*use))
			imgui.EndGroup()
			imgui.SetCursorScreenPos(top)
			imgui.Dummy(imgui.Vec2{Y: side})
			if t := use.Transform; t != nil {
				p.props.Numbers("U transform", t.At(0, 0), t.At(0, 1), t.At(0, 2))
				p.props.Numbers("V transform", t.At(1, 0), t.At(1, 1), t.At(1, 2))
			}
			if kind == scene.NormalMap {
				p.props.Numbers("Strength", m.NormalScale)
			} else if kind == scene.LightMap && m.Linear {
				p.props.Numbers("Occlusion", m.Occlusion)
			}
		})
	}
	p.drawMeshLinks("Used by")
}

// inspectPhysical lists the extensions that do something.
func (p *inspectorPanel) inspectPhysical(m *scene.Physical) {
	defaults := scene.NewPhysical()
	if m.IOR != defaults.IOR || m.Transmission > 0 {
		p.props.Numbers("IOR", m.IOR)
	}
	if m.Transmission > 0 {
		p.props.Numbers("Transmission", m.Transmission)
	}
	if m.Thickness > 0 {
		p.props.Numbers("Thickness", m.Thickness)
	}
	if m.AttenuationDistance > 0 {
		p.props.Swatch("Attenuation", m.AttenuationColor[:]...)
		p.props.Numbers("At distance", m.AttenuationDistance)
	}
	if m.Dispersion > 0 {
		p.props.Numbers("Dispersion", m.Dispersion)
	}
	if m.SpecularWeight != defaults.SpecularWeight || m.SpecularColor != defaults.SpecularColor {
		p.props.Numbers("Specular", m.SpecularWeight)
		p.props.Swatch("Specular tint", m.SpecularColor[:]...)
	}
	if m.Clearcoat > 0 {
		p.props.Property("Clearcoat", widgets.FormatBrief(m.Clearcoat)+", roughness "+widgets.FormatBrief(m.ClearcoatRoughness))
	}
	if m.SheenColor != defaults.SheenColor {
		p.props.Swatch("Sheen", m.SheenColor[:]...)
		p.props.Numbers("Sheen rough.", m.SheenRoughness)
	}
	if m.Anisotropy > 0 {
		p.props.Property("Anisotropy", fmt.Sprintf("%s, at %.0f°", widgets.FormatBrief(m.Anisotropy), mgl32.RadToDeg(m.AnisotropyRotation)))
	}
	if m.Iridescence > 0 {
		p.props.Property("Iridescence", widgets.FormatBrief(m.Iridescence)+", IOR "+widgets.FormatBrief(m.IridescenceIOR))
		p.props.Property("Film", fmt.Sprintf("%.0f to %.0f nm", m.IridescenceThicknessMin, m.IridescenceThicknessMax))
	}
	if m.DiffuseTransmission > 0 {
		p.props.Numbers("Diffuse trans.", m.DiffuseTransmission)
		p.props.Swatch("Its colour", m.DiffuseTransmissionColor[:]...)
	}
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
	size := img.Size()
	width := imgui.ContentRegionAvail().X
	p.drawThumbnail("image", scene.Map{Image: img}, imgui.Vec2{X: width, Y: min(p.ui.Units(200), width*float32(size.Y)/float32(size.X))})
	p.props.Property("Size", widgets.FormatSize(size))
	p.props.Property("Memory", widgets.FormatBytes(4*size.X*size.Y))
	if img.Opaque || img.Pixels != nil { // nothing has looked at the alpha of the rest
		p.props.Property("Opaque", widgets.FormatBool(img.Opaque))
	}
	p.props.Property("Source", cmp.Or(img.Source, "Not found; this is a placeholder"))
	if page, texels := p.host.Graphics.Model(p.instance).Tile(img); !texels.Empty() {
		p.props.Property("In the atlas", fmt.Sprintf("Page %d, at %d, %d, as %s", page+1, texels.Min.X, texels.Min.Y, widgets.FormatSize(texels.Size())))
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
	texels := use.Image.Size()
	scale := min(box.X/float32(texels.X), box.Y/float32(texels.Y))
	size := imgui.Vec2{X: scale * float32(texels.X), Y: scale * float32(texels.Y)}
	half := mgl32.Vec2{0.5, 0.5}
	paintSheet(p.shared, slot, at.Add(box.Sub(size).Mul(0.5)), size, renderer.Sheet{Map: scene.Map{Image: use.Image}, Page: scene.None, Center: half, Reach: half}, nil)
}
