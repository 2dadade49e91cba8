package gpu

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/shaders"
)

// A ProgramKey names files of package shaders, and the variant of them.
type ProgramKey struct {
	Vertex, Geometry, Fragment string // Geometry may be empty
	Defines                    uint64 // a bit for each of a ProgramCache's DefineNames
}

// A ProgramCache compiles each variant when it is first used.
type ProgramCache struct {
	DefineNames []string

	programs map[ProgramKey]cachedProgram
	err      error
}

type cachedProgram struct {
	program *Program
	err     *LinkError
}

// Defines returns the names of the bits that are set.
func (c *ProgramCache) Defines(bits uint64) (names []string) {
	for i, name := range c.DefineNames {
		if bits>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Stages returns the sources of a variant.
func (c *ProgramCache) Stages(key ProgramKey) []Stage {
	defines := c.Defines(key.Defines)
	stages := []Stage{
		{gl.VERTEX_SHADER, shaders.Source(key.Vertex, defines...)},
		{gl.FRAGMENT_SHADER, shaders.Source(key.Fragment, defines...)},
	}
	if key.Geometry != "" {
		stages = append(stages, Stage{gl.GEOMETRY_SHADER, shaders.Source(key.Geometry, defines...)})
	}
	return stages
}

// Use makes a variant current. It returns nil for one that the driver refuses, and TakeError then says why.
func (c *ProgramCache) Use(key ProgramKey) *Program {
	cached, found := c.programs[key]
	if !found {
		cached.program, cached.err = Link(c.Stages(key))
		if c.programs == nil {
			c.programs = map[ProgramKey]cachedProgram{}
		}
		c.programs[key] = cached
	}
	if cached.err != nil {
		if c.err == nil {
			c.err = fmt.Errorf("the graphics driver refused the shader %s: %w", key.Fragment, cached.err)
		}
		return nil
	}
	cached.program.Use()
	return cached.program
}

// TakeError returns the first failure since it was last called.
func (c *ProgramCache) TakeError() error {
	err := c.err
	c.err = nil
	return err
}

// Release frees all the programs.
func (c *ProgramCache) Release() {
	for _, cached := range c.programs {
		if cached.program != nil {
			cached.program.Release()
		}
	}
	c.programs = nil
}
