package renderer

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// streamOf returns the image with its pixels behind a stream, and a count of how often that is decoded.
func streamOf(img *scene.Image, digest uint64) (*scene.Image, *atomic.Int32) {
	streamed, decodes := *img, new(atomic.Int32)
	streamed.Pixels = nil
	streamed.Stream = &scene.ImageStream{Size: img.Size(), Digest: digest, Decode: func() (*image.NRGBA, error) {
		decodes.Add(1)
		return img.Pixels, nil
	}}
	return &streamed, decodes
}

func blocks(side int) *scene.Image {
	return painted(side, side, func(x, y int) color.NRGBA {
		return color.NRGBA{uint8(x * y), uint8(x / 5 * 77), uint8(y / 23 * 101), 255}
	})
}

func withDiffuse(use scene.Map) *scene.Model {
	return squares(material(func(m *scene.Material) { m.Maps[scene.DiffuseMap] = use }))
}

// A stagedModel is one that stays on the GPU over several frames.
type stagedModel struct {
	*bench
	model  *Model
	target *Target
	frame  Frame
}

func (b *bench) stage(source *scene.Model) *stagedModel {
	b.Helper()
	s := &stagedModel{bench: b}
	var err error
	s.model, err = b.renderer.Upload(Prepare(source))
	b.must(err)
	s.target, err = NewTarget(b.size, b.size, 0)
	b.must(err)
	b.Cleanup(s.model.Release)
	b.Cleanup(s.target.Release)
	s.frame = Frame{Instances: []Instance{{Model: s.model, Pose: anim.NewPoser(source).Pose(), Materials: anim.NewMaterialState(source)}}, View: frontView()}
	s.frame.Quality = scene.DraftQuality
	return s
}

func (s *stagedModel) picture() *image.NRGBA {
	s.Helper()
	_, err := s.renderer.Draw(s.target, &s.frame)
	s.must(err)
	return s.target.Read()
}

func (s *stagedModel) wantSide(what string, img *scene.Image, want int) {
	s.Helper()
	if _, tile := s.model.Tile(img); tile.Dx() != want {
		s.Errorf("%s: the atlas has the map at %v, want a side of %d", what, tile.Size(), want)
	}
}

// sharpen does what a window does between frames, until nothing is pending.
func (s *stagedModel) sharpen() {
	s.must(s.renderer.RequestMaps(s.target.Size(), &s.frame))
	for progress := (MapProgress{Pending: true}); progress.Pending; {
		var err error
		progress, err = s.renderer.AdvanceMaps(time.Millisecond)
		s.must(err)
	}
}

func TestOnlyTheLevelsThatThePictureNeedsAreUploaded(t *testing.T) {
	b := newBench(t)
	b.size = 100
	img, decodes := streamOf(blocks(2048), 1)
	s := b.stage(withDiffuse(scene.Map{Image: img}))
	s.frame.Camera.Target[0] = 5
	s.picture()
	s.wantSide("out of sight", img, 2)
	s.frame.Camera.Target[0] = 0
	// A pixel spans 20.48 texels, so a draft blends levels 4 and 5.
	s.picture()
	s.wantSide("a draft", img, 128)
	// The normal filter may read the level of 0.47 of that, 9.6 texels.
	s.frame.Quality = scene.NormalQuality
	s.picture()
	s.wantSide("normal quality", img, 256)
	s.frame.Quality, s.frame.Camera.Distance = scene.DraftQuality, 0.05
	s.picture()
	s.wantSide("20 times as close", img, 2048)
	s.frame.Camera.Distance = 1
	s.picture()
	if decodes.Load() != 3 {
		t.Errorf("it was decoded %d times, want 3", decodes.Load())
	}
	s.model.Release()
	if left := b.renderer.Storage().TextureBytes; left != 0 {
		t.Errorf("%d bytes of maps are left", left)
	}
}

