package fbx

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// A take is an animation stack: layers of curves over the properties of some objects.
type take struct {
	*object
	start, stop float64
	targets     []*object // in the order of their first curves
	tracks      map[*object][]*track
	layers      int // that have curves
}

// A track is one property in all the layers that animate it.
type track struct {
	property string
	layers   []layerTrack
}

// A layerTrack is one property in one layer. A component without a curve keeps its value.
type layerTrack struct {
	layer  *layer
	value  mgl64.Vec3
	curves [3]*curve
}

// Blend modes of a layer.
const (
	additive = iota
	override
	overridePassthrough
)

type layer struct {
	weight layerTrack // a percentage
	mode   int64
	// Rotations may combine as quaternions, and scales as products, rather than component by component.
	byQuaternion, byProduct bool
}

// baseLayer stands for a take's first layer, which sets values whatever its mode and weight.
func baseLayer() *layer { return &layer{mode: override} }

func (t *take) track(target *object, property string) *track {
	i := slices.IndexFunc(t.tracks[target], func(tr *track) bool { return tr.property == property })
	if i < 0 {
		return nil
	}
	return t.tracks[target][i]
}

func (t *take) add(target *object, property string, animated layerTrack) {
	if !t.container.afford(t.record, 1+len(t.tracks[target]), 64) {
		return
	}
	if len(t.tracks[target]) == 0 {
		t.targets = append(t.targets, target)
	}
	found := t.track(target, property)
	if found == nil {
		found = &track{property: property}
		t.tracks[target] = append(t.tracks[target], found)
	}
	found.layers = append(found.layers, animated)
}

// takeSources returns the animation stacks or, in version 6, the takes.
func (im *importer) takeSources() (sources []*object) {
	for _, o := range im.objects {
		if o.class == "AnimationStack" {
			sources = append(sources, o)
		}
	}
	if len(sources) > 0 {
		return sources
	}
	for r := range im.container.root.child("Takes").children() {
		if r.is("Take") {
			sources = append(sources, &object{record: r, class: "Take", name: r.first().text()})
		}
	}
	return sources
}

// readTake overwrites the keys of the take before it.
func (im *importer) readTake(source *object, listed map[string]record) *take {
	im.curveBuffers.block, im.curveBuffers.used = 0, 0
	t := &take{object: source, tracks: map[*object][]*track{}}
	if source.class == "Take" {
		im.addLegacyTracks(t)
	} else {
		im.addLayers(t)
	}
	localTime := listed[source.name].child("LocalTime").values()
	spans := [][2]int64{
		{source.integer("LocalStart", 0), source.integer("LocalStop", 0)},
		{source.integer("ReferenceStart", 0), source.integer("ReferenceStop", 0)},
		{localTime.next().integer(), localTime.next().integer()},
	}
	for _, ticks := range spans {
		if ticks != [2]int64{} && ticks[1] >= ticks[0] {
			t.start, t.stop = float64(ticks[0])/im.settings.ticksPerSecond, float64(ticks[1])/im.settings.ticksPerSecond
			return t
		}
	}
	t.start, t.stop = t.keyedSpan()
	return t
}

func (t *take) keyedSpan() (start, stop float64) {
	start, stop = math.Inf(1), math.Inf(-1)
	for _, tracks := range t.tracks {
		for _, tr := range tracks {
			for _, c := range tr.appendCurves(nil) {
				start, stop = min(start, c.first().time), max(stop, c.last().time)
			}
		}
	}
	if start > stop {
		return 0, 0
	}
	return start, stop
}

func (im *importer) addLayers(t *take) {
	for i, source := range slices.Collect(t.sourcesOf("AnimationLayer")) {
		l := baseLayer()
		if i > 0 {
			l = im.readLayer(source)
		}
		if i > 0 && source.integer("Mute", 0) != 0 {
			continue
		}
		keyed := false
		for curveNode := range source.sourcesOf("AnimationCurveNode") {
			for _, target := range curveNode.destinations {
				if target.property == "" || target.class == "AnimationLayer" || !im.afford(curveNode.record, len(curveNode.destinations), 1) {
					continue
				}
				animated := im.readCurveNode(curveNode, target)
				animated.layer = l
				keyed = keyed || animated.curves != [3]*curve{}
				t.add(target.object, target.property, animated)
			}
		}
		if keyed {
			t.layers++
		}
	}
}

func (im *importer) readLayer(o *object) *layer {
	l := &layer{
		mode:         o.integer("BlendMode", additive),
		byQuaternion: o.integer("RotationAccumulationMode", 0) == 0,
		byProduct:    o.integer("ScaleAccumulationMode", 1) == 0,
	}
	l.weight.value[0] = o.float("Weight", 100)
	for _, source := range o.sources {
		if source.class == "AnimationCurveNode" && source.property == "Weight" {
			l.weight = im.readCurveNode(source.object, connection{o, "Weight"})
		}
	}
	return l
}

// component returns which number of a property a curve node's channel is. A lone number has any name.
func component(channel string) int {
	switch channel {
	case "d|Y", "Y":
		return 1
	case "d|Z", "Z":
		return 2
	default:
		return 0
	}
}

// readCurveNode gives a component that has no curve the curve node's value, or else the target's.
func (im *importer) readCurveNode(o *object, target connection) (animated layerTrack) {
	if !im.afford(o.record, o.end-o.start+len(o.sources), 1) {
		return animated
	}
	for _, source := range o.sources {
		if source.class == "AnimationCurve" {
			animated.curves[component(source.property)] = im.readCurve(source.object)
		}
	}
	if !slices.Contains(animated.curves[:], nil) {
		return animated
	}
	var absent mgl64.Vec3
	if target.property == stackProperties[scaling] {
		absent = unitScale
	}
	animated.value = target.vector(target.property, absent)
	for r := range propertiesOf(o.record).children() {
		name, list := splitProperty(r)
		if v := list.next(); v.isNumber() {
			animated.value[component(im.word(name))] = v.float()
		}
	}
	return animated
}

// addLegacyTracks reads a version 6 take, which holds its own curves.
func (im *importer) addLegacyTracks(t *take) {
	t.layers = 1
	base := baseLayer()
	add := func(target *object, property string, channel record) {
		animated := im.readLegacyChannel(channel, target.vector(property, mgl64.Vec3{}))
		animated.layer = base
		t.add(target, property, animated)
	}
	for holder := range t.children() {
		target := im.byName[string(holder.first().bytes())]
		for channel := range holder.children() {
			switch name := channel.first().text(); {
			case target == nil || !channel.is("Channel"):
			case name != "Transform":
				add(target, name, channel)
			default:
				for inner := range channel.children() {
					if i := slices.Index([]string{"T", "R", "S"}, inner.first().text()); i >= 0 {
						add(target, stackProperties[i], inner)
					}
				}
			}
		}
	}
}

func (im *importer) readLegacyChannel(channel record, static mgl64.Vec3) layerTrack {
	animated := layerTrack{value: static}
	read := func(i int, r record) {
		if level := r.child("Default").first(); level.isNumber() {
			animated.value[i] = level.float()
		}
		animated.curves[i] = im.readLegacyCurve(r)
	}
	read(0, channel)
	for inner := range channel.children() {
		if inner.is("Channel") {
			read(component(inner.first().text()), inner)
		}
	}
	return animated
}
