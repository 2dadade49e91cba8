// Package writing holds what every writer is given: the model as it shows, its poses, and where to put files and
// losses. A writer touches no disk.
package writing

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/scene"
)

// A Func returns the content of one format's main file. It adds any others to the job.
type Func func(job *Job) ([]byte, error)

// An Animator is format.Animator.
type Animator interface {
	Poses(model *scene.Model) func(clip int, seconds float64) *scene.Pose
	Still(model *scene.Model, pose *scene.Pose, part scene.Part) scene.Mesh
}

// A File lies beside the main one.
type File struct {
	Name  string
	Data  []byte
	Image *scene.Image // what the data encodes, if it is an image
}

// A Job is the writing of one model.
type Job struct {
	Context context.Context
	Title   string // of the format, for messages
	Folder  string
	Stem    string // the main file's name, without its extension
	// Rate, unless 0, replaces each clip's own frames a second where a format has frames.
	Rate float64

	// Source is the model as the caller has it, and Looks is how it shows.
	Source        *scene.Model
	MaterialState *scene.MaterialState
	// Model has only the parts that are to be written, and each mesh's own material is the one that it shows with.
	Model *scene.Model
	// Pose poses Model in the format's axes. Each call overwrites the pose of the one before.
	Pose func(clip int, seconds float64) *scene.Pose

	Files  []File
	Losses []string

	animator   Animator
	imageFiles map[*scene.Image]string
	imageNames Names
	derived    map[derivation]*scene.Image
}

// NewJob returns a job that has yet to be given its model with SetModel.
func NewJob(ctx context.Context, name string, animator Animator) *Job {
	base := filepath.Base(name)
	return &Job{
		Context: ctx, Folder: filepath.Dir(name), Stem: strings.TrimSuffix(base, filepath.Ext(base)),
		animator: animator, imageFiles: map[*scene.Image]string{}, derived: map[derivation]*scene.Image{},
	}
}

// SetModel makes a model the one to write. The axes are those that a reader of the format would rotate it by.
func (j *Job) SetModel(model *scene.Model, axes mgl32.Mat4) {
	oriented, back := *model, axes.Transpose()
	oriented.Orientation = back.Mul4(model.Orientation)
	for axis := range oriented.Origin {
		oriented.Origin[axis] = geometry.Widen(back.Row(axis).Vec3()).Dot(model.Origin)
	}
	j.Model, j.Pose = &oriented, j.animator.Poses(&oriented)
	j.reserveSourceNames()
}

// PosedMesh returns a part's mesh as posed.
func (j *Job) PosedMesh(pose *scene.Pose, part scene.Part) scene.Mesh {
	return j.animator.Still(j.Model, pose, part)
}

// Origin returns what a format of float32 has to add to each point.
func (j *Job) Origin() mgl32.Vec3 {
	if j.Model.Origin.Len() > 0 {
		j.ReportLoss("the model lies so far from the origin that %s keeps its shape only coarsely", j.Title)
	}
	return geometry.Narrow(j.Model.Origin)
}

// Add makes a file beside the main one.
func (j *Job) Add(name string, data []byte) { j.Files = append(j.Files, File{Name: name, Data: data}) }

// ReportLoss tells, once, of something that the files will not have as the model does.
func (j *Job) ReportLoss(format string, args ...any) {
	if loss := fmt.Sprintf(format, args...); !slices.Contains(j.Losses, loss) {
		j.Losses = append(j.Losses, loss)
	}
}

// Limit refuses a count that is more than the format can hold.
func (j *Job) Limit(count, most int, things, remedy string) error {
	if count <= most {
		return nil
	}
	return fault.Limit("%d %s is over %s's limit of %d; %s", count, things, j.Title, most, remedy)
}

// Triangles returns the parts that have any, for a format that holds nothing else.
func (j *Job) Triangles() []scene.Part {
	return slices.DeleteFunc(slices.Clone(j.Model.Parts), func(p scene.Part) bool { return j.Model.Meshes[p.Mesh].TriangleCount() == 0 })
}

// NoTriangles is the refusal of a model that would make an empty file.
func (j *Job) NoTriangles() error {
	return fault.Unsupported("%s holds only triangles, and the model shows none", j.Title)
}
