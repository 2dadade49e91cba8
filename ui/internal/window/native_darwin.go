package window

/*
#cgo LDFLAGS: -framework Foundation
void listenToFinder(void);
*/
import "C"

import "github.com/go-gl/glfw/v3.3/glfw"

// documents is filled and emptied on the main thread only.
var documents []string

// prepareSystem must come before GLFW starts.
func prepareSystem() { C.listenToFinder() }

//export plinthOpenDocument
func plinthOpenDocument(path *C.char) {
	documents = append(documents, C.GoString(path))
	glfw.PostEmptyEvent()
}

// takeFinderDocuments returns the files that Finder has asked to open since the last call.
func takeFinderDocuments() (paths []string) {
	paths = documents
	documents = nil
	return paths
}

func nativeHandle(*glfw.Window) uintptr { return 0 }
