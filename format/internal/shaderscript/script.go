package shaderscript

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"plinth/format/internal/text"
	"plinth/scene"
)

// The game's limits.
const maxStages, maxFrames = 8, 8

const decalSort, seeThroughSort = 4, 5

var (
	sorts = map[string]float32{
		"portal": 1, "sky": 2, "opaque": scene.OpaqueSort, "decal": decalSort, "seethrough": seeThroughSort, "banner": 6,
		"underwater": 8, "additive": 10, "nearest": 16,
	}
	culls = map[string]scene.Cull{
		"front": scene.CullBackFaces, // the game's fronts wind the other way
		"none":  scene.CullNoFaces, "disable": scene.CullNoFaces, "twosided": scene.CullNoFaces,
		"back": scene.CullFrontFaces, "backside": scene.CullFrontFaces, "backsided": scene.CullFrontFaces,
	}
	// forOthers are for the map compiler, for maps, or for the game's speed.
	forOthers = strings.Fields(`surfaceparm tesssize light nopicmip entitymergable fogparms skyparms portal
		nocompress nofog imagemindimension imagemaxdimension`)
)

// readScript reads a Quake III shader.
func (p *parser) readScript() *scene.ShaderScript {
	script := &scene.ShaderScript{Name: p.name, Origin: p.origin}
	noMips := false
	for keyword := range p.statements() {
		switch {
		case keyword == "{" && len(script.Stages) == maxStages:
			p.fail("it has more than the limit of %d stages", maxStages)
			p.skipBlock()
			continue
		case keyword == "{":
			if stage, mapped := p.readStage(); mapped {
				script.Stages = append(script.Stages, stage)
			}
			continue
		case strings.HasPrefix(keyword, "qer"), strings.HasPrefix(keyword, "q3map"), slices.Contains(forOthers, keyword):
			p.arguments()
			continue
		case keyword == "cull":
			script.Cull = choose(p, "none, front or back", culls)
		case keyword == "sort":
			script.Sort = p.sort()
		case keyword == "polygonoffset":
			script.PolygonOffset = true
		case keyword == "nomipmaps":
			noMips = true
		case keyword == "deformvertexes":
			p.readDeform(script)
		case keyword == "clamptime":
			script.ClampTime = max(p.number(), 0)
		default:
			p.fail("%s is not a keyword of a shader", text.Quote(p.keyword))
		}
		if !p.failed {
			script.Text = append(script.Text, p.written())
		}
	}
	for _, use := range script.Maps() {
		use.NoMips = noMips
	}
	script.Sort = cmp.Or(script.Sort, defaultSort(script))
	return script
}

func (p *parser) sort() float32 {
	word := p.argument()
	if named, known := sorts[strings.ToLower(word)]; known {
		return named
	}
	value, ok := numberOf(word)
	if !ok {
		p.unexpected("a number or a name such as additive", word)
	}
	return value
}

func defaultSort(script *scene.ShaderScript) float32 {
	switch {
	case script.PolygonOffset:
		return decalSort
	case len(script.Stages) == 0 || !script.Stages[0].Blends():
		return scene.OpaqueSort
	case script.Stages[0].DepthWrite:
		return seeThroughSort
	default:
		return scene.BlendedSort
	}
}

func (p *parser) readDeform(script *scene.ShaderScript) {
	var d scene.VertexDeform
	switch kind := p.keywordArgument(); {
	case kind == "wave":
		const divisorForZero = 0.01 // as in the game
		d.Spread = 1 / cmp.Or(p.number(), divisorForZero)
		d.Wave = p.wave()
		if d.Wave.Frequency == 0 {
			d.Spread = 0
		}
	case kind == "bulge": // in radians
		d.Kind = scene.BulgeDeform
		d.Spread = p.number() / (2 * math.Pi)
		d.Wave.Amplitude = p.number()
		d.Wave.Frequency = p.number() / (2 * math.Pi)
	case kind == "move":
		d = scene.VertexDeform{Kind: scene.MoveDeform, Direction: p.vector(), Wave: p.wave()}
	case kind == "autosprite":
		d.Kind = scene.SpriteDeform
	case kind == "autosprite2":
		d.Kind = scene.AxialSpriteDeform
	case kind == "normal":
		d = scene.VertexDeform{Kind: scene.NormalDeform, Wave: scene.Wave{Amplitude: p.number(), Frequency: p.number()}}
	case kind == "projectionshadow":
		p.leaveOut("it needs a map's floor and light")
	case strings.HasPrefix(kind, "text"):
		p.leaveOut("the running game supplies the text")
	default:
		p.unexpected("wave, normal, bulge, move, autosprite or autosprite2", kind)
	}
	if d.Wave.Form == scene.NoiseWave {
		p.fail("noise cannot move vertices")
	}
	if len(script.Deforms) == scene.MaxVertexDeforms {
		p.fail("it has more than the limit of %d deformVertexes", scene.MaxVertexDeforms)
	}
	if !p.failed {
		script.Deforms = append(script.Deforms, d)
	}
}
