//go:build !noassimp

package assimp

// #include <assimp/cimport.h>
// #include <assimp/scene.h>
import "C"

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var brokenClip = reading.Error("clip-unreadable", "Export the animation again.")

func (c *converter) isCollada() bool { return c.ext == ".dae" || c.ext == ".zae" }

// takeUnit returns the root's matrix without the file's unit, which Assimp puts there as a scale.
func (c *converter) takeUnit(root mgl32.Mat4) mgl32.Mat4 {
	// The shortest decimal of the float32 is what the file says: 0.01, and not 0.009999999776.
	metres, _ := strconv.ParseFloat(strconv.FormatFloat(float64(root.Col(0).Vec3().Len()), 'g', -1, 32), 64)
	if metres > 0 && !math.IsInf(metres, 0) {
		c.Model.MetresPerUnit = metres
	}
	for axis := range 3 {
		root.SetCol(axis, geometry.Unit(root.Col(axis).Vec3()).Vec4(0))
	}
	return root
}

// useColladaClips replaces the clips with the file's named ones, if it has any.
func (c *converter) useColladaClips(data []byte) {
	document, err := parseColladaClips(data, c.ext)
	if err != nil {
		c.report.Add(brokenClip, "library_animation_clips", "the names and ranges of its clips cannot be read: %v", err)
	}
	if document == nil {
		return
	}
	var clips []scene.Clip
	var previous []*colladaAnimation
	var whole scene.Clip
	for i := range document.Clips {
		source := &document.Clips[i]
		place := fmt.Sprintf("animation_clip %q", source.name())
		animations, missing := document.animationsOf(source)
		if len(missing) > 0 {
			c.report.Add(brokenClip, place, "the file has no animation %s", strings.Join(missing, ", "))
		}
		if i == 0 || !slices.Equal(animations, previous) { // clips often share one timeline
			whole = c.importClip(document.withOnly(animations), place)
			previous = animations
		}
		end := whole.Duration
		if source.End != nil {
			end = *source.End
		}
		clip := trimmed(whole, source.Start, max(source.Start, end))
		clip.Name = source.name()
		clips = append(clips, clip)
	}
	c.Model.Clips = clips
	if hasLooseAnimations(document.Animations) {
		c.Model.Unread = append(c.Model.Unread, "the animations that are in no clip")
	}
}

// importClip returns all the animation of a document as one clip.
func (c *converter) importClip(document []byte, place string) scene.Clip {
	whole := scene.Clip{FrameRate: 30}
	imported := C.aiImportFileFromMemoryWithProperties((*C.char)(unsafe.Pointer(&document[0])), C.uint(len(document)), 0, colladaHint, c.properties)
	if imported == nil {
		c.report.Add(brokenClip, place, "Assimp cannot read it: %s", C.GoString(C.aiGetErrorString()))
		return whole
	}
	defer C.aiReleaseImport(imported)
	for _, animation := range array(imported.mAnimations, imported.mNumAnimations) {
		part := c.clip(animation)
		whole.Channels = append(whole.Channels, part.Channels...)
		whole.Duration = max(whole.Duration, part.Duration)
	}
	return whole
}

var colladaHint = C.CString("dae")

// trimmed returns the part of a clip between two times, moved to begin at 0. The clip's keys must be linear.
func trimmed(clip scene.Clip, start, end float64) scene.Clip {
	from, to := float32(start), float32(end)
	clip.Duration = end - start
	clip.Channels = slices.Clone(clip.Channels)
	for i, whole := range clip.Channels {
		part, width := &clip.Channels[i], whole.Width()
		part.Times, part.Values = []float32{0}, valueAt(&whole, from)
		for k, time := range whole.Times {
			if time > from && time < to {
				part.Times = append(part.Times, time-from)
				part.Values = append(part.Values, whole.Values[k*width:][:width]...)
			}
		}
		if to > from {
			part.Times = append(part.Times, to-from)
			part.Values = append(part.Values, valueAt(&whole, to)...)
		}
	}
	return clip
}

// valueAt samples a linear channel into a new slice.
func valueAt(channel *scene.Channel, time float32) []float32 {
	width := channel.Width()
	next, exact := slices.BinarySearch(channel.Times, time)
	value := slices.Clone(channel.Values[min(next, len(channel.Times)-1)*width:][:width])
	if exact || next == 0 || next == len(channel.Times) {
		return value
	}
	before := channel.Values[(next-1)*width:][:width]
	share := (time - channel.Times[next-1]) / (channel.Times[next] - channel.Times[next-1])
	if channel.Property == scene.Rotation {
		a, b := mgl32.Vec4(before).Quat(), mgl32.Vec4(value).Quat()
		if a.Dot(b) < 0 {
			b = b.Scale(-1)
		}
		between := mgl32.QuatSlerp(a, b, share)
		return []float32{between.X(), between.Y(), between.Z(), between.W}
	}
	for i := range value {
		value[i] = before[i] + (value[i]-before[i])*share
	}
	return value
}
