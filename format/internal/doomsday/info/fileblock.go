package info

import "strings"

// RetargetKind is the type of the blocks that are named after a file. Such a name is one level, dots and all.
const RetargetKind = "retarget"

// fileDot stands for a dot of a file's name. No name of a file holds it.
const fileDot = "\x00"

// FileBlockName returns the name that the block of a file has in its record and in a path. It is that of no key, even for
// a file such as animations.fbx.
func FileBlockName(file string) string { return fileDot + strings.ReplaceAll(file, ".", fileDot) }

// FileOfBlock undoes FileBlockName.
func FileOfBlock(name string) string {
	return strings.ReplaceAll(strings.TrimPrefix(name, fileDot), fileDot, ".")
}
