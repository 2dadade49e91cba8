//go:build !noassimp

package assimp

/*
#cgo pkg-config: assimp
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include "files.h"
*/
import "C"

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"plinth/format/internal/fault"
)

// A worker ends after one import, so nothing here is freed.

// files is the worker's state. It is global because Assimp's callbacks carry no pointer that Go may own.
var files struct {
	fromParent *gob.Decoder
	toParent   *gob.Encoder
	fetched    map[string]fetchedFile
	bytes      atomic.Int64 // in all of them
}

type fetchedFile struct {
	data *C.char // nil if there is no such file
	size C.size_t
}

// Working from init makes every program that can read models a worker too, test binaries included.
func init() {
	if os.Getenv(workerVariable) == "" {
		return
	}
	if err := work(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func work() error {
	output, err := privateOutput()
	if err != nil {
		return err
	}
	go endWithParent()
	files.fromParent, files.toParent = gob.NewDecoder(os.Stdin), gob.NewEncoder(output)
	var r request
	if err := files.fromParent.Decode(&r); err != nil {
		return err
	}
	confine(r.MemoryBytes)
	files.fetched = map[string]fetchedFile{path.Clean(r.Name): keep(r.Data)}
	r.Data = nil
	if !r.Patient {
		go endIfStuck()
	}

	properties := C.aiCreatePropertyStore()
	// With pivots preserved, one FBX node becomes a chain whose animation Assimp gets wrong.
	C.aiSetImportPropertyInteger(properties, C.CString("IMPORT_FBX_PRESERVE_PIVOTS"), 0)
	C.aiSetImportPropertyInteger(properties, C.CString("IMPORT_NO_SKELETON_MESHES"), 1)
	steps := C.aiProcess_Triangulate | C.aiProcess_SortByPType | C.aiProcess_GenUVCoords
	imported := C.aiImportFileExWithProperties(C.CString("./"+r.Name), C.uint(steps), C.plinthFileIO(), properties)
	if imported == nil {
		failure := C.GoString(C.aiGetErrorString())
		return files.toParent.Encode(message{Failure: failure, Unsupported: saysUnsupported(failure)})
	}
	converted, err := convert(imported, properties, r, files.fetched[path.Clean(r.Name)])
	if err != nil {
		return files.toParent.Encode(message{Failure: err.Error(), Unsupported: errors.Is(err, fault.ErrUnsupported), OverLimit: errors.Is(err, fault.ErrLimit)})
	}
	return files.toParent.Encode(message{Result: converted})
}

// saysUnsupported goes by the words of a failure, since Assimp has no error codes.
func saysUnsupported(failure string) bool {
	failure = strings.ToLower(failure)
	return slices.ContainsFunc([]string{"no suitable reader", "unsupported", "not supported", "not implemented"}, func(words string) bool {
		return strings.Contains(failure, words)
	})
}

// endWithParent keeps a hung worker from outliving a parent that was killed.
func endWithParent() {
	for parent := os.Getppid(); os.Getppid() == parent; {
		time.Sleep(time.Second)
	}
	os.Exit(1)
}

// endIfStuck ends a worker that has used far more of the processor than its files call for. Some importers never
// return from a file that is cut off. The clock would not do, since the computer may only be busy.
func endIfStuck() {
	const least, bytesEachSecond = 1500 * time.Millisecond, 32 << 10
	for processorTime() < least+time.Duration(files.bytes.Load()/bytesEachSecond)*time.Second {
		time.Sleep(50 * time.Millisecond)
	}
	os.Exit(stuckCode)
}

func keep(data []byte) fetchedFile {
	files.bytes.Add(int64(len(data)))
	data = append(data, 0) // so that an empty file has an address too
	return fetchedFile{data: (*C.char)(C.CBytes(data)), size: C.size_t(len(data) - 1)}
}

//export plinthFetch
func plinthFetch(name *C.char, size *C.size_t) *C.char {
	wanted := path.Clean(C.GoString(name))
	file, known := files.fetched[wanted]
	if !known {
		var answer sideFile
		if files.toParent.Encode(message{Wanted: wanted}) == nil && files.fromParent.Decode(&answer) == nil && answer.Found {
			file = keep(answer.Data)
		}
		files.fetched[wanted] = file
	}
	*size = file.size
	return file.data
}
