// Command prefilter convolves the built-in panoramas, so that no start has to. Run it with "go generate ./ui/internal/world".
package main

import (
	"log"
	"os"

	"plinth/renderer"
	"plinth/ui/internal/world"
)

func main() {
	for _, choice := range world.Environments {
		levels, err := renderer.Prefilter(*choice.Value())
		if err == nil {
			err = os.WriteFile("prefiltered/"+choice.Name+".bin", levels, 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
