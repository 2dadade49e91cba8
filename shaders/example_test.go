package shaders_test

import (
	"fmt"
	"strings"

	"plinth/shaders"
)

// A shader is specialised by the defines that go before its text.
func Example() {
	source := shaders.Source("model.vert.glsl", "SKIN", "DIFFUSE_MAP")
	for _, line := range strings.Split(source, "\n")[:3] {
		fmt.Println(line)
	}
	// Output:
	// #version 410 core
	// #define SKIN
	// #define DIFFUSE_MAP
}
