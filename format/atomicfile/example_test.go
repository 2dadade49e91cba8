package atomicfile_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"plinth/format/atomicfile"
)

// A write that fails halfway leaves the file as it was.
func Example() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	name := filepath.Join(folder, "notes.txt")
	if err := atomicfile.WriteBytes(name, []byte("the first version")); err != nil {
		log.Fatal(err)
	}

	err = atomicfile.Write(name, func(w io.Writer) error {
		fmt.Fprint(w, "the sec")
		return errors.New("cancelled")
	})
	fmt.Println("failed:", err != nil)

	text, err := os.ReadFile(name)
	if err := errors.Join(err, os.RemoveAll(folder)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(text))
	// Output:
	// failed: true
	// the first version
}
