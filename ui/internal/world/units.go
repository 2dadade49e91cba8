package world

import (
	"cmp"
	"math"
	"slices"

	"plinth/anim"
)

// Inch is the unit, in metres, that a game's model is taken to have. It makes Doom's marine 1.71 m tall.
const Inch = 0.0254

// Units lists the usual ones, in metres.
var Units = []Choice[float64]{{"metre", 1}, {"centimetre", 0.01}, {"millimetre", 0.001}, {"inch", Inch}, {"foot", 0.3048}}

// A Unit is the length of one unit of an instance's numbers.
type Unit struct {
	// Chosen, unless it is 0, overrules the file. Metres is the one in use: chosen, stated or assumed, or 0 for none.
	Chosen, Metres float64
	// Scale takes the instance's numbers to the world's, which are those of the first instance.
	Scale float32

	stated float64 // by the file
}

// known returns 0 if neither the file nor the artist has said.
func (u Unit) known() float64 { return cmp.Or(u.Chosen, u.stated) }

// Assumed reports whether the instance's size among the others rests on a guess.
func (u Unit) Assumed() bool { return u.known() == 0 }

func isFromGame(in *Instance) bool {
	return in.Model.Game != nil || slices.Contains([]string{"mdl", "md2", "md3", "md5"}, in.Model.Format)
}

// assumeUnit returns one for an instance that states none: that of the reference, which is the first that does. A game's
// model counts in inches instead, unless the same numbers bring it nearer to the reference's size, as with its own export.
func (l Layout) assumeUnit(in, reference *Instance) float64 {
	if reference == nil {
		if slices.ContainsFunc(l.instances, isFromGame) {
			return Inch
		}
		return 0
	}
	unit := reference.Unit.known()
	if !isFromGame(in) || l.comparison != nil {
		return unit
	}
	ratio := float64(l.ownBox(in).Radius() / l.ownBox(reference).Radius())
	if math.Abs(math.Log(ratio*Inch/unit)) < math.Abs(math.Log(ratio)) {
		return Inch
	}
	return unit
}

// updateUnits gives each instance its unit and its scale. It reports whether that has changed the scale of any that had one.
func (l Layout) updateUnits() (rescaled bool) {
	var reference *Instance
	if i := slices.IndexFunc(l.instances, func(in *Instance) bool { return !in.Unit.Assumed() }); i >= 0 {
		reference = l.instances[i]
	}
	for _, in := range l.instances {
		in.Unit.Metres = in.Unit.known()
		if in.Unit.Assumed() {
			in.Unit.Metres = l.assumeUnit(in, reference)
		}
		scale := float32(1)
		if unit := l.instances.MetresPerUnit(); unit > 0 {
			scale = float32(in.Unit.Metres / unit)
		}
		rescaled = rescaled || in.Unit.Scale != 0 && in.Unit.Scale != scale
		in.Unit.Scale = scale
	}
	return rescaled
}

// Measured converts the lengths of a measurement of the instance from the world's units.
func (u Unit) Measured(m anim.Measurement) anim.Measurement {
	scale := u.Scale
	if !m.Bounds.Empty() {
		m.Bounds.Min, m.Bounds.Max = m.Bounds.Min.Mul(1/scale), m.Bounds.Max.Mul(1/scale)
		m.Area /= float64(scale) * float64(scale)
	}
	return m
}

func checkUnit(metres float64) error {
	if metres == 0 {
		return nil
	}
	return checkRange("a unit, in metres,", metres, 1e-6, 1e6)
}

// SetUnit says how many metres one unit of the active instance is, or with 0 leaves that to its file. It lines them all up again.
type SetUnit struct{ Metres float64 }

func (c SetUnit) apply(w *World) error {
	in := w.Active()
	if in == nil {
		return ErrNoModel
	}
	if err := checkUnit(c.Metres); err != nil {
		return err
	}
	in.Unit.Chosen = c.Metres
	return LineUp{}.apply(w)
}
