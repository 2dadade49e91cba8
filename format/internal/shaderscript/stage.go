package shaderscript

import (
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/text"
	"plinth/scene"
)

var (
	blendFactors = map[string]scene.BlendFactor{
		"gl_zero": scene.Zero, "gl_one": scene.One,
		"gl_src_color": scene.SourceColor, "gl_one_minus_src_color": scene.OneMinusSourceColor,
		"gl_src_alpha": scene.SourceAlpha, "gl_one_minus_src_alpha": scene.OneMinusSourceAlpha,
		"gl_dst_color": scene.DestinationColor, "gl_one_minus_dst_color": scene.OneMinusDestinationColor,
		"gl_dst_alpha": scene.DestinationAlpha, "gl_one_minus_dst_alpha": scene.OneMinusDestinationAlpha,
		"gl_src_alpha_saturate": scene.Zero, // over what is opaque
	}
	blendNames = map[string][2]scene.BlendFactor{
		"add": {scene.One, scene.One}, "filter": {scene.DestinationColor, scene.Zero}, "blend": {scene.SourceAlpha, scene.OneMinusSourceAlpha},
	}
	alphaFuncs = map[string]scene.AlphaFunc{"gt0": scene.AlphaAboveZero, "lt128": scene.AlphaBelowHalf, "ge128": scene.AlphaAtLeastHalf}
	// constantGens are constant here, since a viewer has white for the colours of the entity and of the vertices.
	constantGens = map[string]float32{
		"identity": 1, "identitylighting": 1, "entity": 1, "vertex": 1, "exactvertex": 1, "oneminusentity": 0, "oneminusvertex": 0,
	}
)

// readStage reports whether the stage has a map. The game draws nothing of one that has none.
func (p *parser) readStage() (stage scene.Stage, mapped bool) {
	stage = scene.Stage{Source: scene.One, Color: mgl32.Vec4{1, 1, 1, 1}}
	for keyword := range p.statements() {
		p.readStageStatement(&stage, keyword)
		if !p.failed {
			stage.Text = append(stage.Text, p.written())
			mapped = mapped || keyword == "map" || len(stage.Frames) > 0
		}
	}
	stage.DepthWrite = stage.DepthWrite || !stage.Blends()
	return stage, mapped
}

func (p *parser) readStageStatement(stage *scene.Stage, keyword string) {
	switch keyword {
	case "map":
		p.readFrames(stage, []string{p.argument()}, scene.Repeat)
	case "clampmap":
		p.readFrames(stage, []string{p.argument()}, scene.Clamp)
	case "animmap":
		stage.FrameRate = p.number()
		p.readFrames(stage, p.arguments(), scene.Repeat)
	case "blendfunc":
		stage.Source, stage.Destination = p.blendFunc()
	case "alphafunc":
		stage.AlphaFunc = choose(p, "GT0, LT128 or GE128", alphaFuncs)
	case "depthfunc":
		stage.DepthEqual = choose(p, "lequal or equal", map[string]bool{"lequal": false, "equal": true})
	case "depthwrite":
		stage.DepthWrite = true
	case "rgbgen":
		p.readColorGen(stage)
	case "alphagen":
		p.readAlphaGen(stage)
	case "tcgen", "texgen":
		p.readTexCoordGen(stage)
	case "tcmod":
		p.readTexCoordMod(stage)
	case "detail": // the game can be set to leave the stage out
	case "videomap":
		p.leaveOut("Plinth does not play RoQ video")
	case "{":
		p.fail("a stage begins inside another")
		p.skipBlock()
	default:
		p.fail("%s is not a keyword of a stage", text.Quote(p.keyword))
	}
}

func (p *parser) readFrames(stage *scene.Stage, names []string, wrap scene.Wrap) {
	if len(names) == 0 || names[0] == "" {
		p.unexpected("an image", "")
		return
	}
	stage.Frames = nil
	if strings.EqualFold(names[0], "$whiteimage") || strings.EqualFold(names[0], "$lightmap") || names[0] == "*white" {
		return
	}
	for _, name := range names[:min(len(names), maxFrames)] { // the game passes over the rest too
		stage.Frames = append(stage.Frames, scene.Map{Image: p.library.job.Texture(p.imageRef(name)), WrapU: wrap, WrapV: wrap})
	}
}

