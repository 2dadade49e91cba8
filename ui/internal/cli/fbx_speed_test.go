package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkInfoAgainstAssimp runs both programs in turns on a real FBX file, and compares their processor time.
func BenchmarkInfoAgainstAssimp(b *testing.B) {
	if os.Getenv("PLINTH_CORPUS") == "" {
		b.Skip("it needs the folder that PLINTH_CORPUS names")
	}
	robot := filepath.Join(os.Getenv("PLINTH_CORPUS"), "fbx/Quaternius-Robot/Robot.fbx")
	program := filepath.Join(b.TempDir(), "plinth")
	if output, err := exec.Command("go", "build", "-o", program, "plinth").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	var spent [2]time.Duration
	for b.Loop() {
		for side, name := range []string{program, "assimp"} {
			command := exec.Command(name, "info", robot)
			if err := command.Run(); err != nil {
				b.Fatal(name, err)
			}
			spent[side] += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		}
	}
	b.ReportMetric(spent[0].Seconds()*1000/float64(b.N), "plinth-cpu-ms")
	b.ReportMetric(spent[1].Seconds()*1000/float64(b.N), "assimp-cpu-ms")
	b.ReportMetric(spent[0].Seconds()/spent[1].Seconds(), "ratio")
}
