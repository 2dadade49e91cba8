//go:build noassimp

package format_test

import "testing"

const hasAssimp = false

func TestABuildWithoutAssimpSaysSo(t *testing.T) {
	files{"a.dae": "<COLLADA/>"}.refuse(t, "a.dae", "built without it")
}