// blendFunc takes an unknown factor as GL_ONE, as the game does.
func (p *parser) blendFunc() (source, destination scene.BlendFactor) {
	factor := func(word string) scene.BlendFactor {
		known, ok := blendFactors[strings.ToLower(word)]
		if !ok {
			p.unexpected("add, filter, blend or two factors such as GL_ONE", word)
			return scene.One
		}
		return known
	}
	first := p.argument()
	if named, ok := blendNames[strings.ToLower(first)]; ok {
		return named[0], named[1]
	}
	return factor(first), factor(p.argument())
}

func (p *parser) readColorGen(stage *scene.Stage) {
	color := mgl32.Vec3{1, 1, 1}
	stage.Lit, stage.ColorWave = false, nil
	kind := p.keywordArgument()
	switch level, constant := constantGens[kind]; {
	case constant:
		color = color.Mul(level)
	case kind == "const":
		color = p.vector()
	case kind == "wave":
		stage.ColorWave = new(p.wave())
	case kind == "lightingdiffuse":
		stage.Lit = true
	default:
		p.unexpected("a generator such as identity or lightingDiffuse", kind)
	}
	if p.failed {
		stage.ColorWave = nil
	} else {
		stage.Color = color.Vec4(stage.Color[3])
	}
}

func (p *parser) readAlphaGen(stage *scene.Stage) {
	stage.Color[3], stage.SpecularAlpha, stage.AlphaWave, stage.PortalRange = 1, false, nil, 0
	kind := p.keywordArgument()
	switch level, constant := constantGens[kind]; {
	case constant:
		stage.Color[3] = level
	case kind == "const":
		stage.Color[3] = p.number()
	case kind == "wave":
		stage.AlphaWave = new(p.wave())
	case kind == "lightingspecular":
		stage.SpecularAlpha = true
	case kind == "portal":
		stage.PortalRange = p.portalRange()
	default:
		p.unexpected("a generator such as const or wave", kind)
	}
	if p.failed {
		stage.Color[3], stage.AlphaWave = 1, nil
	}
}

func (p *parser) portalRange() float32 {
	const usual = 256
	if ahead := p.lexer; ahead.argument() == "" {
		return usual
	}
	return max(p.number(), 0)
}

func (p *parser) readTexCoordGen(stage *scene.Stage) {
	switch kind := p.keywordArgument(); kind {
	case "base", "texture", "lightmap":
		stage.TexCoordGen = scene.MeshTexCoords
	case "environment":
		stage.TexCoordGen = scene.EnvironmentTexCoords
	case "vector":
		stage.TexCoordGen, stage.TexCoordVectors = scene.VectorTexCoords, [2]mgl32.Vec3{p.vector(), p.vector()}
	default:
		p.unexpected("base, environment or vector", kind)
	}
}

func (p *parser) readTexCoordMod(stage *scene.Stage) {
	mod := scene.TexCoordMod{Matrix: mgl32.Ident3()}
	switch kind := p.keywordArgument(); kind {
	case "scale":
		mod.Matrix = mgl32.Scale2D(p.number(), p.number())
	case "transform":
		mod.Matrix = mgl32.Mat3{p.number(), p.number(), 0, p.number(), p.number(), 0, p.number(), p.number(), 1}
	case "scroll":
		mod.Kind, mod.Speed = scene.ScrollMod, mgl32.Vec2{p.number(), p.number()}
	case "rotate":
		mod.Kind, mod.Speed = scene.RotateMod, mgl32.Vec2{p.number()}
	case "stretch":
		mod.Kind, mod.Wave = scene.StretchMod, p.wave()
	case "turb":
		mod.Kind, mod.Wave = scene.TurbulenceMod, p.turbulence()
	case "entitytranslate": // a viewer's entity has none
	default:
		p.unexpected("scale, transform, scroll, rotate, stretch or turb", kind)
	}
	if len(stage.TexCoordMods) == scene.MaxTexCoordMods {
		p.fail("a stage has more than the limit of %d tcMod", scene.MaxTexCoordMods)
	}
	if !p.failed {
		stage.TexCoordMods = append(stage.TexCoordMods, mod)
		p.arguments() // the game takes the whole line, whatever it needs of it
	}
}

// turbulence takes any word for the base, which is unused. Scripts often have "sin" there.
func (p *parser) turbulence() scene.Wave {
	p.argument()
	return scene.Wave{Amplitude: p.number(), Phase: p.number(), Frequency: p.number()}
}
