package parallel

import (
	"errors"
	"runtime"
	"slices"
	"testing"
)

func TestAStreamKeepsItsOrderAndStopsAtTheFirstError(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	stop := errors.New("stop")
	filled, taken := 0, []int{}
	err := Stream(func(n *int) (bool, error) { filled++; *n = filled; return true, nil },
		func(n *int) { runtime.Gosched(); *n *= 2 },
		func(n *int) error {
			taken = append(taken, *n)
			if *n >= 1000 {
				return stop
			}
			return nil
		})
	if !errors.Is(err, stop) || len(taken) != 500 || !slices.IsSorted(taken) {
		t.Errorf("got %v after %v", err, taken)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for name, run := range map[string]func(){
		"Each": func() { Each(9, func(int) { panic("fault") }) },
		"Stream": func() {
			_ = Stream(func(*int) (bool, error) { return true, nil }, func(*int) { panic("fault") }, func(*int) error { return nil })
		},
	} {
		func() {
			defer func() {
				if cause := recover(); cause != "fault" {
					t.Errorf("%s raised %v", name, cause)
				}
			}()
			run()
		}()
	}
}
