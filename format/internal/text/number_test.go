package text

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

// The standard library says what each number is.
func FuzzNumber(f *testing.F) {
	for _, token := range strings.Fields(`0 -0 +1 1. .5 -,25 . - 1e 1e+ e5 1e5 2.5E-3 1.2.3 0.1234567890123456789 999999999999999e22 1e23
		3.5e38 1e-400 1e99999999999999999999 nan inf 0x10 1_0 123456789012345678901234567890
		0.12345678 -7.123456789 3.1234567e-2 1.e00000005 0.1234/678 0.1234:678 9.99999999 0.00000000001 1.25é0000000`) {
		f.Add(token)
	}
	f.Fuzz(func(t *testing.T, token string) {
		want, err := strconv.ParseFloat(strings.ReplaceAll(token, ",", "."), 64)
		valid := err == nil && math.Abs(want) <= math.MaxFloat32 && !strings.ContainsAny(token, "xX_")
		if got, ok := Number([]byte(token)); ok != valid || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("%q is %v, %v; want %v, %v", token, got, ok, want, valid)
		}
	})
}
