package capture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"plinth/format/atomicfile"
)

// codecs holds ffmpeg's options for each kind of video.
var codecs = map[string][]string{
	".mp4":  {"-c:v", "libx264", "-crf", "18", "-movflags", "+faststart"},
	".webm": {"-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-cpu-used", "4", "-row-mt", "1"},
}

// FindFFmpeg returns the user's ffmpeg, or an error that says how to get it.
func FindFFmpeg() (string, error) {
	path, err := exec.LookPath("ffmpeg")
	if err == nil {
		return path, nil
	}
	remedy := "install your system's ffmpeg package, as with `sudo apt install ffmpeg`"
	switch runtime.GOOS {
	case "windows":
		remedy = "run `winget install ffmpeg`, and start Plinth again"
	case "darwin":
		remedy = "run `brew install ffmpeg`"
	}
	return "", fmt.Errorf("MP4 and WebM need ffmpeg, which is not on the PATH: %s. A GIF or numbered PNGs need nothing", remedy)
}

// A videoEncoder pipes frames to ffmpeg, which writes into a folder of its own until the video is complete.
type videoEncoder struct {
	output, folder string
	command        *exec.Cmd
	frames         io.WriteCloser
	complaints     bytes.Buffer
}

func (v *videoEncoder) draft() string {
	return filepath.Join(v.folder, "video"+strings.ToLower(filepath.Ext(v.output)))
}

func (v *videoEncoder) start(plan *Plan, transparent bool) error {
	program, err := FindFFmpeg()
	if err != nil {
		return err
	}
	v.output = plan.Output
	v.folder, err = os.MkdirTemp("", "plinth-")
	if err != nil {
		return err
	}
	pixelFormat := "yuv420p"
	if transparent {
		pixelFormat = "yuva420p"
	}
	//nolint:noctx // close ends it
	v.command = exec.Command(program, slices.Concat(
		[]string{"-v", "error", "-f", "rawvideo", "-pix_fmt", "rgba", "-s", fmt.Sprintf("%dx%d", plan.Size.X, plan.Size.Y), "-r", fmt.Sprint(plan.Rate), "-i", "-"},
		// Players guess the colours of a video that does not state them.
		[]string{"-vf", "scale=out_color_matrix=bt709", "-pix_fmt", pixelFormat, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"},
		codecs[plan.extension()], []string{v.draft()},
	)...)
	v.command.Stderr = &v.complaints
	hideConsole(v.command)
	v.frames, err = v.command.StdinPipe()
	if err == nil {
		err = v.command.Start()
	}
	if err != nil {
		return fmt.Errorf("%s: ffmpeg could not be started: %w", v.output, err)
	}
	return nil
}

func (v *videoEncoder) add(picture *image.NRGBA) error {
	if _, err := v.frames.Write(picture.Pix); err != nil {
		return v.failure(errors.Join(v.command.Wait(), err))
	}
	return nil
}

func (v *videoEncoder) save() error {
	if err := errors.Join(v.frames.Close(), v.command.Wait()); err != nil {
		return v.failure(err)
	}
	draft, err := os.Open(v.draft())
	if err != nil {
		return v.failure(err)
	}
	err = atomicfile.Write(v.output, func(w io.Writer) error {
		_, err := io.Copy(w, draft)
		return err
	})
	return errors.Join(err, draft.Close())
}

// failure prefers ffmpeg's own first words, once it has ended.
func (v *videoEncoder) failure(err error) error {
	if said, _, _ := strings.Cut(v.complaints.String(), "\n"); said != "" {
		err = errors.New(strings.TrimSpace(said))
	}
	return fmt.Errorf("%s: ffmpeg failed: %w", v.output, err)
}

// close is safe at any point.
func (v *videoEncoder) close() {
	if v.command != nil && v.command.Process != nil && v.command.ProcessState == nil {
		_ = v.command.Process.Kill() // it may have ended by itself
		_ = v.command.Wait()
	}
	if v.folder != "" {
		_ = os.RemoveAll(v.folder) // the system clears what stays
	}
}
