// Plinth is a model viewer for people who make animated game models.
package main

import (
	"os"

	"plinth/ui"
)

func main() { os.Exit(ui.Main(os.Args[1:])) }
