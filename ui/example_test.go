package ui_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"plinth/ui"
)

// Main is the whole program, whose main function is os.Exit(ui.Main(os.Args[1:])). It returns the exit code.
func Example() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	model := filepath.Join(folder, "tile.obj")
	if err := os.WriteFile(model, []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), 0o644); err != nil {
		log.Fatal(err)
	}

	fmt.Println("a sound file:", ui.Main([]string{"check", model}))
	fmt.Println("a wrong flag:", ui.Main([]string{"check", "--absent"}))

	if err := os.RemoveAll(folder); err != nil {
		log.Fatal(err)
	}
	// Output:
	// a sound file: 0
	// a wrong flag: 2
}
