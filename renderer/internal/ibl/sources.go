package ibl

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// MaxKeys is how many sources of an environment cast a shadow in a single frame.
const MaxKeys = 3

// keys gathers the bright cells around the brightest, for as long as they add up to much.
func (t *tree) keys() (keys []Source) {
	const (
		minShare    = 0.06
		minContrast = 4    // against the mean radiance
		nearby      = 0.92 // the cosine of 23 degrees
	)
	total := t.totalLuminance()
	radiance := func(c cell) float32 { return Luminance(c.power) / c.solidAngle }
	bright := slices.DeleteFunc(slices.Clone(t[3]), func(c cell) bool { return radiance(c) <= minContrast*total/(4*math.Pi) })
	for len(bright) > 0 {
		peak := slices.MaxFunc(bright, func(a, b cell) int { return cmp.Compare(radiance(a), radiance(b)) })
		var near, far []cell
		for _, c := range bright {
			if c.direction.Dot(peak.direction) > nearby {
				near = append(near, c)
			} else {
				far = append(far, c)
			}
		}
		bright = far
		if key := merge(near); Luminance(key.power) > minShare*total {
			// Its size is that of an even source as bright as its peak, so that a sun's halo does not count.
			keys = append(keys, Source{key.direction, key.power.Mul(1 / math.Pi), Luminance(key.power) / radiance(peak)})
		}
	}
	slices.SortStableFunc(keys, func(a, b Source) int { return cmp.Compare(Luminance(b.Color), Luminance(a.Color)) })
	return keys[:min(len(keys), MaxKeys)]
}

// A sampler draws directions by their importance. Cells lie in the tree's order, so even steps spread over the sphere.
type sampler struct {
	cells      []cell
	cumulative []float32 // of their probabilities
}

// byLuminance is the share of the samples that is drawn so. The rest is drawn evenly, or the side that faces away from a
// sun would get none.
const byLuminance = 0.5

// SampleDensity returns the probability density of Sample's directions, for each unit of their luminance. It leaves out
// those that are drawn evenly.
func (e *Environment) SampleDensity() float32 {
	return byLuminance / (4 * math.Pi * Luminance(e.Harmonics[0]))
}

func (t *tree) hasSun() bool {
	const minContrast = 30 // against the mean radiance
	mean := t.totalLuminance() / (4 * math.Pi)
	return slices.ContainsFunc(t[3], func(c cell) bool { return Luminance(c.power) > minContrast*mean*c.solidAngle })
}

func (t *tree) newSampler() sampler {
	s, total := sampler{cells: t[3]}, t.totalLuminance()
	var sum float64
	for _, c := range s.cells {
		sum += (1 - byLuminance) * float64(c.solidAngle) / (4 * math.Pi)
		if total > 0 {
			sum += byLuminance * float64(Luminance(c.power)/total)
		}
		s.cumulative = append(s.cumulative, float32(sum))
	}
	return s
}

// Sample returns source i of that many, which together stand for the whole environment. Each offset, from 0 up to 1,
// gives another such set.
func (e *Environment) Sample(i, count int, offset float32) Source {
	s := &e.sampler
	total := s.cumulative[len(s.cumulative)-1]
	index, _ := slices.BinarySearch(s.cumulative, mgl32.Clamp((float32(i)+offset)/float32(count), 1e-6, 1)*total)
	probability := s.cumulative[index]
	if index > 0 {
		probability -= s.cumulative[index-1]
	}
	c, weight := s.cells[index], total/(probability*float32(count))
	return Source{c.direction, c.power.Mul(weight / math.Pi), c.solidAngle * weight}
}
