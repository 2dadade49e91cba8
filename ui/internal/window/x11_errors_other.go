//go:build !unix || darwin || wayland

package window

func logXErrors() {}
