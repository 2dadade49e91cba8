// Package script runs the part of Doomsday Script that model packages use.
//
//	program, err := script.Parse("skin.enabled = health > 20", script.Place{File: "Info.dei", Line: 12})
//	machine := script.Machine{Print: func(line string) { log.Print(line) }}
//	result, err := machine.Run(program, globals, nil)
//
// A script reaches only the records that it is given. Each call is cut short after [MaxSteps] steps.
package script

import "fmt"

// Limits of one call.
const (
	MaxSteps = 1_000_000
	maxDepth = 256 // of expressions, blocks, calls and values
)

// A Place is a source location.
type Place struct {
	File       string
	Line       int
	Start, End int // byte offsets in the file's decoded text
}

// An Error stops one script.
type Error struct {
	Place   Place
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s: line %d: %s", e.Place.File, e.Place.Line, e.Message)
}

// catch turns the panic that unwinds the parser or the machine back into an error.
func catch(err *error) {
	cause := recover()
	if failure, ours := cause.(*Error); ours {
		*err = failure
	} else if cause != nil {
		panic(cause)
	}
}
