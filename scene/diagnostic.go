package scene

import "strconv"

// A Severity says how much a diagnostic matters.
type Severity uint8

// The severities.
const (
	Note    Severity = iota // a choice that Plinth made, such as which image file it used
	Warning                 // the model shows, but perhaps not as intended
	Error                   // something cannot be shown
)

func (s Severity) String() string { return [...]string{"note", "warning", "error"}[s] }

// A Diagnostic is a problem that did not stop a file from opening.
type Diagnostic struct {
	Severity Severity
	Code     string // stable, such as "texture-missing"
	Where    string // the file and the place in it
	Message  string
	Remedy   string
	// Texture names an image that could not be had, and that another can be linked in for.
	Texture string
}

// An Origin is a place in a text file.
type Origin struct {
	File string
	Line int
}

func (o Origin) String() string {
	if o.Line == 0 {
		return o.File
	}
	return o.File + ": line " + strconv.Itoa(o.Line)
}
