//go:build !linux

package headless

import "errors"

func openSurfaceless() (func(), error) { return nil, errors.New("this system has no EGL") }
