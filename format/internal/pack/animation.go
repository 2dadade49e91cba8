package pack

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/format/internal/info"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var (
	unknownClip     = reading.Error("clip-unknown", "Use the clip's exact name, or @N.")
	unknownNode     = reading.Error("node-unknown", "Use the exact name of a bone.")
	unknownTimeline = reading.Warning("timeline-unknown", "Name a timeline of the asset's animation block.")
	noClips         = reading.Warning("clips-absent", "Export the model with its animations.")
)

func (d *dresser) addAnimation() {
	animation := d.top.inner("animation")
	for _, b := range animation.ofKind("timeline") {
		d.addTimeline(b.name, b)
	}
	for _, b := range animation.ofKind("variable") {
		d.addSpinner(b)
	}
	for _, b := range animation.ofKind("state") {
		state := scene.State{Name: b.name, Origin: info.OriginOf(b.Place)}
		for _, sequence := range b.ofKind("sequence") {
			if len(d.model.Clips) == 0 {
				d.job.Add(noClips, d.top.where(), "the model has no clips, so all sequences are dropped")
				break
			}
			state.Sequences = append(state.Sequences, d.sequence(sequence))
		}
		d.model.States = append(d.model.States, state)
	}
}

func (d *dresser) sequence(b block) scene.Sequence {
	s := scene.NewSequence(b.name)
	s.Origin = info.OriginOf(b.Place)
	s.Chance, s.Priority, s.Duration = b.number("prob", s.Chance), b.integer("priority", s.Priority), b.number("duration", s.Duration)
	s.Looping, s.AlwaysTrigger, s.MustFinish = b.flag("looping", false), b.flag("alwaysTrigger", false), b.flag("mustFinish", false)
	s.Node = b.text("node", "")
	if d.model.FindClip(s.Clip) == scene.None {
		d.job.Add(unknownClip, b.where(), "the model has no clip %q", s.Clip)
	}
	if s.Node != "" && d.model.FindNode(s.Node) == scene.None {
		d.job.Add(unknownNode, b.whereIs("node"), "the model has no node %q", s.Node)
	}
	switch timeline := b.Get("timeline").(type) {
	case *script.Record:
		s.Timeline = d.addTimeline("", b.inner("timeline"))
	case script.Text:
		s.Timeline = slices.IndexFunc(d.model.Timelines, func(t scene.Timeline) bool { return t.Name == string(timeline) })
		if s.Timeline == scene.None {
			d.job.Add(unknownTimeline, b.whereIs("timeline"), "there is no timeline %q, so the sequence has none", timeline)
		}
	}
	return s
}

func (d *dresser) addTimeline(name string, b block) int {
	timeline := scene.Timeline{Name: name}
	for _, stored := range b.descendants(isScript, false) {
		source := stored.Member(info.SourceKey)
		if source == nil {
			continue
		}
		program, err := script.Parse(script.AsText(source.Value), source.Place)
		if info.ReportScript(d.job.Report, err); err == nil {
			timeline.Scripts = append(timeline.Scripts, scene.TimedScript{At: stored.number("at", 0), Program: program})
		}
	}
	slices.SortStableFunc(timeline.Scripts, func(x, y scene.TimedScript) int { return cmp.Compare(x.At, y.At) })
	d.model.Timelines = append(d.model.Timelines, timeline)
	return len(d.model.Timelines) - 1
}

func (d *dresser) addSpinner(b block) {
	spinner := scene.Spinner{
		Name: b.name, Node: d.model.FindNode(b.text("node", "")),
		Axis: b.vector("axis", mgl32.Vec3{}), Angle: b.number("angle", 0), Speed: b.number("speed", 0),
	}
	switch {
	case b.Member("node") == nil || spinner.Axis == mgl32.Vec3{}:
		d.job.Add(badValue, b.where(), "the variable %s needs a node and an axis, so it is ignored", b.name)
	case spinner.Node == scene.None:
		d.job.Add(unknownNode, b.whereIs("node"), "the model has no node %q", b.text("node", ""))
	default:
		d.model.Spinners = slices.DeleteFunc(d.model.Spinners, func(s scene.Spinner) bool { return s.Node == spinner.Node })
		d.model.Spinners = append(d.model.Spinners, spinner)
	}
}
