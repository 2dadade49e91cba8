package pack

import (
	"fmt"
	"strings"

	"plinth/anim/script"
	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/fault"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// SidecarExtension follows the whole name of a model file.
const SidecarExtension = ".dei"

var (
	badSidecar  = reading.Error("sidecar-unreadable", "Correct it; the model shows without it.")
	packageOnly = reading.Warning("sidecar-key", "Remove it, or make the model a package.")
)

// findSidecar returns the file beside a model, or with false the one to make.
func findSidecar(model vfs.Path) (vfs.Path, bool) {
	if file, found := model.Dir().Find(model.Base() + SidecarExtension); found {
		return file, true
	}
	return model.Dir().Child(model.Base() + SidecarExtension), false
}

// emptySidecar declares an asset that changes nothing.
func emptySidecar(model vfs.Path) []byte {
	id := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(model.Stem()))
	return fmt.Appendf(nil, "asset %s%s {\n    path = %s\n}\n", thingPrefix, id, info.Quoted(model.Base()))
}

// openSidecar reads a sidecar as a package of one asset, which may use any file that its model may.
func openSidecar(file vfs.Path) (*Asset, error) {
	p := &Package{Folder: file.Dir()}
	p.document = info.NewDocument(&p.Report)
	if err := p.document.Read(file); err != nil {
		return nil, err
	}
	assets := p.top(&p.Report).descendants(isAsset, true)
	if len(assets) == 0 {
		return nil, fault.Corrupt("%s: it declares no asset; its keys belong in a block like asset %sname { }", file, thingPrefix)
	}
	return &Asset{ID: assets[0].name, Package: p, record: assets[0].Record}, nil
}

// ApplySidecar adds what the sidecar of the job's file says, if it has one, to the model that was read from that file.
func ApplySidecar(job *reading.Job, model *scene.Model, tools Tools) {
	file, found := findSidecar(job.File)
	if !found && tools.Edited == nil {
		return
	}
	asset := &Asset{Package: &Package{Folder: job.File.Dir(), document: info.NewDocument(job.Report)}, record: &script.Record{}}
	asset.record.Place.File = file.String()
	asset.record.Set("path", script.Text(job.File.Base()))
	if found {
		if declared, err := openSidecar(file); err == nil {
			asset = declared
		} else {
			job.Add(badSidecar, file.String(), "%v", err)
		}
	}
	l := asset.assetLoader(job, Dependencies{Siblings: func() []*Package { return nil }})
	l.setModel(model)
	if hasAny(l.top.Record, []string{"front", "up"}) {
		l.orient()
	}
	if l.top.Member("render") != nil {
		job.Add(packageOnly, l.top.inner("render").whereFirst(), "render passes are for packages, so they are ignored")
	}
	surfaceEditor{l}.replaceMaps()
	setupLoader{l, tools}.addSetup()
	if job.Thorough {
		checkKeys(l)
	}
}
