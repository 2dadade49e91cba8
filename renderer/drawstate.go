package renderer

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/geometry"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A renderQueue is the draws of one pass.
type renderQueue uint8

const (
	opaqueQueue renderQueue = iota
	heatQueue
	ghostQueue
	blendedQueue // from back to front
)

// An alphaRange is the part of a surface that a draw keeps. A blended surface is drawn twice: where it is opaque, with
// the opaque ones, and then, from back to front, where it is not. So cut-outs need no sorting at all.
type alphaRange uint8

const (
	anyAlpha alphaRange = iota
	opaqueAlpha
	translucentAlpha
)

// minOpaqueAlpha is where a blended surface counts as opaque. Interpolation leaves it a little under 1.
const minOpaqueAlpha = 0.998

var alphaRanges = [...][2]float32{
	anyAlpha:         {-math.MaxFloat32, math.MaxFloat32},
	opaqueAlpha:      {minOpaqueAlpha, math.MaxFloat32},
	translucentAlpha: {1.0 / 512, minOpaqueAlpha},
}

// A fixedState is what the parts of one draw must have in common, whatever the shader.
type fixedState struct {
	pool     *geometry.Pool
	custom   *customProgram
	lobePage *atlas.Page // nil where no lobe has a map
	cube     gpu.CubeMap // only where it is reflected

	// passOrder keeps a package's opaque passes in their order.
	passOrder int32
	// owner is the one instance that the draw is of, or scene.None if instances can share it.
	owner int32
	// recordTable is where the part record of the pool's slot 0 would be, and copyStride how far on each copy's is.
	recordTable, copyStride int32

	blend     gpu.BlendDepthState
	queue     renderQueue
	faces     gpu.Faces
	mirrored  bool
	primitive scene.Primitive
	// linearLight says that it is drawn as radiance.
	linearLight bool
}

// A drawState is all that a draw sets. What is not fixed can be widened, at a cost in the shader, to take in more parts.
// It stays within 128 bytes, past which a map allocates for each key.
type drawState struct {
	fixedState
	features   features
	alphaRange alphaRange
	lightRig   int
	pages      [scene.MapKinds]*atlas.Page // nil where no part has such a map
}

func (s *drawState) compare(other *drawState) int {
	key := func(s *drawState) uint64 {
		key := uint64(s.features)<<7 | uint64(s.alphaRange)<<5 | uint64(s.faces)<<3 | uint64(s.primitive)<<1
		if s.mirrored {
			key++
		}
		return key
	}
	return cmp.Or(cmp.Compare(s.queue, other.queue), cmp.Compare(s.owner, other.owner), cmp.Compare(s.passOrder, other.passOrder), cmp.Compare(key(s), key(other)))
}

// union returns a state that draws the parts of both as each would, if there is one.
func (s *drawState) union(other *drawState) (drawState, bool) {
	if s.fixedState != other.fixedState || (s.features|other.features)&staged != 0 {
		return drawState{}, false
	}
	if (s.alphaRange == translucentAlpha) != (other.alphaRange == translucentAlpha) {
		return drawState{}, false
	}
	if s.alphaRange != other.alphaRange && s.blend != gpu.Opaque { // an opaque material writes 1, and a pass need not
		return drawState{}, false
	}
	both := *s
	for kind, page := range other.pages {
		if page != nil && s.pages[kind] != nil && page != s.pages[kind] {
			return drawState{}, false
		}
		both.pages[kind] = cmp.Or(page, s.pages[kind])
	}
	both.alphaRange = max(s.alphaRange, other.alphaRange)
	both.features |= other.features | mixedLights.when(s.lightRig != other.lightRig)
	if (s.features^other.features)&shadingModel != 0 || both.features&mixedShading != 0 {
		both.features = both.features&^shadingModel | mixedShading
	}
	return both, true
}

// shadingCost is roughly what a variant's pixels and vertices cost. It grows with every feature.
func (f features) shadingCost() int {
	const maps = diffuseMap | normalMap | specularMap | emissionMap | lightMap
	const costly = maps | alphaTest | reflection | physical | allLobes
	if f&mixedShading != 0 {
		f |= physical | specularGloss | linear
	}
	cost := bits.OnesCount64(uint64(f&^unlit)) + 6*bits.OnesCount64(uint64(f&costly))
	if f&mixedLights != 0 {
		cost += 20
	}
	if f&unlit == 0 {
		cost += 6
	}
	return cost
}

// A stateMerger joins the opaque states of a frame. Its answer is kept while they stay the same.
type stateMerger struct {
	given  []drawState
	budget int

	merged []drawState
	into   []int // by given state: the one of merged that draws it
	counts []int // by merged state: how many given ones it draws
}

