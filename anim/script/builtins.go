package script

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"
)

// NumericFunction returns a function whose parameters are all numbers, the last of them with defaults.
func NumericFunction(parameters []string, defaults []float64, call func(numbers []float64) Value) *Native {
	native := &Native{Parameters: parameters, Call: func(arguments []Value) (Value, error) {
		numbers := make([]float64, len(arguments))
		for i, argument := range arguments {
			var ok bool
			numbers[i], ok = AsNumber(argument)
			if !ok {
				return nil, fmt.Errorf("%s must be a number, not a %s", parameters[i], typeName(argument))
			}
		}
		return call(numbers), nil
	}}
	for _, value := range defaults {
		native.Defaults = append(native.Defaults, Number(value))
	}
	return native
}

func unaryNumeric(f func(float64) float64) *Native {
	return NumericFunction([]string{"value"}, nil, func(n []float64) Value { return Number(f(n[0])) })
}

func unaryNative(f func(*Machine, Value) (Value, error)) *Native {
	call := func(m *Machine, arguments []Value) (Value, error) { return f(m, arguments[0]) }
	return &Native{Parameters: []string{"value"}, withMachine: call}
}

// builtin returns the function that needs no import, or nil.
func builtin(name string) *Native {
	switch name {
	case "len":
		return unaryNative((*Machine).length)
	case "floor":
		return unaryNumeric(math.Floor)
	case "Text":
		return unaryNative(func(m *Machine, v Value) (Value, error) {
			return Text(m.text(v)), nil
		})
	case "typeof":
		return unaryNative(func(_ *Machine, v Value) (Value, error) { return Text(typeName(v)), nil })
	case "Number":
		return unaryNative(func(_ *Machine, v Value) (Value, error) {
			number, _ := AsNumber(v)
			return Number(number), nil
		})
	case "Record":
		return &Native{Call: func([]Value) (Value, error) { return &Record{}, nil }}
	case "dictkeys", "dictvalues":
		return unaryNative(func(m *Machine, v Value) (Value, error) {
			d, ok := v.(*Dictionary)
			if !ok {
				return nil, fmt.Errorf("a %s is not a Dictionary", typeName(v))
			}
			m.charge(len(d.Keys))
			if name == "dictkeys" {
				return &Array{Items: slices.Clone(d.Keys)}, nil
			}
			return &Array{Items: slices.Clone(d.Values)}, nil
		})
	default:
		return nil
	}
}

func (m *Machine) length(v Value) (Value, error) {
	switch v := v.(type) {
	case Text:
		m.charge(len(v) / 16)
		return Number(utf8.RuneCountInString(string(v))), nil
	case *Array:
		return Number(len(v.Items)), nil
	case *Dictionary:
		return Number(len(v.Keys)), nil
	case *Record:
		return Number(len(v.names)), nil
	default:
		return nil, fmt.Errorf("a %s has no length", typeName(v))
	}
}

// mathModule's functions draw from whichever machine calls them, since a record that imported them may be run by
// another.
func mathModule() *Record {
	randomFunction := func(parameters []string, f func(draw float64, n []float64) float64) *Native {
		native := &Native{Parameters: parameters}
		native.withMachine = func(m *Machine, arguments []Value) (Value, error) {
			draw := 0.5
			if m.Random != nil {
				draw = m.Random()
			}
			return NumericFunction(parameters, nil, func(n []float64) Value { return Number(f(draw, n)) }).Call(arguments)
		}
		return native
	}
	span := []string{"low", "high"}
	module := &Record{}
	module.Set("random", randomFunction(nil, func(draw float64, _ []float64) float64 { return draw }))
	module.Set("randNum", randomFunction(span, func(draw float64, n []float64) float64 { return n[0] + draw*(n[1]-n[0]) }))
	module.Set("randInt", randomFunction(span, func(draw float64, n []float64) float64 { return n[0] + math.Floor(draw*(n[1]-n[0]+1)) }))
	module.Set("sin", unaryNumeric(math.Sin))
	module.Set("cos", unaryNumeric(math.Cos))
	module.Set("tan", unaryNumeric(math.Tan))
	return module
}
