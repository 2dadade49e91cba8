// Command benchmark runs Plinth and its peers alternately, and prints the tables of docs/performance.md. .ci/bench runs it
// under an X server, so that all use the same rasteriser.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"plinth/scene"
)

//go:embed vtk_frames.py
var vtkFrames string

var (
	plinth = flag.String("plinth", "bin/plinth", "the program to measure")
	python = flag.String("python", "python3", "a Python that has VTK")
	knight = flag.String("knight", "", "an animated character as a GLB; without one, its rows are left out")
	robot  = flag.String("robot", "", "an animated character as an FBX file; without one, its row is left out")
	folder = flag.String("folder", "bin/bench", "where the pictures go, and the models are kept between runs")
	rounds = flag.Int("rounds", 3, "runs of each program, after one that warms the caches")
	frames = flag.String("frames", "60", "frames in each run")
	table  = flag.String("table", "", "the table to measure: picture or frame; with none, the models are only generated")
	only   = flag.String("only", "", "the workloads to run, with commas between: knight, robot, parts, million (or million.stl), jpeg6, png6, jpeg24")
)

// A row is a workload.
type row struct {
	id, name string
	build    func() *scene.Model // nil for a file that is given
	file     string
	framed   bool // it is in the table of frames too
}

func (r row) chosen() bool {
	names := strings.Split(*only, ",")
	return *only == "" || slices.Contains(names, r.id) || slices.Contains(names, strings.TrimSuffix(r.id, filepath.Ext(r.id)))
}

