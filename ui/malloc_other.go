//go:build !linux

package ui

func tuneMalloc() {}
