//go:build !darwin && !windows

package window

import "github.com/go-gl/glfw/v3.3/glfw"

func prepareSystem() {}

func takeFinderDocuments() []string { return nil }

func nativeHandle(*glfw.Window) uintptr { return 0 }
