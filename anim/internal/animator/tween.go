package animator

import (
	"errors"

	"plinth/anim/script"
)

// A tween is an animated value: it goes linearly from one number to another. Its delay is part of its span.
type tween struct {
	from, to           float64
	start, span, delay float64
}

func (v *tween) at(now float64) float64 {
	switch elapsed := now - v.start; {
	case elapsed >= v.span-Epsilon || v.delay > v.span:
		return v.to
	case elapsed <= v.delay:
		return v.from
	default:
		return v.from + (v.to-v.from)*(elapsed-v.delay)/(v.span-v.delay)
	}
}

func (v *tween) set(now, to, span, delay float64) {
	*v = tween{from: v.at(now), to: to, start: now, span: span, delay: delay}
}

// add moves both ends, so that a change under way carries on.
func (v *tween) add(delta float64) {
	v.from += delta
	v.to += delta
}

// Value returns an animated value by its path, or 0 if there is none.
func (h *ScriptHost) Value(path string, seconds float64) float64 {
	if value := h.values[path]; value != nil {
		return value.at(seconds)
	}
	return 0
}

// SetValue sets an animated value at once.
func (h *ScriptHost) SetValue(path string, to float64) {
	if value := h.values[path]; value != nil {
		value.set(h.animator.Now(), to, 0, 0)
	}
}

func refuseAssignment(script.Value) error {
	return errors.New("an animated value cannot be assigned to; call its setValue")
}

// expose makes the value a member of a record, and lists it under its path.
func (h *ScriptHost) expose(v *tween, in *script.Record, name, path string) {
	now := h.animator.Now
	methods := &script.Record{}
	methods.Set("value", script.NumericFunction(nil, nil, func([]float64) script.Value { return script.Number(v.at(now())) }))
	methods.Set("target", script.NumericFunction(nil, nil, func([]float64) script.Value { return script.Number(v.to) }))
	methods.Set("setValue", script.NumericFunction([]string{"value", "span", "delay"}, []float64{0, 0}, func(n []float64) script.Value {
		v.set(now(), n[0], n[1], n[2])
		return nil
	}))
	methods.Set("setValueFrom", script.NumericFunction([]string{"fromValue", "toValue", "span", "delay"}, []float64{0}, func(n []float64) script.Value {
		v.set(now(), n[0], 0, 0)
		v.set(now(), n[1], n[2], n[3])
		return nil
	}))
	in.Set(name, methods).Guard = refuseAssignment
	h.values[path] = v
	h.tweens = append(h.tweens, v)
}
