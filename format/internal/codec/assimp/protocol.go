//go:build !noassimp

package assimp

import (
	"plinth/format/internal/reading"
	"plinth/scene"
)

// The parent and its worker talk in gob, over the worker's standard input and output. The parent sends a request.
// The worker then asks for any number of side files, and ends with a result or a failure.

// workerVariable, in the environment, makes this executable a worker.
const workerVariable = "PLINTH_ASSIMP_WORKER"

// stuckCode is the exit code of a worker that has given up.
const stuckCode = 75

type request struct {
	Name        string // its extension picks the importer
	Data        []byte
	Engine      bool
	MemoryBytes uint64
	Patient     bool // it may take long over a small file
}

type sideFile struct {
	Found bool
	Data  []byte
}

type message struct {
	Wanted  string // a side file's name
	Failure string
	// Unsupported and OverLimit give the kind of the failure. With neither, the file is corrupt.
	Unsupported, OverLimit bool
	Result                 *result
}

type result struct {
	Model    importedModel
	Textures []textureUse
	Embedded []embeddedImage
}

// A textureUse fills one slot of a material.
type textureUse struct {
	Material int
	Kind     scene.MapKind
	Image    imageName
	Opacity  *imageName
	Filters  []reading.Filter
}

type imageName struct {
	Name     string
	Embedded int // or scene.None
}

// An embeddedImage is a file, or with a size it is plain RGBA.
type embeddedImage struct {
	Data          []byte
	Width, Height int
}

// An importedModel is the part of a scene.Model that Assimp can fill.
type importedModel struct {
	Nodes       []scene.Node
	Meshes      []scene.Mesh
	Parts       []scene.Part
	Skins       []scene.Skin
	Materials   []scene.Material
	Clips       []scene.Clip
	Diagnostics []scene.Diagnostic
	Unread      []string

	MetresPerUnit float64
}
