// Package reading holds what every reader is given: the file, the limits, and where to put problems.
package reading

import (
	"context"
	"fmt"

	"plinth/format/internal/fault"
	"plinth/format/internal/limit"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// A Func reads one format. It returns the file's data as it stands; the steps that all formats share, such as
// finding textures and making tangents, come afterwards.
type Func func(job *Job, data []byte) (*scene.Model, error)

// A Stream is a Func that reads its file a piece at a time, and so never holds all of it.
type Stream func(job *Job, file *vfs.File) (*scene.Model, error)

// Whole returns the Stream that hands all of a file to a Func.
func Whole(read Func) Stream {
	return func(job *Job, file *vfs.File) (*scene.Model, error) {
		data, err := job.readAll(file)
		if err != nil {
			return nil, err
		}
		return read(job, data)
	}
}

// A Job is the reading of one model.
type Job struct {
	Context context.Context
	File    vfs.Path
	Limits  limit.Limits
	// Engine is set for a model that a package names, which is imported as the Doomsday engine would.
	Engine bool
	// Thorough, SparseTargets and StreamTextures are format.Options'.
	Thorough, SparseTargets, StreamTextures bool
	// Relinked holds files to use in the place of images, by the names that the model gives those.
	Relinked map[string]vfs.Path
	// Scene picks one of a file's scenes; nil is its default one.
	Scene *int
	// Progress takes the step in hand, and how much of the whole job is done, from 0 to 1.
	Progress func(step string, done float64)

	*Report
	// Textures holds where to get each image that the model's materials point to.
	Textures map[*scene.Image]*TextureRef
}

// NewJob returns a job that reports no progress.
func NewJob(ctx context.Context, file vfs.Path, limits limit.Limits) *Job {
	return &Job{
		Context: ctx, File: file, Limits: limits, Progress: func(string, float64) {},
		Report: &Report{}, Textures: map[*scene.Image]*TextureRef{},
	}
}

// For returns a job for another file of the same model.
func (j *Job) For(file vfs.Path) *Job {
	other := *j
	other.File = file
	return &other
}

// Read returns the bytes of the job's file.
func (j *Job) Read() ([]byte, error) {
	file, err := j.File.Open()
	if err != nil {
		return nil, j.Fail("", "%w", err)
	}
	defer file.Close()
	return j.readAll(file)
}

func (j *Job) readAll(file *vfs.File) ([]byte, error) {
	data, err := file.All(func(done float64) error { return j.report(readShare * done) })
	if err != nil {
		return nil, j.Fail("", "%w", err)
	}
	return data, nil
}

// How much of a job is done when its file has been read, and when it has been parsed. Textures take the rest.
const (
	readShare   = 0.1
	ParsedShare = 0.5
)

// Advance reports how much of the file has been parsed, from 0 to 1. It fails once the job is cancelled.
func (j *Job) Advance(done float64) error { return j.report(readShare + (ParsedShare-readShare)*done) }

func (j *Job) report(done float64) error {
	if j.Context.Err() == nil {
		j.Progress("Reading "+j.File.Base(), done)
	}
	return j.Context.Err()
}

// Scanner returns one that reports its progress, and stops when the job is cancelled.
func (j *Job) Scanner(data []byte) *text.Scanner {
	s := text.NewScanner(data)
	s.Advance = j.Advance
	return s
}

// At names a place in the job's file, such as "line 12". With no place, it names the file.
func (j *Job) At(place string) string {
	if place == "" {
		return j.File.String()
	}
	return j.File.String() + ": " + place
}

// Fail returns an error that names the file and the place. It says that the file is corrupt, unless it wraps an error
// of another kind, a cancellation or a failed read.
func (j *Job) Fail(place, format string, args ...any) error {
	return fault.Corrupt("%s: %w", j.At(place), fmt.Errorf(format, args...))
}

// Unsupported is Fail for a file that may be valid, in a version or with a feature that the reader lacks.
func (j *Job) Unsupported(place, format string, args ...any) error {
	return fault.Unsupported("%s: %w", j.At(place), fmt.Errorf(format, args...))
}

// CheckTriangles refuses a count past the limit.
func (j *Job) CheckTriangles(place string, count int) error {
	if err := limit.Check(int64(count), j.Limits.Triangles, "triangles"); err != nil {
		return j.Fail(place, "%w", err)
	}
	return nil
}

// CheckItems refuses a count of meshes, materials or the like that is past the limit. The error has no place yet.
func (j *Job) CheckItems(count int, things string) error {
	return limit.Check(int64(count), j.Limits.Items, things)
}

// Line names a line as a place.
func Line(number int) string { return fmt.Sprintf("line %d", number) }
