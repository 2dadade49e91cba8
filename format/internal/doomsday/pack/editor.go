package pack

import (
	"fmt"
	"slices"
	"strings"

	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// An Editor writes a setup into the files that declare it, as overrides in a store of its own. It makes one change at
// a time and reads the files again, so that each sees the last. After an error it does nothing.
type Editor struct {
	// Folder is the package's, or the one that holds the sidecar.
	Folder vfs.Path
	// Shared lists the blocks that were changed where the asset inherits them from.
	Shared []string

	open  func() (*Asset, error)
	asset *Asset
	now   scene.Setup // what the files say
	blank bool        // there is no sidecar yet
	err   error
}

// Edit reads the asset's package as it is now.
func (a *Asset) Edit() (*Editor, error) {
	folder, err := a.Package.Folder.Fresh()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.Package.Folder, err)
	}
	e := &Editor{Folder: folder, open: func() (*Asset, error) {
		if _, found := Metadata(folder); !found {
			return nil, fmt.Errorf("%s: its Info file is gone", folder)
		}
		own, _ := Identify(folder.Base())
		p, _, err := Open(folder, strings.TrimSuffix(a.Package.ID, own))
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(p.Assets, func(other *Asset) bool { return other.ID == a.ID }); i >= 0 {
			return p.Assets[i], nil
		}
		return nil, fmt.Errorf("%s: it no longer declares %s", folder, a.ID)
	}}
	e.do(nil)
	return e, e.err
}

// EditSidecar reads a model file's sidecar as it is now, or begins one.
func EditSidecar(model vfs.Path) (*Editor, error) {
	fresh, err := model.Fresh()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", model, err)
	}
	file, found := findSidecar(fresh)
	if !found {
		file.Override(emptySidecar(fresh))
	}
	e := &Editor{Folder: fresh.Dir(), blank: !found, open: func() (*Asset, error) { return openSidecar(file) }}
	e.do(nil)
	return e, e.err
}

// do takes the outcome of a change, and reads the files again.
func (e *Editor) do(err error) {
	var asset *Asset
	if e.err == nil && err == nil {
		asset, err = e.open()
	}
	if e.err == nil && err == nil {
		e.asset = asset
		e.now, _ = readSetup(block{asset.record, asset.ID, &reading.Report{}})
	} else if e.err == nil {
		e.err = err
	}
}

func (e *Editor) document() *info.Document { return e.asset.Package.document }

// Text is like a model's Declaration.
func (e *Editor) Text() string {
	if e.blank {
		return ""
	}
	return e.document().Text()
}

// Write applies the edits that led from one setup to another. It returns what the files then say, with the serials.
func (e *Editor) Write(before, after *scene.Setup) (scene.Setup, error) {
	base := before.Identified(&scene.Setup{})
	if e.asset.record.Member("animation") == nil {
		base.States = nil // any that it has are its format's, and not written
	}
	edited, found := after.Identified(&base), e.now.Identified(&base)
	wanted := edited.Rebased(&base, &found)

	e.blank = false
	e.setKeys(e.asset.ID, func() []info.Key { return changed(assetKeys(wanted), assetKeys(e.now)) })
	e.writeAttachments(wanted.Attachments)
	e.writeRetargets(wanted.Retargets)
	e.writeSurfaces(wanted.Surfaces)
	e.writeDeformers(wanted.Deformers)
	e.writeScenarios(wanted.Scenarios)
	e.writeStates(found.States, wanted.States)
	if e.err == nil && !e.now.Equal(&wanted) {
		e.err = fmt.Errorf("%s: the edits cannot be written, because a script or an inherited block overrules %s",
			info.Where(e.asset.record.Place), firstDifference(&e.now, &wanted))
	}
	return e.now.Identified(&wanted), e.err
}

func firstDifference(now, wanted *scene.Setup) string {
	for i, state := range wanted.States {
		if i >= len(now.States) || !state.Equal(now.States[i]) {
			return "the state " + state.Name
		}
	}
	return "one of them"
}

// setKeys writes the keys that a function says still differ. One that is unset is taken out if that is enough.
func (e *Editor) setKeys(path string, differing func() []info.Key) {
	for _, k := range differing() {
		if slices.Contains(unset, k.Value) {
			e.do(e.document().Remove(path + "." + k.Name))
		}
		if e.err == nil && slices.Contains(differing(), k) {
			e.do(e.document().Set(path, k))
		}
	}
}

// home returns where a block is written, and notes it if that is outside the asset.
func (e *Editor) home(path string) string {
	home := e.document().Home(path)
	if !strings.HasPrefix(home, e.asset.ID+".") && !slices.Contains(e.Shared, home) {
		e.Shared = append(e.Shared, home)
	}
	return home
}

// remove also takes out the inherited block that shows once the asset's own is gone.
func (e *Editor) remove(path string) {
	e.do(e.document().Remove(path))
	if record := e.document().Root.Record(path); record != nil && record.Kind != "" {
		e.do(e.document().Remove(e.home(path)))
	}
}

func find[T any](items []T, wanted func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i], true
	}
	return found, false
}

func (e *Editor) writeAttachments(wanted []scene.Attachment) {
	named := func(name string) func(scene.Attachment) bool {
		return func(a scene.Attachment) bool { return a.Name == name }
	}
	for _, old := range e.now.Attachments {
		if !slices.ContainsFunc(wanted, named(old.Name)) {
			e.remove(e.asset.ID + "." + old.Name)
		}
	}
	for _, attachment := range wanted {
		if !slices.ContainsFunc(e.now.Attachments, named(attachment.Name)) {
			e.do(e.document().Insert(e.asset.ID, attachmentBlock(attachment)))
		}
		e.setKeys(e.asset.ID+"."+attachment.Name, func() []info.Key {
			now, _ := find(e.now.Attachments, named(attachment.Name))
			return changed(attachmentKeys(attachment), attachmentKeys(now))
		})
	}
}

func (e *Editor) writeSurfaces(wanted []scene.Surface) {
	of := func(surfaces []scene.Surface, mesh string) []info.Key {
		if surface, ok := find(surfaces, func(s scene.Surface) bool { return s.Mesh == mesh }); ok {
			return keysOfSurface(surface)
		}
		return keysOfSurface(scene.NewSurface(mesh))
	}
	materials := e.asset.ID + ".material"
	for _, surface := range slices.Concat(e.now.Surfaces, wanted) {
		differing := func() []info.Key { return changed(of(wanted, surface.Mesh), of(e.now.Surfaces, surface.Mesh)) }
		if e.document().Root.Record(materials+"."+surface.Mesh) == nil {
			e.do(e.document().Insert(materials, info.Block{Name: surface.Mesh, Keys: differing()}))
		}
		e.setKeys(materials+"."+surface.Mesh, differing)
	}
}