func TestAStreamedMapGivesThePictureOfAWholeOne(t *testing.T) {
	b := newBench(t)
	b.size = 48
	whole, random := blocks(1024), rand.New(rand.NewPCG(19, 1))
	within := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	reduced := 0
	for i := range 36 {
		view := frontView()
		view.Quality = []scene.Quality{scene.DraftQuality, scene.NormalQuality, scene.NormalQuality, scene.DraftQuality, scene.DraftQuality, scene.HighQuality}[i%6]
		view.Camera.Orthographic, view.Camera.Distance = i%5 == 0, within(0.3, 4)
		view.Camera.Yaw, view.Camera.Pitch = within(-80, 80), within(-80, 80)
		use := scene.Map{Image: whole, NoMips: i%13 == 12, Nearest: i%4 == 0}
		if i%3 == 0 {
			use.Transform = new(mgl32.HomogRotate2D(within(0, 6)).Mul3(mgl32.Scale2D(within(0.05, 2), within(0.05, 2))))
		}
		want := b.draw(withDiffuse(use), view)
		use.Image, _ = streamOf(whole, 1)
		s := b.stage(withDiffuse(use))
		s.frame.View = view
		got := s.picture()
		for at := range got.Pix {
			if difference := int(got.Pix[at]) - int(want.Pix[at]); max(difference, -difference) > 1 {
				t.Fatalf("case %d: byte %d is %d, and with the whole map %d", i, at, got.Pix[at], want.Pix[at])
			}
		}
		if _, tile := s.model.Tile(use.Image); tile.Dx() < 1024 {
			reduced++
		}
		s.model.Release()
	}
	if reduced < 18 {
		t.Errorf("only %d of 36 cases left any level out", reduced)
	}
}

func TestAProgressiveFrameShowsClayAndThenTheEarlierVersionUntilAMapArrives(t *testing.T) {
	b := newBench(t)
	version := func(c color.NRGBA, digest uint64) (*stagedModel, *atomic.Int32) {
		img, decodes := streamOf(painted(256, 256, func(int, int) color.NRGBA { return c }), digest)
		img.Source = "skin.png"
		s := b.stage(withDiffuse(scene.Map{Image: img}))
		s.frame.Progressive = true
		return s, decodes
	}
	first, _ := version(color.NRGBA{255, 0, 0, 255}, 1)
	b.wantAt("at first", first.picture(), 16, 16, 170, 170, 170)
	first.sharpen()
	b.wantAt("once it has arrived", first.picture(), 16, 16, 255, 0, 0)

	reloaded, decodes := version(color.NRGBA{255, 0, 0, 255}, 1)
	first.model.Release()
	b.wantAt("the same image in another model", reloaded.picture(), 16, 16, 255, 0, 0)
	reloaded.sharpen()
	if decodes.Load() != 0 {
		t.Error("an image that was on the GPU was decoded again")
	}

	repainted, _ := version(color.NRGBA{0, 0, 255, 255}, 2)
	reloaded.model.Release()
	b.wantAt("while a new version is decoded", repainted.picture(), 16, 16, 255, 0, 0)
	repainted.sharpen()
	b.wantAt("the new version", repainted.picture(), 16, 16, 0, 0, 255)
	repainted.model.Release()
	if left := b.renderer.Storage().TextureBytes; left != 0 {
		t.Errorf("%d bytes of maps are left", left)
	}
}

func TestASheetGetsTheLevelOfItsZoom(t *testing.T) {
	b := newBench(t)
	b.size = 64
	whole := blocks(1024)
	img, _ := streamOf(whole, 1)
	streamed, resident := b.stage(withDiffuse(scene.Map{Image: img})), b.stage(withDiffuse(scene.Map{Image: whole}))
	for _, c := range []struct {
		reach float32
		side  int
	}{{0.4, 128}, {0.02, 1024}} { // 12.8 and 0.64 texels to a pixel
		sheet := Sheet{Map: scene.Map{Image: img}, Page: scene.None, Center: mgl32.Vec2{0.5, 0.5}, Reach: mgl32.Vec2{c.reach, c.reach}}
		b.must(b.renderer.DrawSheet(streamed.target, streamed.model, sheet, nil))
		sheet.Map.Image = whole
		b.must(b.renderer.DrawSheet(resident.target, resident.model, sheet, nil))
		streamed.wantSide("on a sheet", img, c.side)
		if !bytes.Equal(streamed.target.Read().Pix, resident.target.Read().Pix) {
			t.Errorf("at a reach of %v, the sheet differs from that of the whole map", c.reach)
		}
	}
}

