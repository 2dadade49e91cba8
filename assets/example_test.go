package assets_test

import (
	"context"
	"fmt"
	"log"

	"plinth/assets"
	"plinth/format"
)

// The demo opens as a folder on disk would.
func Example() {
	catalog, err := format.OpenFS(context.Background(), assets.Demo, assets.DemoFolder, format.Options{})
	if err != nil {
		log.Fatal(err)
	}
	asset, err := catalog.Find("model.thing.pip")
	if err != nil {
		log.Fatal(err)
	}
	model, err := asset.Load(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(asset.ID, "starts in", model.States[0].Name)
	// Output: model.thing.pip starts in STAND
}
