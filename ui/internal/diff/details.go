package diff

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"plinth/scene"
)

// tolerance is the relative difference that rounding can make.
const tolerance = 1e-5

// near compares two numbers that lie among others of about that scale.
func near[T float32 | float64](a, b, scale T) bool {
	return a == b || math.Abs(float64(a-b)) <= tolerance*max(float64(scale), math.Abs(float64(a))/10)
}

func allNear(a, b []float32, scale float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return near(x, y, scale) })
}

// details are the ways in which one item has changed.
type details []string

func (d *details) add(format string, args ...any) { *d = append(*d, fmt.Sprintf(format, args...)) }

func (d *details) addIf(changed bool, text string) {
	if changed {
		*d = append(*d, text)
	}
}

func (d *details) addCount(what string, before, after int) {
	if before != after {
		d.add("%s %d → %d", what, before, after)
	}
}

// addNames lists the first few.
func (d *details) addNames(what string, names []string) {
	const listed = 3
	switch {
	case len(names) > listed+1:
		d.add("%s %s and %d more", what, strings.Join(names[:listed], ", "), len(names)-listed)
	case len(names) > 0:
		d.add("%s %s", what, strings.Join(names, ", "))
	}
}

func (d *details) addUnder(heading string, inner details) {
	if len(inner) > 0 {
		d.add("%s: %s", heading, strings.Join(inner, ", "))
	}
}

func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprint(count, " ", many)
}

// fieldDetails compares the exported fields of two structs, but for those named. It goes by reflection, so that a key
// that is added to the scene's types is compared too.
func fieldDetails[T any](before, after *T, except ...string) (d details) {
	a, b := reflect.ValueOf(before).Elem(), reflect.ValueOf(after).Elem()
	for i := range a.NumField() {
		field := a.Type().Field(i)
		if !field.IsExported() || slices.Contains(except, field.Name) || sameValue(a.Field(i), b.Field(i)) {
			continue
		}
		label := strings.ToLower(wordStart.ReplaceAllString(field.Name, "$1 $2"))
		if was, is := valueText(a.Field(i)), valueText(b.Field(i)); was != "" && is != "" {
			d.add("%s %s → %s", label, was, is)
		} else {
			d.add("%s", label)
		}
	}
	return d
}

var wordStart = regexp.MustCompile(`([a-z]|UV)([A-Z])`)

func sameValue(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return near(a.Float(), b.Float(), 1)
	case reflect.Array, reflect.Slice:
		same := a.Len() == b.Len()
		for i := 0; same && i < a.Len(); i++ {
			same = sameValue(a.Index(i), b.Index(i))
		}
		return same
	case reflect.Struct:
		return sameStruct(a, b)
	case reflect.Pointer:
		return a.IsNil() == b.IsNil() && (a.IsNil() || sameValue(a.Elem(), b.Elem()))
	default:
		return reflect.DeepEqual(a.Interface(), b.Interface())
	}
}

// sameStruct leaves out where a thing was read from, since two versions lie in different places.
func sameStruct(a, b reflect.Value) bool {
	if was, isImage := reflect.TypeAssert[scene.Image](a); isImage {
		is, _ := reflect.TypeAssert[scene.Image](b)
		if was.Name != is.Name || was.Size() != is.Size() {
			return false
		}
		count, err := changedTexels(&was, &is)
		return err == nil && count == 0
	}
	for i := range a.NumField() {
		if field := a.Type().Field(i); field.IsExported() && field.Type != reflect.TypeFor[scene.Origin]() && !sameValue(a.Field(i), b.Field(i)) {
			return false
		}
	}
	return true
}

// valueText returns "" for a value that would tell a reader nothing, such as the number of a mode.
func valueText(v reflect.Value) string {
	const longestList = 4
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return fmt.Sprintf("%.5g", v.Float())
	case reflect.Int, reflect.Bool:
		return fmt.Sprint(v.Interface())
	case reflect.String:
		return fmt.Sprintf("%.60q", v.String())
	case reflect.Array, reflect.Slice:
		var items []string
		for i := range min(v.Len(), longestList+1) {
			items = append(items, valueText(v.Index(i)))
		}
		if len(items) <= longestList && !slices.Contains(items, "") {
			return "<" + strings.Join(items, ", ") + ">"
		}
	}
	return ""
}
