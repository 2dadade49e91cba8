package format_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"plinth/format"
)

// A file is a catalogue of assets, each of which loads when it is wanted. [format.Open] does the same for a path on disk.
func Example() {
	ctx := context.Background()
	folder := fstest.MapFS{"tile.obj": {Data: []byte("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")}}
	catalog, err := format.OpenFS(ctx, folder, "tile.obj", format.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, asset := range catalog.Assets {
		model, err := asset.Load(ctx, nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s (%s): %d triangles, %d problems\n", model.Name, model.Format, model.Meshes[0].TriangleCount(), len(model.Diagnostics))
	}
	// Output: tile.obj (obj): 2 triangles, 0 problems
}
