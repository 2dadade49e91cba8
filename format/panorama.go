package format

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"plinth/format/internal/fault"
	"plinth/format/internal/hdr"
	"plinth/format/internal/limit"
	"plinth/scene"
)

// IsPanorama reports whether a file has the name of one that ReadPanorama reads.
func IsPanorama(name string) bool { return strings.EqualFold(filepath.Ext(name), ".hdr") }

// ReadPanorama reads an equirectangular Radiance picture. One that is over 4096 texels wide is averaged down.
func ReadPanorama(name string, options Options) (panorama *scene.Panorama, err error) {
	defer recoverAsError(name, &err)
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fault.Unsupported("%s: it is not a file", name)
	}
	if err := limit.Check(info.Size(), options.limits().FileBytes, "bytes"); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	panorama, err = hdr.Decode(data, options.limits())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	panorama.Name = filepath.Base(name)
	panorama.Path, err = filepath.Abs(name)
	return panorama, err
}
