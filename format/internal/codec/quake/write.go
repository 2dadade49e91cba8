package quake

import (
	"encoding/binary"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/writing"
	"plinth/scene"
)

const (
	// supportedFeatures is what MD2 and MD3 both keep. Morphs become frames.
	supportedFeatures = writing.Clips | writing.Morphs | writing.Materials
	fewerFrames       = "lower --fps, or bake one pose with --clip and --time"
	fewerFaces        = "simplify the model, or write GLB"
)

// A frameSample is one frame to write.
type frameSample struct {
	name    string
	clip    int
	seconds float64
}

// A clipFrames is the frames of one clip.
type clipFrames struct {
	name         string
	first, count int
	rate         float64
}

// planFrames lays the clips end to end, after the given frames.
func planFrames(job *writing.Job, frames []frameSample, names []string, most int, rateOf func(*scene.Clip) float64) ([]frameSample, []clipFrames, error) {
	var ranges []clipFrames
	total := len(frames)
	for i := range job.Model.Clips {
		rate := rateOf(&job.Model.Clips[i])
		ranges = append(ranges, clipFrames{names[i], total, writing.CyclicFrameCount(&job.Model.Clips[i], rate), rate})
		total += ranges[i].count
	}
	if err := job.Limit(total, most, "frames", fewerFrames); err != nil {
		return nil, nil, err
	}
	for clip, r := range ranges {
		for f := range r.count {
			number := fmt.Sprintf("%02d", f+1)
			if _, digits := splitNumber(r.name); digits != "" {
				number = "_" + number
			}
			frames = append(frames, frameSample{r.name[:min(len(r.name), 15-len(number))] + number, clip, float64(f) / r.rate})
		}
	}
	if len(frames) == 0 {
		frames = []frameSample{{name: "frame01", clip: scene.None}}
	}
	return frames, ranges, nil
}

// fixedName returns a name in a field of that size, with a zero byte after it.
func fixedName(name string, size int) []byte {
	field := make([]byte, size)
	copy(field, strings.ToValidUTF8(name[:min(len(name), size-1)], ""))
	return field
}

// gamePath returns a side file's name as the games want it: from their own folder. That is known where the export goes
// below a folder called models or players.
func gamePath(job *writing.Job, file string) string {
	const longest = 63
	folder, _ := filepath.Abs(job.Folder)
	elements := strings.Split(filepath.ToSlash(folder), "/")
	for _, top := range []string{"models", "players"} {
		for i, element := range slices.Backward(elements) {
			if !strings.EqualFold(element, top) {
				continue
			}
			name := path.Join(path.Join(elements[i:]...), file)
			if len(name) <= longest && !slices.ContainsFunc(elements[i:], func(e string) bool { return e != writing.SafeName(e) }) {
				return name
			}
			job.ReportLoss("the game will not find the images: their paths from %s must have at most %d letters, digits, - and _", top, longest)
			return file
		}
	}
	return file
}

// pack appends values of fixed size.
func pack[T any](data []byte, value T) []byte {
	data, err := binary.Append(data, binary.LittleEndian, value)
	if err != nil {
		panic(err) // its type has no fixed size
	}
	return data
}

// reportQuantization tells of rounding that is coarse enough to see.
func reportQuantization(job *writing.Job, worst float32, box scene.Bounds, remedy string) {
	const visible = 0.002
	if size := farthestAxis(box.Size()); worst > visible*size {
		job.ReportLoss("%s rounds positions by up to %.2g, which is %.3g%% of the model's size%s", job.Title, worst, min(100, 100*worst/size), remedy)
	}
}

func farthestAxis(offset mgl32.Vec3) float32 {
	return max(mgl32.Abs(offset[0]), mgl32.Abs(offset[1]), mgl32.Abs(offset[2]))
}

// diffuseOf returns the one image that stands for a material, or nil for none.
func diffuseOf(job *writing.Job, material int) *scene.Image {
	m := job.ClassicMaterial(&job.Model.Materials[material])
	if m.Maps[scene.DiffuseMap].Image == nil && m.Color == scene.PlainColor() {
		return nil
	}
	return job.Diffuse(&m)
}
