//go:build unix

package format_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"
	"testing"
	"time"
)

// scalable lists a file for each reader. Its size is the largest that is measured, in triangles, frames or the like.
var scalable = []struct {
	label, name string
	size        int
	content     func(size int) string
}{
	{"glb", "a.glb", 1e6, func(n int) string { return newTerrain(n).glb(1, 0) }},
	{"glb-parts", "a.glb", 1024, func(n int) string { return newTerrain(200).glb(n, 64) }},
	{"stl", "a.stl", 1e6, func(n int) string { return newTerrain(n).binarySTL() }},
	{"stl-text", "a.stl", 2e5, func(n int) string { return newTerrain(n).textSTL() }},
	{"obj", "a.obj", 1e6, func(n int) string { return newTerrain(n).obj(fullFaceVertex) }},
	{"obj-bare", "a.obj", 1e6, func(n int) string { return newTerrain(n).obj(bareFaceVertex) }},
	{"ply", "a.ply", 1e6, func(n int) string { return newTerrain(n).ply("binary_little_endian") }},
	{"ply-text", "a.ply", 1e6, func(n int) string { return newTerrain(n).ply("ascii") }},
	{"fbx", "a.fbx", 1e6, func(n int) string { return newTerrain(n).fbx().binary(7400, binary.LittleEndian) }},
	{"fbx-text", "a.fbx", 2e5, func(n int) string { return newTerrain(n).fbx().text() }},
	{"fbx-keys", "a.fbx", 2000, func(n int) string { return fbxMotion(n, 100).binary(7500, binary.LittleEndian) }},
	{"dmf", "a.dmf", 1e5, func(n int) string { return newTerrain(n).dmf() }},
	{"md5mesh", "a.md5mesh", 2e5, func(n int) string { return newTerrain(n).md5() }},
	{"md5anim", "a.md5anim", 5000, func(n int) string { return md5Animation(60, n) }},
	{"md2", "a.md2", 2000, func(n int) string { return newTerrain(2000).md2(n) }},
	{"md3", "a.md3", 2000, func(n int) string { return newTerrain(2000).md3(n) }},
	{"mdl", "a.mdl", 2000, func(n int) string { return newTerrain(2000).mdl(n) }},
	{"iqm", "a.iqm", 1e6, func(n int) string { return iqmFile(new(newTerrain(n)), n/100, false, 0) }},
	{"studio", "a.mdl", 1e5, func(n int) string { return studioFiles(newTerrain(n), 3, 0)["a.mdl"] }},
	{"dmd", "a.dmd", 1e5, func(n int) string { return dmdFile(n, 2) }},
	{"ded", "org.ex.pack/a.ded", 5000, func(n int) string {
		return repeated(n, `Model { State = "A_#"; Sub { File = "bat.dmd"; Frame = "f1"; } }`)
	}},
	{"bpt", "a.bpt", 5e4, bpt},
	{"newell", "a", 5e4, newell},
	{"info", "org.ex.pack/Info.dei", 5000, func(n int) string {
		return metadata + "asset model.thing.bat { path = bat.md5mesh\nanimation {\n" + repeated(n, "state S# { sequence flap { priority = 2 } }\n") + "} }"
	}},
}

func writeScalable(t testing.TB, name, content string) string {
	return filepath.Join(bat.under("org.ex.pack").with(files{name: content, "org.ex.pack/bat.dmd": dmdFile(2, 1)}).write(t), name)
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measureLoad gives the memory back before each load, since a program that has just started has to get it too.
func measureLoad(b *testing.B, path string) {
	info, err := os.Stat(path)
	must(b, err)
	b.SetBytes(info.Size())
	b.ReportAllocs()
	var spent time.Duration
	for b.Loop() {
		b.StopTimer()
		debug.FreeOSMemory()
		before := processorTime(b)
		b.StartTimer()
		_, err := loadAsset(b, path, "")
		must(b, err)
		spent += processorTime(b) - before
	}
	b.ReportMetric(spent.Seconds()*1000/float64(b.N), "cpu-ms/op")
}

func BenchmarkLoad(b *testing.B) {
	for _, file := range scalable {
		for _, size := range []int{file.size / 10, file.size} {
			b.Run(fmt.Sprint(file.label, "/", size), func(b *testing.B) { measureLoad(b, writeScalable(b, file.name, file.content(size))) })
		}
	}
	for label, name := range map[string]string{"knight": "gltf/KayKit-Knight/Knight.glb", "robot": "fbx/Quaternius-Robot/Robot.fbx", "barrel": "dmf/Model_Barrel.dmf"} {
		b.Run(label, func(b *testing.B) {
			if os.Getenv("PLINTH_CORPUS") == "" {
				b.Skip("it needs the folder that PLINTH_CORPUS names")
			}
			measureLoad(b, filepath.Join(os.Getenv("PLINTH_CORPUS"), name))
		})
	}
}

func TestMemoryGrowsNoFasterThanTheFile(t *testing.T) {
	for _, file := range scalable {
		var sizes, allocated [2]float64
		for i, size := range []int{file.size / 100, file.size / 10} {
			content := file.content(size)
			path := writeScalable(t, file.name, content)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := loadAsset(t, path, "")
			must(t, err)
			runtime.ReadMemStats(&after)
			sizes[i], allocated[i] = float64(len(content)), float64(after.TotalAlloc-before.TotalAlloc)
		}
		if input, memory := sizes[1]/sizes[0], allocated[1]/allocated[0]; memory > 1.2*input {
			t.Errorf("%s: %.1f times the input takes %.1f times the memory", file.label, input, memory)
		}
	}
}
