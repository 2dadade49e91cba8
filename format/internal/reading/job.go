// Package reading holds what every reader is given: the file, the limits, and where to put problems.
package reading

import (
	"context"
	"fmt"

	"plinth/format/internal/limit"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// A Func reads one format. It returns the file's data as it stands; the steps that all formats share, such as
// finding textures and making tangents, come afterwards.
type Func func(job *Job, data []byte) (*scene.Model, error)

// A Job is the reading of one model.
type Job struct {
	Context context.Context
	File    vfs.Path
	Limits  limit.Limits
	// Engine is set for a model that a package names, which is imported as the Doomsday engine would.
	Engine bool
	// Thorough is format.Options'.
	Thorough bool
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
	data, err := j.File.Read()
	if err != nil {
		return nil, j.Fail("", "%w", err)
	}
	return data, nil
}

// At names a place in the job's file, such as "line 12". With no place, it names the file.
func (j *Job) At(place string) string {
	if place == "" {
		return j.File.String()
	}
	return j.File.String() + ": " + place
}

// Fail returns an error that names the file and the place.
func (j *Job) Fail(place, format string, args ...any) error {
	return fmt.Errorf("%s: %w", j.At(place), fmt.Errorf(format, args...))
}

// CheckTriangles refuses a count past the limit.
func (j *Job) CheckTriangles(place string, count int) error {
	if err := limit.Check(int64(count), j.Limits.Triangles, "triangles"); err != nil {
		return j.Fail(place, "%w", err)
	}
	return nil
}

// Line names a line as a place.
func Line(number int) string { return fmt.Sprintf("line %d", number) }
