package anim

import (
	"errors"

	"plinth/anim/script"
)

// An animatedValue moves evenly from one number to another. Its delay is part of its span.
type animatedValue struct {
	from, to           float64
	start, span, delay float64
}

func (v *animatedValue) at(now float64) float64 {
	switch elapsed := now - v.start; {
	case elapsed >= v.span-slack || v.delay > v.span:
		return v.to
	case elapsed <= v.delay:
		return v.from
	default:
		return v.from + (v.to-v.from)*(elapsed-v.delay)/(v.span-v.delay)
	}
}

func (v *animatedValue) set(now, to, span, delay float64) {
	*v = animatedValue{from: v.at(now), to: to, start: now, span: span, delay: delay}
}

// shift moves the whole of the change, so that one under way carries on.
func (v *animatedValue) shift(by float64) { v.from, v.to = v.from+by, v.to+by }

func refuseAssignment(script.Value) error {
	return errors.New("an animated value cannot be assigned to; call its setValue")
}

// expose makes the value a member of a record, and lists it under its path.
func (o *object) expose(v *animatedValue, in *script.Record, name, path string) {
	now := o.animator.now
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
	o.values[path] = v
}