func TestWhatGoesWrongWithAStreamedMapIsTold(t *testing.T) {
	b := newBench(t)
	wantTold := func(s *stagedModel, code, text string) {
		s.picture()
		s.picture()
		if told := s.model.MapDiagnostics(); len(told) != 1 || told[0].Code != code || !strings.Contains(told[0].Message, text) {
			t.Errorf("got %+v, want %s with %q", told, code, text)
		}
	}
	damaged := &scene.Image{Name: "skin.jpg", Stream: &scene.ImageStream{
		Size: image.Pt(2048, 2048), Decode: func() (*image.NRGBA, error) { return nil, errors.New("bad Huffman code") },
	}}
	wantTold(b.stage(withDiffuse(scene.Map{Image: damaged})), "texture-undecodable", `"skin.jpg" cannot be used: bad Huffman code`)

	// With its levels, a map of 2048 takes 24 MiB, one of 1024 takes 6, and one of 512 takes 1.5.
	b.renderer.SetTextureBudget(4 << 20)
	large, _ := streamOf(blocks(2048), 1)
	s := b.stage(withDiffuse(scene.Map{Image: large}))
	s.frame.Camera.Distance = 0.01
	wantTold(s, "texture-memory", "is 2048x2048, and is drawn at 512x512")
}

func TestAMapWithNoRoomAtAllIsNotCalledDamaged(t *testing.T) {
	b := newBench(t)
	img, _ := streamOf(blocks(2048), 1)
	s := b.stage(withDiffuse(scene.Map{Image: img}))
	s.frame.Camera.Distance = 0.01
	b.renderer.SetTextureBudget(1)
	b.must(b.renderer.RequestMaps(s.target.Size(), &s.frame))
	if err := b.renderer.streamer.Finish(); !errors.Is(err, gpu.ErrOutOfMemory) {
		t.Fatalf("a map fits in one byte: %v", err)
	}
	if told := s.model.MapDiagnostics(); len(told) != 1 || told[0].Code != "texture-memory" || !strings.Contains(told[0].Remedy, "Close other models") {
		t.Errorf("got %+v", told)
	}
}

func TestAMapThatMemoryWasShortForIsTriedAgainWhenItsModelIsOpenedAgain(t *testing.T) {
	b := newBench(t)
	img, _ := streamOf(blocks(1024), 1)
	open := func() *stagedModel {
		s := b.stage(withDiffuse(scene.Map{Image: img}))
		s.frame.Camera.Distance = 0.01
		s.picture()
		return s
	}
	// With its levels, a map of 1024 takes 6 MiB, and one of 512 takes 1.5.
	b.renderer.SetTextureBudget(2 << 20)
	open().wantSide("at first", img, 512)
	still := open()
	still.wantSide("while memory is still short", img, 512)
	if told := still.model.MapDiagnostics(); len(told) != 1 {
		t.Errorf("while memory is still short: got %+v", told)
	}
	b.renderer.SetTextureBudget(0)
	again := open()
	again.wantSide("once there is room", img, 1024)
	if told := again.model.MapDiagnostics(); len(told) != 0 {
		t.Errorf("once there is room: got %+v", told)
	}
}

func TestASteadyFrameWithAStreamedMapAllocatesNothing(t *testing.T) {
	b := newBench(t)
	img, _ := streamOf(blocks(1024), 1)
	s := b.stage(withDiffuse(scene.Map{Image: img}))
	s.picture()
	allocations := testing.AllocsPerRun(10, func() {
		_, drawErr := b.renderer.Draw(s.target, &s.frame)
		_, advanceErr := b.renderer.AdvanceMaps(time.Millisecond)
		if drawErr != nil || advanceErr != nil {
			t.Fatal(drawErr, advanceErr)
		}
	})
	if allocations > 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}
