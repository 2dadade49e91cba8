package viewport

import (
	"fmt"
	"os"
	"strconv"
)

// applyTextureBudget lets the user limit the atlas, for a driver that slows to a crawl before it says that it is full.
func (v *Viewport) applyTextureBudget() error {
	const name = "PLINTH_TEXTURE_MIB"
	value := os.Getenv(name)
	if value == "" {
		return nil
	}
	mebibytes, err := strconv.ParseUint(value, 10, 32)
	if err != nil {
		return fmt.Errorf("%s is %q, and must be a whole number of MiB", name, value)
	}
	v.Renderer.SetTextureBudget(int(mebibytes) << 20)
	return nil
}
