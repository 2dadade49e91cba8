//go:build !linux

package renderer

func keepDriverHeap() {}
