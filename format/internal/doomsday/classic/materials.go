package classic

import (
	"cmp"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/reading"
	"plinth/format/internal/shaderscript"
	"plinth/format/internal/texture"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

const (
	additiveFlags = ded.BrightShadow | ded.BrightShadow2
	maxSkinRange  = 64
)

// An appearance is all that a submodel's material is made from, besides its file.
type appearance struct {
	skinFile                  string
	skin, skinRange, skinTics int
	alpha                     float32
	shinySkin                 string
	shine                     mgl32.Vec4 // its colour and strength
	flags                     ded.Flags
}

func appearanceOf(m *ded.Model, sub *ded.Submodel) appearance {
	flags := m.Flags ^ sub.Flags
	a := appearance{skinFile: sub.SkinFile, skinRange: 1, alpha: 1 - sub.Transparency, flags: flags & (ded.Fullbright | ded.TwoSided | additiveFlags)}
	if a.skinFile == "" {
		a.skin = sub.Skin
	}
	if a.skinFile == "" && sub.SkinRange > 1 && flags&ded.IDSkin == 0 { // with idskin, each object keeps one of them
		a.skinRange = min(sub.SkinRange, maxSkinRange)
		a.skinTics = max(m.SkinTics, 1)
	}
	if sub.Shine > 0 && sub.ShinySkin != "" {
		a.shinySkin = sub.ShinySkin
		a.shine = sub.ShinyColor.Vec4(sub.Shine)
		a.flags |= flags & (ded.Specular | ded.LitShiny)
	}
	switch {
	case flags&ded.BrightShadow != 0:
		a.alpha *= 0.8
	case flags&ded.BrightShadow2 != 0:
	case flags&ded.Shadow2 != 0:
		a.alpha *= 0.2
	case flags&ded.Shadow1 != 0:
		a.alpha *= 0.62
	}
	return a
}

// skinName takes the first for a number that the file lacks, as the engine does.
func (f *modelFile) skinName(number int) string {
	switch {
	case len(f.skins) == 0:
		return ""
	case number < 0 || number >= len(f.skins):
		return f.skins[0]
	default:
		return f.skins[number]
	}
}

// findSkin seeks a skin beside the model, then by its path among the models, and last the stand-in beside the model.
func (f *modelFile) findSkin(name, standIn string, folders []vfs.Path) reading.TextureRef {
	name = strings.ReplaceAll(name, `\`, "/")
	beside := []vfs.Path{f.path.Dir()}
	for _, ref := range []reading.TextureRef{{Name: path.Base(name), Folders: beside}, {Name: name, Folders: folders}, {Name: standIn, Folders: beside}} {
		for _, folder := range ref.Folders {
			if found, has := texture.FindImage(folder, ref.Name); has {
				return reading.TextureRef{Name: found.Base(), Folders: []vfs.Path{found.Dir()}}
			}
		}
	}
	return reading.TextureRef{Name: cmp.Or(name, standIn), Folders: beside}
}

// skinMap looks for each skin once, since a range on many parts can ask for thousands.
func (l *loader) skinMap(file *modelFile, name, standIn string, folders []vfs.Path) scene.Map {
	key := [2]string{name, standIn}
	if file.images[key] == nil {
		file.images[key] = l.job.For(file.path).Texture(file.findSkin(name, standIn, folders))
	}
	return scene.Map{Image: file.images[key]}
}

func (l *loader) material(p *part, folders []vfs.Path) scene.Material {
	var skins []scene.Map
	for step := range p.skinRange {
		skins = append(skins, l.skinMap(p.file, cmp.Or(p.skinFile, p.file.skinName(p.skin+step)), p.file.path.Stem()+".png", folders))
	}
	material := scene.NewMaterial(skins[0].Image.Name)
	material.Maps[scene.DiffuseMap] = skins[0]
	material.Color[3] = p.alpha
	material.Alpha = scene.Blend
	material.DoubleSided = p.flags&ded.TwoSided != 0
	if p.flags&ded.Fullbright != 0 {
		material.Equation = scene.Unlit
	}
	if p.flags&additiveFlags == 0 && len(skins) == 1 && p.shinySkin == "" {
		return material
	}
	script := &scene.ShaderScript{Name: material.Name, Sort: scene.BlendedSort, Stages: []scene.Stage{p.skinStage(skins)}}
	if p.alpha == 1 && p.flags&additiveFlags == 0 {
		script.Sort = scene.OpaqueSort
	}
	if material.DoubleSided {
		script.Cull = scene.CullNoFaces
	}
	if p.shinySkin != "" {
		script.Stages = append(script.Stages, p.shinyStage(l.skinMap(p.file, p.shinySkin, p.shinySkin, folders)))
	}
	shaderscript.AddStatements(script)
	material.Script = script
	return material
}

func (a *appearance) skinStage(skins []scene.Map) scene.Stage {
	stage := scene.Stage{
		Frames: skins, Source: scene.SourceAlpha, Destination: scene.OneMinusSourceAlpha, AlphaFunc: scene.AlphaAboveZero, DepthWrite: true,
		Color: mgl32.Vec4{1, 1, 1, a.alpha}, Lit: a.flags&ded.Fullbright == 0,
	}
	if len(skins) > 1 {
		stage.FrameRate = ticsPerSecond / float32(a.skinTics)
	}
	if a.flags&additiveFlags != 0 {
		stage.Destination = scene.One
		stage.DepthWrite = false
	}
	return stage
}

// shinyStage is drawn only where the skin has left its depth, so that the skin's holes stay clear.
func (a *appearance) shinyStage(skin scene.Map) scene.Stage {
	stage := scene.Stage{
		Frames: []scene.Map{skin}, TexCoordGen: scene.ShinyTexCoords, Source: scene.SourceAlpha, Destination: scene.OneMinusSourceAlpha,
		DepthEqual: a.flags&additiveFlags == 0, Color: a.shine, Lit: a.flags&(ded.LitShiny|ded.Fullbright) == ded.LitShiny,
	}
	if a.flags&ded.Specular != 0 {
		stage.Destination = scene.One
	}
	return stage
}
