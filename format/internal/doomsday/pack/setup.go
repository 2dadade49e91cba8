package pack

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

var (
	unattached    = reading.Error("attachment-unreadable", "Correct the attach block; the model shows without it.")
	unjoined      = reading.Error("animations-unreadable", "Correct the list of animations.")
	hiddenUnknown = reading.Warning("hidden-unknown", "Use the exact name of a mesh or of its node, or @N.")
)

// readSetup needs no model. It also returns the timelines that have names.
func readSetup(top block) (setup scene.Setup, timelines []*scene.Timeline) {
	setup.States, timelines = readStates(top.inner("animation"))
	setup.Hidden, setup.Animations = top.texts("hidden"), top.texts("animations")
	setup.Scenarios = readScenarios(top.inner(scenariosBlock))
	setup.Retargets = readRetargets(top)
	setup.Deformers = readDeformers(top.inner("deform"))
	for pair := range slices.Chunk(top.texts("relink"), 2) {
		if len(pair) < 2 {
			top.report.Add(badValue, top.whereIs("relink"), "relink has no image for the texture %q", pair[0])
		} else {
			setup.Relinks = append(setup.Relinks, scene.Relink{Texture: pair[0], Path: pair[1]})
		}
	}
	for _, b := range top.ofKind("attach") {
		setup.Attachments = append(setup.Attachments, scene.Attachment{
			Name: b.name, Path: b.text("path", ""), Node: b.text("node", ""),
			Offset: b.vector("offset", mgl32.Vec3{}), Turn: b.vector("turn", mgl32.Vec3{}), Scale: float32(b.within("scale", 1, 1e-6, 1e6)),
		})
	}
	isSurface := func(r *script.Record) bool { return !strings.EqualFold(r.Kind, "variant") && hasAny(r, surfaceKeys) }
	for _, b := range top.inner("material").descendants(isSurface, false) {
		if surface := readSurface(b); surface != scene.NewSurface(b.name) {
			setup.Surfaces = append(setup.Surfaces, surface)
		}
	}
	return setup, timelines
}

// A setupLoader applies an asset's Setup: its further files, surfaces and states.
type setupLoader struct {
	*assetLoader
	tools Tools
}

// addSetup reads the keys that an artist can edit, and applies those that change the model.
func (l setupLoader) addSetup() {
	setup, timelines := readSetup(l.top)
	applied := cmp.Or(l.tools.Edited, &setup)
	for _, name := range within(l.assetLoader, setup.Animations, maxFiles, "files of animations") {
		l.addClips(name, applied.BonePairs(name))
	}
	for _, attachment := range within(l.assetLoader, applied.Attachments, maxFiles, "attachments") {
		l.attach(attachment)
	}
	for _, surface := range applied.Surfaces {
		surfaceEditor{l.assetLoader}.addSurface(surface)
	}
	l.relink(applied.Relinks)
	if l.top.Member("animation") == nil {
		setup.States = l.model.States // those that its format gives it
	}
	l.model.Setup, l.model.Timelines, l.model.Declaration = setup, timelines, l.asset.Package.document.Text()
	stateLinker{l.assetLoader}.checkStates()
	for _, ref := range setup.Hidden {
		if len(l.model.MeshesNamed(ref)) == 0 {
			l.job.Add(hiddenUnknown, l.top.whereIs("hidden"), "the model has no mesh %q%s", ref, l.suggest.mesh(ref))
		}
	}
}

// readSideModel reads a further model file of the asset. It returns nil once it has reported why it cannot.
func (l setupLoader) readSideModel(problem reading.Problem, b block, key, name string) *scene.Model {
	file, found := l.paths.findSideFile(b, key, name)
	if !found {
		l.job.Add(problem, b.whereIs(key), "the model file %q is not there", name)
		return nil
	}
	job := l.job.For(file)
	job.Engine, job.Scene = false, nil
	model, err := l.tools.Read(job)
	if err != nil {
		l.job.Add(problem, b.whereIs(key), "%v", err)
	}
	return model
}

func (l setupLoader) relink(links []scene.Relink) {
	files := map[string]vfs.Path{}
	for _, link := range links {
		if file, found := l.paths.findSideFile(l.top, "path", link.Path); found {
			files[link.Texture] = file
		} else {
			l.job.Add(badValue, l.top.whereIs("relink"), "the image %q, which stands for the texture %q, is not there", link.Path, link.Texture)
		}
	}
	maps.Copy(files, l.job.Relinked)
	l.job.Relinked = files
}

func (l setupLoader) attach(attachment scene.Attachment) {
	b := l.top.inner(attachment.Name)
	if b.Member("path") == nil { // it is not saved yet, or has none
		b = l.top
	}
	node := scene.None
	if attachment.Node != "" {
		node = l.model.FindNode(attachment.Node)
		if node == scene.None {
			l.job.Add(unknownNode, b.whereIs("node"), "the model has no node %q%s", attachment.Node, l.suggest.node(attachment.Node))
			return
		}
	}
	if other := l.readSideModel(unattached, b, "path", attachment.Path); other != nil {
		geometry.Attach(l.model, other, attachment, node)
	}
}

// addClips joins a file of animations to the model, with the pairs of its bone map.
func (l setupLoader) addClips(name string, pairs []scene.BonePair) {
	source := l.readSideModel(unjoined, l.top, "animations", name)
	if source == nil {
		return
	}
	joined, err := l.tools.Join(l.model, source, pairs)
	if err != nil {
		l.job.Add(unjoined, l.top.whereIs("animations"), "%v", err)
		return
	}
	l.job.Keep(joined.Diagnostics...)
	l.model.Clips, l.model.Joins = joined.Clips, joined.Joins
	join := &joined.Joins[len(joined.Joins)-1]
	join.Name = name
	if file, _ := l.paths.findSideFile(l.top, "animations", name); file.OnDisk() {
		join.Path = file.String()
	}
}
