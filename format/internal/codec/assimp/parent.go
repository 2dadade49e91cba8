//go:build !noassimp

package assimp

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/texture"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// An allowance is what a worker may use before it is stopped.
type allowance struct {
	time        time.Duration
	memoryBytes uint64
}

func allowanceFor(fileBytes int) allowance {
	return allowance{time: 20*time.Second + time.Duration(fileBytes>>20)*time.Second, memoryBytes: 2<<30 + 64*uint64(fileBytes)}
}

// Linked says whether this build has the library.
const Linked = true

// Read imports a file as the format that the extension stands for.
func Read(job *reading.Job, data []byte, ext string) (*scene.Model, error) {
	// Its text importers take no byte order mark. XML says its own encoding, and so is left as it is.
	if text.HasMark(data) {
		if decoded := text.Decode(data); !bytes.HasPrefix(decoded, []byte("<")) {
			data = decoded
		}
	}
	if err := vfs.CheckUnpacking(data, job.Limits); err != nil { // 3MF and others are ZIP archives
		return nil, job.Fail("", "%w", err)
	}
	w, err := startWorker(job.Context, allowanceFor(len(data)))
	if err != nil {
		return nil, job.Fail("", "Assimp's process could not be started: %w", fault.System(err))
	}
	imported, err := w.exchange(job, request{Name: job.File.Stem() + ext, Data: data, Engine: job.Engine, Patient: job.Limits.AnyExpansion})
	if err != nil {
		return nil, job.Fail("", "%w", err)
	}
	for _, d := range imported.Model.Diagnostics {
		d.Where = job.At(d.Where)
		job.Keep(d)
	}
	m := &imported.Model
	model := &scene.Model{
		Orientation: mgl32.Ident4(), Nodes: m.Nodes, Meshes: m.Meshes, Parts: m.Parts, Skins: m.Skins, Materials: m.Materials, Clips: m.Clips, Unread: m.Unread,
		MetresPerUnit: m.MetresPerUnit,
	}
	for _, use := range imported.Textures {
		ref := imported.ref(use.Image)
		ref.Filters = use.Filters
		if use.Opacity != nil {
			opacity := imported.ref(*use.Opacity)
			ref.Opacity = &opacity
		}
		model.Materials[use.Material].Maps[use.Kind].Image = job.Texture(ref)
	}
	return model, nil
}

func (r *result) ref(name imageName) reading.TextureRef {
	ref := reading.TextureRef{Name: name.Name}
	if name.Embedded == scene.None {
		return ref
	}
	if embedded := r.Embedded[name.Embedded]; embedded.Height == 0 {
		ref.Data = embedded.Data
	} else {
		ref.Pixels = &image.NRGBA{Pix: embedded.Data, Stride: 4 * embedded.Width, Rect: image.Rect(0, 0, embedded.Width, embedded.Height)}
	}
	return ref
}

type worker struct {
	command   *exec.Cmd
	context   context.Context
	stop      context.CancelFunc
	allowance allowance
	input     io.Writer
	output    io.Reader
	stderr    firstBytes
}

func startWorker(ctx context.Context, allowed allowance) (*worker, error) {
	executable, err := ownExecutable()
	if err != nil {
		return nil, err
	}
	w := &worker{allowance: allowed}
	w.context, w.stop = context.WithTimeout(ctx, allowed.time)
	w.command = exec.CommandContext(w.context, executable)
	w.command.Env = append(os.Environ(), workerVariable+"=1")
	w.command.Stderr = &w.stderr
	w.input, err = w.command.StdinPipe()
	if err == nil {
		w.output, err = w.command.StdoutPipe()
	}
	if err == nil {
		err = w.command.Start()
	}
	if err != nil {
		w.stop()
		return nil, err
	}
	return w, nil
}

// exchange serves the worker until it has a result. The worker has ended when it returns.
func (w *worker) exchange(job *reading.Job, r request) (*result, error) {
	r.MemoryBytes = w.allowance.memoryBytes
	toWorker, fromWorker := gob.NewEncoder(w.input), gob.NewDecoder(w.output)
	var last message
	err := toWorker.Encode(r)
	for err == nil {
		last = message{}
		err = fromWorker.Decode(&last)
		if err != nil || last.Wanted == "" {
			break
		}
		err = toWorker.Encode(serve(job, last.Wanted))
	}
	interruption := w.context.Err()
	if err == nil {
		w.stop()
	}
	exit := w.command.Wait()
	w.stop()
	switch {
	case err == nil && last.Result != nil:
		return last.Result, nil
	case err == nil && strings.Contains(last.Failure, "bad_alloc"):
		return nil, fault.Limit("reading it ran Assimp out of memory, at %d MiB; a count in it may be wrong", w.allowance.memoryBytes>>20)
	case err == nil:
		return nil, last.failure()
	case job.Context.Err() != nil:
		return nil, job.Context.Err()
	case w.command.ProcessState.ExitCode() == stuckCode:
		return nil, fault.Limit("reading it was stopped, because Assimp took far too long for its size; it may be cut off, or a count in it wrong (--no-limits waits longer)")
	case errors.Is(interruption, context.DeadlineExceeded):
		return nil, fault.Limit("reading it was stopped, because Assimp had not finished after %v", w.allowance.time)
	default: // it crashes on valid files too
		return nil, fault.Unsupported("reading it made Assimp crash (%s); export it again, or as another format", w.crashCause(exit))
	}
}

func (m *message) failure() error {
	refusal := fault.Corrupt
	switch {
	case m.Unsupported:
		refusal = fault.Unsupported
	case m.OverLimit:
		refusal = fault.Limit
	}
	return refusal("Assimp cannot read it: %s", text.Name([]byte(m.Failure)))
}

func (w *worker) crashCause(exit error) string {
	said := w.stderr.String()
	for _, cause := range []string{"out of memory", "bad_alloc", "segmentation violation", "abort"} {
		if strings.Contains(said, cause) {
			return strings.ReplaceAll(cause, "bad_alloc", "out of memory")
		}
	}
	return fmt.Sprint(exit)
}

func serve(job *reading.Job, name string) sideFile {
	file, found := texture.FindFile(job.File.Dir(), name)
	if !found {
		return sideFile{} // no warning, since importers also probe for files that need not exist
	}
	data, err := file.Read()
	if err != nil {
		job.Add(reading.MissingFile, file.String(), "%v", err)
	}
	return sideFile{Found: err == nil, Data: data}
}

// firstBytes keeps the beginning of what a dying worker says.
type firstBytes struct{ kept bytes.Buffer }

func (f *firstBytes) Write(data []byte) (int, error) {
	f.kept.Write(data[:min(len(data), 4096-f.kept.Len())])
	return len(data), nil
}

func (f *firstBytes) String() string { return f.kept.String() }
