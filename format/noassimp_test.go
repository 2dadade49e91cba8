//go:build noassimp

package format_test

import "testing"

const hasAssimp = false

func TestABuildWithoutAssimpSaysSo(t *testing.T) {
	files{"a.fbx": "; FBX 7.4.0 project file"}.refuse(t, "a.fbx", "built without it")
}
