//go:build linux

package window

import (
	"encoding/binary"
	"image/color"
	"testing"
)

// signMD3 is one triangle, with the shader "s".
func signMD3() (data []byte) {
	for _, value := range []any{
		[]byte("IDP3"), int32(15), [64]byte{}, []int32{0, 1, 0, 1, 0, 108, 164, 164, 0}, [56]byte{},
		[]byte("IDP3"), [64]byte{'a'}, []int32{0, 1, 1, 3, 1, 176, 108, 188, 212, 236}, [68]byte{'s'},
		[]int32{0, 1, 2}, [6]float32{}, []int16{0, -64, 0, 0, 0, 0, 128, 0, 0, 64, 0, 0},
	} {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return data
}

func TestAShaderScriptsStagesAreSwitchedAndReloaded(t *testing.T) {
	is := func(red, green, blue bool) func(color.RGBA) bool {
		near := func(level uint8, full bool) bool { return full && level > 220 || !full && level < 35 }
		return func(c color.RGBA) bool { return near(c.R, red) && near(c.G, green) && near(c.B, blue) }
	}
	script := func(base string) []byte {
		return []byte("s { { map $whiteimage rgbGen const ( " + base + " ) } { map $whiteimage blendFunc add rgbGen const ( 0 0 1 ) } }")
	}
	d := newDesk(t)
	d.write("sign.shader", script("1 0 0"))
	d.launch(d.write("sign.md3", signMD3()))
	d.wantShare("both stages", 0.02, 1, is(true, false, true))
	d.click("tab Passes")
	d.click("stage s 2")
	d.wantShare("the first alone", 0.02, 1, is(true, false, false))
	d.write("sign.shader", script("0 1 0"))
	d.await("the edited script, still without its second stage", func(snapshot) bool { return d.share(is(false, true, false)) > 0.02 })

	d.write("sign.shader", []byte("s { { map $whiteimage rgbGen wave sawtooth 0 1 0 1 } }"))
	d.await("time to pass, with no clip", func(s snapshot) bool { return s.Time > 0.1 })
	d.press("space")
	d.await("a pause", func(s snapshot) bool { return !s.Playing })
}
