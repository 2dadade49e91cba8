// Package assimp reads the formats that Plinth has no reader of its own for, through the Assimp library.
//
// Assimp crashes or hangs on some files, so it runs in a child process with a cap on time and memory. The child is
// this executable again, which turns into a worker before main starts. It gets every file from its parent, so models
// inside archives work, and a model cannot reach further than the look-up lets it.
//
// The build tag noassimp leaves the library out.
package assimp

import (
	"bytes"
	"strings"
)

// Extensions lists the files that a folder offers through Assimp. Names that other programs use as much, such as
// .xml and .raw, open only when given directly.
var Extensions = strings.Fields(`.dae .zae .3ds .3mf .ac .amf .ase .b3d .blend .bvh .cob .dxf .hmp .ifc
	.irrmesh .lwo .lxo .mdc .mdl .ms3d .off .ogex .pmx .q3o .q3s .sib .smd .ter .x .x3d .xgl .zgl`)

// Sniff returns the extension that a file's first bytes call for, or "". Assimp itself trusts a known extension
// over the content.
func Sniff(head []byte) string {
	for _, known := range []struct{ magic, ext string }{
		{"xof ", ".x"},
		{"BLENDER", ".blend"}, {"MS3D000000", ".ms3d"}, {"BB3D", ".b3d"}, {"AC3D", ".ac"},
	} {
		if bytes.HasPrefix(head, []byte(known.magic)) {
			return known.ext
		}
	}
	if bytes.Contains(head, []byte("<COLLADA")) {
		return ".dae"
	}
	return ""
}
