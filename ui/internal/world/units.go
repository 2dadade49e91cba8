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
}

// knownUnit returns 0 if neither the file nor the artist has said.
func (in *Instance) knownUnit() float64 { return cmp.Or(in.Unit.Chosen, in.Model.MetresPerUnit) }

// UnitAssumed reports whether the instance's size among the others rests on a guess.
func (in *Instance) UnitAssumed() bool { return in.knownUnit() == 0 }

func (in *Instance) isFromGame() bool {
	return in.Model.Game != nil || slices.Contains([]string{"mdl", "md2", "md3", "md5"}, in.Model.Format)
}

// MetresPerUnit returns the length of the world's unit, or 0 if nothing tells.
func (w *World) MetresPerUnit() float64 {
	if len(w.Instances) == 0 {
		return 0
	}
	return w.Instances[0].Unit.Metres
}

// assumeUnit returns one for an instance that states none: that of the reference, which is the first that does. A game's
// model counts in inches instead, unless the same numbers bring it nearer to the reference's size, as with its own export.
func (w *World) assumeUnit(in, reference *Instance) float64 {
	if reference == nil {
		if slices.ContainsFunc(w.Instances, (*Instance).isFromGame) {
			return Inch
		}
		return 0
	}
	unit := reference.knownUnit()
	if !in.isFromGame() || w.Comparison != nil {
		return unit
	}
	ratio := float64(in.ownBox(w.Up).Radius() / reference.ownBox(w.Up).Radius())
	if math.Abs(math.Log(ratio*Inch/unit)) < math.Abs(math.Log(ratio)) {
		return Inch
	}
	return unit
}

// updateUnits gives each instance its unit and its scale. It reports whether that has changed the scale of any that had one.
func (w *World) updateUnits() (rescaled bool) {
	var reference *Instance
	if i := slices.IndexFunc(w.Instances, func(in *Instance) bool { return !in.UnitAssumed() }); i >= 0 {
		reference = w.Instances[i]
	}
	for _, in := range w.Instances {
		in.Unit.Metres = in.knownUnit()
		if in.UnitAssumed() {
			in.Unit.Metres = w.assumeUnit(in, reference)
		}
		scale := float32(1)
		if unit := w.MetresPerUnit(); unit > 0 {
			scale = float32(in.Unit.Metres / unit)
		}
		rescaled = rescaled || in.Unit.Scale != 0 && in.Unit.Scale != scale
		in.Unit.Scale = scale
	}
	return rescaled
}

// InOwnUnits converts the lengths of a measurement of the instance from the world's units.
func (in *Instance) InOwnUnits(m anim.Measurement) anim.Measurement {
	if scale := in.Unit.Scale; !m.Bounds.Empty() {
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