// merge joins the states that need no other shader for it. Then, while there are more than the budget, it joins the two
// that gain the least shading by it.
func (m *stateMerger) merge(states []drawState, budget int) {
	if m.budget == budget && slices.Equal(m.given, states) {
		return
	}
	m.given, m.budget = append(m.given[:0], states...), budget
	m.merged = append(m.merged[:0], states...)
	m.into, m.counts = m.into[:0], m.counts[:0]
	var live []int
	for i := range states {
		m.into, m.counts = append(m.into, i), append(m.counts, 1)
		if states[i].queue != opaqueQueue {
			continue
		}
		same := slices.IndexFunc(live, func(j int) bool { return sameShaderUnion(&m.merged[j], &states[i]) })
		if same < 0 {
			live = append(live, i)
		} else {
			m.join(live[same], i)
		}
	}
	for len(live) > budget {
		kept, absorbed, found := m.cheapestPair(live)
		if !found {
			return
		}
		m.join(kept, absorbed)
		live = slices.DeleteFunc(live, func(i int) bool { return i == absorbed })
	}
}

// sameShaderUnion reports whether one draw can have both states, at no cost.
func sameShaderUnion(a, b *drawState) bool {
	if a.features != b.features || a.lightRig != b.lightRig || a.alphaRange != b.alphaRange {
		return false
	}
	_, possible := a.union(b)
	return possible
}

func (m *stateMerger) cheapestPair(live []int) (kept, absorbed int, found bool) {
	least := math.MaxInt
	for k, i := range live {
		for _, j := range live[k+1:] {
			both, possible := m.merged[i].union(&m.merged[j])
			if !possible {
				continue
			}
			after := both.features.shadingCost()
			added := m.counts[i]*(after-m.merged[i].features.shadingCost()) + m.counts[j]*(after-m.merged[j].features.shadingCost())
			if added < least {
				kept, absorbed, least, found = i, j, added, true
			}
		}
	}
	return kept, absorbed, found
}

func (m *stateMerger) join(kept, absorbed int) {
	m.merged[kept], _ = m.merged[kept].union(&m.merged[absorbed])
	m.counts[kept] += m.counts[absorbed]
	for i := range m.into {
		if m.into[i] == absorbed {
			m.into[i] = kept
		}
	}
}

var (
	blendFactors = [...]uint16{
		scene.Zero: gl.ZERO, scene.One: gl.ONE,
		scene.SourceColor: gl.SRC_COLOR, scene.OneMinusSourceColor: gl.ONE_MINUS_SRC_COLOR,
		scene.SourceAlpha: gl.SRC_ALPHA, scene.OneMinusSourceAlpha: gl.ONE_MINUS_SRC_ALPHA,
		scene.DestinationColor: gl.DST_COLOR, scene.OneMinusDestinationColor: gl.ONE_MINUS_DST_COLOR,
		scene.DestinationAlpha: gl.DST_ALPHA, scene.OneMinusDestinationAlpha: gl.ONE_MINUS_DST_ALPHA,
	}
	blendEquations = [...]uint16{scene.Add: gl.FUNC_ADD, scene.Subtract: gl.FUNC_SUBTRACT, scene.ReverseSubtract: gl.FUNC_REVERSE_SUBTRACT}
	depthFuncs     = [...]uint16{
		scene.Less: gl.LESS, scene.LessOrEqual: gl.LEQUAL, scene.Equal: gl.EQUAL, scene.NotEqual: gl.NOTEQUAL,
		scene.Greater: gl.GREATER, scene.GreaterOrEqual: gl.GEQUAL, scene.Never: gl.NEVER, scene.Always: gl.ALWAYS,
	}
)

func blendStateOf(pass *scene.Pass) gpu.BlendDepthState {
	state := gpu.Translucent
	state.Source, state.Destination = blendFactors[pass.Source], blendFactors[pass.Destination]
	state.Equation = blendEquations[pass.Operation]
	state.DepthFunc, state.DepthWrite = depthFuncs[pass.DepthTest], pass.DepthWrite
	// The target's alpha is how much of the background is covered. A pass that adds to it or tints it covers none.
	if pass.Source == scene.DestinationColor || scene.One <= pass.Destination && pass.Destination <= scene.OneMinusSourceColor {
		state.SourceAlpha, state.DestinationAlpha = gl.ZERO, gl.ONE
	}
	return state
}

// hidesWhatIsBehind reports whether a pass, where its alpha is 1, replaces the colour and the depth.
func hidesWhatIsBehind(pass *scene.Pass) bool {
	return pass.Operation == scene.Add && pass.DepthWrite &&
		(pass.DepthTest == scene.Less || pass.DepthTest == scene.LessOrEqual) &&
		(pass.Source == scene.One || pass.Source == scene.SourceAlpha) &&
		(pass.Destination == scene.Zero || pass.Destination == scene.OneMinusSourceAlpha)
}
