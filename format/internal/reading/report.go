package reading

import (
	"fmt"

	"plinth/scene"
)

// maxPerCode keeps a fault that repeats on every triangle from burying the other problems.
const maxPerCode = 100

// A Problem is a kind of diagnostic. Each reader declares its own.
type Problem struct {
	Severity scene.Severity
	Code     string
	Remedy   string
	Texture  string // as in a diagnostic
}

// About returns the problem as one of an image.
func (p Problem) About(texture string) Problem {
	p.Texture = texture
	return p
}

// Warning declares a problem that leaves the model on view.
func Warning(code, remedy string) Problem {
	return Problem{Severity: scene.Warning, Code: code, Remedy: remedy}
}

// Error declares a problem that keeps something from being shown.
func Error(code, remedy string) Problem {
	return Problem{Severity: scene.Error, Code: code, Remedy: remedy}
}

// MissingFile is for a side file that the model can do without.
var MissingFile = Warning("file-missing", "Put the file beside the model.")

// A Report gathers diagnostics, each once.
type Report struct {
	Diagnostics []scene.Diagnostic
	seen        map[scene.Diagnostic]bool
	counts      map[string]int
}

// Add records a problem at a place.
func (r *Report) Add(problem Problem, where, format string, args ...any) {
	if r.Full(problem) {
		return
	}
	r.Keep(scene.Diagnostic{
		Severity: problem.Severity, Code: problem.Code, Remedy: problem.Remedy, Texture: problem.Texture,
		Where: where, Message: fmt.Sprintf(format, args...),
	})
}

// Full reports whether more problems of that kind would be left out, so that they need not be described.
func (r *Report) Full(problem Problem) bool { return r.counts[problem.Code] > maxPerCode }

// Keep records diagnostics that were made elsewhere.
func (r *Report) Keep(diagnostics ...scene.Diagnostic) {
	if r.seen == nil {
		r.seen, r.counts = map[scene.Diagnostic]bool{}, map[string]int{}
	}
	for _, d := range diagnostics {
		if r.seen[d] || r.counts[d.Code] > maxPerCode {
			continue
		}
		r.seen[d] = true
		r.counts[d.Code]++
		if r.counts[d.Code] > maxPerCode {
			d.Message = fmt.Sprintf("there are more problems of this kind; only the first %d are listed", maxPerCode)
		}
		r.Diagnostics = append(r.Diagnostics, d)
	}
}
