//go:build !noassimp && unix

package assimp

import (
	"context"
	"errors"
	"strings"
	"syscall"
	"testing"
	"time"

	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
)

const triangle = "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"

// importWith runs a real worker, and lets the test interfere with it first.
func importWith(ctx context.Context, t *testing.T, allowed allowance, data string, interfere func(*worker)) error {
	t.Helper()
	w, err := startWorker(ctx, allowed)
	if err != nil {
		t.Fatal(err)
	}
	interfere(w)
	job := reading.NewJob(ctx, vfs.NewStore(limit.Default()).Disk(t.TempDir()+"/a.off"), limit.Default())
	_, err = w.exchange(job, request{Name: "a.off", Data: []byte(data)})
	if w.command.ProcessState == nil {
		t.Error("the worker is still running")
	}
	return err
}

func signal(t *testing.T, s syscall.Signal) func(*worker) {
	return func(w *worker) {
		if err := w.command.Process.Signal(s); err != nil {
			t.Fatal(err)
		}
	}
}

func wantError(t *testing.T, err error, piece string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), piece) {
		t.Errorf("got %v, want %q", err, piece)
	}
}

func TestACrashIsAnError(t *testing.T) {
	wantError(t, importWith(t.Context(), t, allowanceFor(0), triangle, signal(t, syscall.SIGSEGV)), "made Assimp crash")
}

func TestAHangIsAnError(t *testing.T) {
	brief := allowance{time: 200 * time.Millisecond, memoryBytes: 2 << 30}
	wantError(t, importWith(t.Context(), t, brief, triangle, signal(t, syscall.SIGSTOP)), "had not finished after 200ms")
}

func TestMemoryIsCapped(t *testing.T) {
	lying := strings.Replace(triangle, "3 1 0", "350000000 1 0", 1) // 4 GB of vertices
	wantError(t, importWith(t.Context(), t, allowanceFor(0), lying, func(*worker) {}), "out of memory")
}

func TestCancellingEndsTheWorker(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := importWith(ctx, t, allowanceFor(0), triangle, func(w *worker) {
		signal(t, syscall.SIGSTOP)(w)
		cancel()
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
