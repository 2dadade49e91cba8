package parallel

import (
	"fmt"
	"strings"
	"testing"
)

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if reason := fmt.Sprint(recover()); !strings.HasPrefix(reason, "seven") {
			t.Errorf("recovered %q", reason)
		}
	}()
	For(10, func(index int) {
		if index == 7 {
			panic("seven")
		}
	})
}
