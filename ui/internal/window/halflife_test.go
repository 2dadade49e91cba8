//go:build linux

package window

import (
	"encoding/binary"
	"image/color"
	"testing"
)

// signalMDL is a Half-Life model of one bone, and one fullbright triangle that faces the front:
//   - Its body part "lamp" has the submodels "red" and "green".
//   - Its sequence "aim" lasts 2 s, with the event 5004 at 1.5 s. Its two blends have the bone at y = 0 and y = 4.
//   - Its controller moves the bone from z = 0 to z = 8.
func signalMDL() []byte {
	const headerSize, fullbright = 244, 4
	data := make([]byte, headerSize)
	add := func(values ...any) (offset int32) {
		offset = int32(len(data))
		for _, value := range values {
			data, _ = binary.Append(data, binary.LittleEndian, value)
		}
		return offset
	}
	name := func(text string, size int) []byte { return append([]byte(text), make([]byte, size-len(text))...) }
	bone := add(name("hip", 32), []int32{-1, 0, -1, -1, 0, -1, -1, -1}, [6]float32{}, []float32{1, 1, 1, 1, 1, 1})
	controller := add([]int32{0, 4}, []float32{0, 8}, [2]int32{})
	event := add([]int32{15, 5004, 0}, name("bell.wav", 64))
	keys := add([6]uint16{}, []uint16{0, 12, 0, 0, 0, 0}, []byte{1, 21}, int16(4))
	sequence := add(name("aim", 32), float32(10), []int32{1, 0, 0, 1, event, 21}, [60]byte{}, []int32{2, keys, 16, 0}, []float32{-30, 0, 30, 0}, [24]byte{})
	vertices, bones := add([]float32{0, -1, 0, 0, 0, 2, 0, 1, 0}), add([4]byte{})
	normal, commands := add([]float32{1, 0, 0}), add([]int16{3, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0})
	var submodels, textures []any
	for i, lamp := range []string{"red", "green"} {
		image := make([]byte, 1+3*256) // one texel, and the palette
		image[1+i] = 255
		textures = append(textures, name(lamp, 64), []int32{fullbright, 1, 1, add(image)})
		submodels = append(submodels, name(lamp, 64), []int32{0, 0, 1, add([]int32{1, commands, int32(i), 0, 0}), 3, bones, vertices, 1, bones, normal, 0, 0})
	}
	part := add(name("lamp", 64), []int32{2, 1, add(submodels...)})
	tables := []int32{1, bone, 1, controller, 0, 0, 1, sequence, 1, 0, 2, add(textures...), 0, 2, 1, add([]int16{0, 1}), 1, part}
	copy(data, "IDST\x0a")
	_, _ = binary.Encode(data[140:], binary.LittleEndian, tables)
	return data
}

func TestHalfLifesSlidersBodyPartsAndEvents(t *testing.T) {
	d := newDesk(t)
	d.launch(d.write("signal.mdl", signalMDL()), "--clip", "aim", "--time", "0", "--view", "front", "--ortho")
	isRed := func(c color.RGBA) bool { return c.R > 220 && c.G < 35 }
	isGreen := func(c color.RGBA) bool { return c.G > 220 && c.R < 35 }
	d.wantShare("the first submodel", 0.002, 1, isRed)
	d.click("body part lamp")
	d.click("option green")
	d.wantShare("the second submodel", 0.002, 1, isGreen)
	d.wantShare("the first, once replaced", 0, 0, isRed)

	// The file's y is the view's x, and its z the view's y.
	wantBone := func(what string, x, y float32) {
		t.Helper()
		d.await(what, func(s snapshot) bool {
			place := s.Inspection.Joints[0]
			return max(place[0]-x, x-place[0], place[1]-y, y-place[1]) < 0.3
		})
	}
	d.drag("slider Blend 0", 1, 300, 0)
	wantBone("the second blend", 4, 0)
	d.clickAt("slider Controller 0", 0.5)
	wantBone("half of the controller's range", 4, 4)
	d.drag("slider Blend 0", 1, -300, 0)
	wantBone("the first blend", 0, 4)

	d.wantShareOf("event 5004", "the event's mark", 0.2, 1, func(c color.RGBA) bool { return c.R > 200 && c.G > 150 && c.B < 120 })
	d.click("event 5004")
	d.await("the time of the event", func(s snapshot) bool { return s.Time > 1.4 && s.Time < 1.6 })
}
