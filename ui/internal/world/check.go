package world

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"plinth/scene"
)

func checkFinite[T float32 | float64](what string, values ...T) error {
	for _, value := range values {
		if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
			return fmt.Errorf("%s must be finite, and has %g", what, value)
		}
	}
	return nil
}

// checkRange also refuses NaN.
func checkRange[T cmp.Ordered](what string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s must be from %v to %v, and is %v", what, least, most, value)
}

func checkChoice[T comparable](what string, value T, choices []Choice[T]) error {
	if slices.ContainsFunc(choices, func(choice Choice[T]) bool { return choice.Value == value }) {
		return nil
	}
	return fmt.Errorf("there is no %s %v", what, value)
}

func checkIndex(model *scene.Model, kind string, index, count int) error {
	if index >= 0 && index < count {
		return nil
	}
	return fmt.Errorf("%s: there is no %s @%d; it has %d", model.Name, kind, index, count)
}

// unknownName returns the error for a name that the model does not have.
func unknownName(model *scene.Model, kind, name string, known []string) error {
	return fmt.Errorf("%s: there is no %s %q; it has %s", model.Name, kind, name, cmp.Or(strings.Join(known, ", "), "none"))
}
