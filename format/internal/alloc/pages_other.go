//go:build !linux

package alloc

func preferLargePages([]byte) {}