// workloads returns the chosen rows, and generates the models that are not there yet.
func workloads() ([]row, error) {
	rows := []row{
		{id: "jpeg6.glb", name: "100,000 triangles, 6 JPEG maps of 4096x4096, GLB", build: hero(2, asJPEG)},
		{id: "png6.glb", name: "The same, 6 PNG maps", build: hero(2, asPNG)},
		{id: "jpeg24.glb", name: "The same, 24 JPEG maps", build: hero(8, asJPEG)},
		{id: "robot", name: "The robot, FBX", file: *robot},
		{id: "knight", name: "The knight, GLB", file: *knight, framed: true},
		{id: "parts.glb", name: "1024 textured parts, GLB", build: manyParts, framed: true},
		{id: "million.glb", name: "1 million triangles, GLB", build: millionTriangles, framed: true},
		{id: "million.stl", name: "1 million triangles, STL", build: millionTriangles},
		{id: "million.obj", name: "1 million triangles, OBJ", build: millionTriangles},
	}
	rows = slices.DeleteFunc(rows, func(r row) bool { return !r.chosen() || r.build == nil && r.file == "" })
	if len(rows) == 0 {
		return nil, fmt.Errorf("no workload is left by -only %q", *only)
	}
	if *table == "frame" {
		rows = slices.DeleteFunc(rows, func(r row) bool { return !r.framed })
	}
	for i, r := range rows {
		if r.build == nil {
			continue
		}
		rows[i].file = filepath.Join(*folder, r.id)
		if err := generate(rows[i].file, r.build); err != nil {
			return nil, err
		}
	}
	debug.FreeOSMemory()
	return rows, nil
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := os.MkdirAll(*folder, 0o755); err != nil {
		log.Fatal(err)
	}
	rows, err := workloads()
	switch {
	case err != nil || len(rows) == 0 || *table == "":
	case *table == "picture":
		err = firstPictures(rows)
	case *table == "frame":
		err = frameTimes(rows)
	default:
		err = fmt.Errorf("there is no table %q", *table)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A result is what one run of a program took, and what it says of its frames.
type result struct {
	seconds, megabytes float64

	Renderer  string  `json:"renderer"`
	FrameMS   float64 `json:"frame_ms"`
	DrawCalls int     `json:"draw_calls"`
	Version   string  `json:"version"`
}

func run(arguments []string) (result, error) {
	var stdout, stderr bytes.Buffer
	// A child's peak memory is counted from its parent's, so GNU time, which is small, stands between.
	command := exec.Command("time", append([]string{"-f", "%M"}, arguments...)...)
	command.Stdout = &stdout
	command.Stderr = &stderr
	began := time.Now()
	if err := command.Run(); err != nil {
		return result{}, fmt.Errorf("%s: %w: %s", arguments[0], err, &stderr)
	}
	o := result{seconds: time.Since(began).Seconds()}
	lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
	_, err := fmt.Sscan(lines[len(lines)-1], &o.megabytes)
	o.megabytes /= 1024
	if err == nil && bytes.HasPrefix(stdout.Bytes(), []byte("{")) {
		err = json.Unmarshal(stdout.Bytes(), &o)
	}
	return o, err
}

// compare runs two programs alternately, and returns the medians of each.
func compare(ours, theirs []string) (medians [2]result, err error) {
	var runs [2][]result
	for range 1 + *rounds {
		for side, arguments := range [2][]string{ours, theirs} {
			medians[side], err = run(arguments)
			if err != nil {
				return medians, err
			}
			runs[side] = append(runs[side], medians[side])
		}
	}
	for side := range medians {
		for _, field := range []func(*result) *float64{
			func(o *result) *float64 { return &o.seconds }, func(o *result) *float64 { return &o.megabytes }, func(o *result) *float64 { return &o.FrameMS },
		} {
			var values []float64
			for _, o := range runs[side][1:] {
				values = append(values, *field(&o))
			}
			slices.Sort(values)
			*field(&medians[side]) = values[len(values)/2]
		}
	}
	return medians, nil
}

func picture(r row, program string) string {
	return filepath.Join(*folder, filepath.Base(r.file)+"."+program+".png")
}

func firstPictures(rows []row) error {
	version, err := exec.Command("f3d", "--version").Output()
	if err != nil {
		return fmt.Errorf("F3D is needed for the first table: %w", err)
	}
	name, _, _ := strings.Cut(string(version), "\n")
	fmt.Printf("| Start to saved picture | Plinth | %s | Ratio | Plinth's memory | F3D's | Ratio |\n| --- | --- | --- | --- | --- | --- | --- |\n", strings.TrimSpace(name))
	for _, r := range rows {
		got, err := compare([]string{*plinth, "render", r.file, "--quality", "draft", "--samples", "0", "--size", "1280x720", "-o", picture(r, "plinth")},
			[]string{"f3d", "--no-config", "--resolution=1280,720", "--output=" + picture(r, "f3d"), r.file})
		if err != nil {
			return err
		}
		ours := got[0]
		theirs := got[1]
		fmt.Printf("| %s | %.3f s | %.2f s | %.2f | %.0f MB | %.0f MB | %.2f |\n", r.name, ours.seconds, theirs.seconds,
			ours.seconds/theirs.seconds, ours.megabytes, theirs.megabytes, ours.megabytes/theirs.megabytes)
	}
	return nil
}

func frameTimes(rows []row) error {
	var last [2]result
	fmt.Print("\n| Frame | Plinth | Draw calls | VTK | Ratio |\n| --- | --- | --- | --- | --- |\n")
	for _, r := range rows {
		view, err := cameraOf(r.file)
		if err != nil {
			return err
		}
		last, err = compare([]string{*plinth, "bench", r.file, "--samples", "0", "--frames", *frames, "--json"},
			[]string{*python, "-c", vtkFrames, r.file, *frames, picture(r, "vtk"), view})
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.1f ms | %d | %.1f ms | %.2f |\n", r.name, last[0].FrameMS, last[0].DrawCalls, last[1].FrameMS, last[0].FrameMS/last[1].FrameMS)
	}
	fmt.Printf("\nPlinth on %s; VTK %s on %s.\n", last[0].Renderer, last[1].Version, last[1].Renderer)
	return nil
}
