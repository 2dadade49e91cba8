package gpu

import "github.com/go-gl/gl/v4.1-core/gl"

// A BlendDepthState says how fragments reach the framebuffer. Its fields hold OpenGL's own constants.
type BlendDepthState struct {
	Blend                         bool
	DepthWrite                    bool
	Source, Destination           uint16
	SourceAlpha, DestinationAlpha uint16
	Equation                      uint16
	DepthFunc                     uint16 // gl.ALWAYS turns the test off, and with it depth writes
}

// The usual states.
var (
	// Replace overwrites the colour, and ignores depth.
	Replace = BlendDepthState{DepthFunc: gl.ALWAYS}
	// Opaque tests and writes depth.
	Opaque = BlendDepthState{DepthFunc: gl.LEQUAL, DepthWrite: true}
	// Translucent blends by alpha, and only tests depth.
	Translucent = BlendDepthState{
		Blend: true, Source: gl.SRC_ALPHA, Destination: gl.ONE_MINUS_SRC_ALPHA, SourceAlpha: gl.ONE, DestinationAlpha: gl.ONE_MINUS_SRC_ALPHA,
		Equation: gl.FUNC_ADD, DepthFunc: gl.LEQUAL,
	}
)

// Blending returns the state that blends all four channels by those factors, and ignores depth.
func Blending(source, destination uint16) BlendDepthState {
	return BlendDepthState{
		Blend: true, Source: source, Destination: destination, SourceAlpha: source, DestinationAlpha: destination,
		Equation: gl.FUNC_ADD, DepthFunc: gl.ALWAYS,
	}
}

// WithDepthFunc returns the state with another depth test.
func (s BlendDepthState) WithDepthFunc(function uint16) BlendDepthState {
	s.DepthFunc = function
	return s
}

// Set makes the state current.
func (s BlendDepthState) Set() {
	SetEnabled(gl.BLEND, s.Blend)
	if s.Blend {
		gl.BlendFuncSeparate(uint32(s.Source), uint32(s.Destination), uint32(s.SourceAlpha), uint32(s.DestinationAlpha))
		gl.BlendEquationSeparate(uint32(s.Equation), gl.FUNC_ADD)
	}
	SetEnabled(gl.DEPTH_TEST, s.DepthFunc != gl.ALWAYS)
	gl.DepthFunc(uint32(s.DepthFunc))
	gl.DepthMask(s.DepthWrite)
}

// Faces says which sides of its triangles a draw shows.
type Faces uint8

// The choices of faces.
const (
	FrontFaces Faces = iota
	BackFaces
	BothFaces
)

// Set sets face culling. The front faces of a mirrored mesh wind clockwise.
func (f Faces) Set(mirrored bool) {
	SetEnabled(gl.CULL_FACE, f != BothFaces)
	if f == BackFaces {
		gl.CullFace(gl.FRONT)
	} else {
		gl.CullFace(gl.BACK)
	}
	if mirrored {
		gl.FrontFace(gl.CW)
	} else {
		gl.FrontFace(gl.CCW)
	}
}
