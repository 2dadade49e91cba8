// Package pack reads Doomsday 2 model packages: it lists their assets, and gives an asset's model the
// materials, passes and states that the package declares.
package pack

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"plinth/anim/script"
	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
)

// Extension ends the name of a package.
const Extension = ".pack"

var rejected = reading.Warning("package-rejected", "Plinth opens it anyway, but the game will refuse it.")

// A Package is one folder or archive that has metadata.
type Package struct {
	ID, Version string
	Title       string
	Folder      vfs.Path
	Assets      []*Asset
	// Report holds the problems of the package as a whole.
	Report reading.Report

	document *info.Document
	modules  map[string]*script.Record
	alias    string
}

// An Asset is one model of a package.
type Asset struct {
	ID      string
	Package *Package
	record  *script.Record
}

// Metadata returns a folder's Info file, if it has one.
func Metadata(folder vfs.Path) (vfs.Path, bool) {
	if file, found := folder.Find("Info.dei"); found {
		return file, true
	}
	return folder.Find("Info")
}

// Identify splits the name of a package's file into its identifier and its version.
func Identify(fileName string) (id, version string) {
	if ext := path.Ext(fileName); vfs.IsArchiveName(ext) {
		fileName = strings.TrimSuffix(fileName, ext)
	}
	id, version, _ = strings.Cut(fileName, "_")
	return id, version
}

// Open reads the metadata of a folder that has some. The prefix is the identifier of the packages around it, with
// a final dot. Also when it fails, it returns the work that it took beyond what its size accounts for, in steps.
func Open(folder vfs.Path, prefix string) (opened *Package, excess int, err error) {
	p := &Package{Folder: folder.Sealed(), modules: map[string]*script.Record{}}
	p.ID, p.Version = Identify(folder.Base())
	p.ID = prefix + p.ID
	metadata, _ := Metadata(p.Folder)

	p.document = info.NewDocument(&p.Report)
	root := p.document.Root
	root.Set("ID", script.Text(p.ID))
	root.Place.File, p.document.Machine.Import = metadata.String(), p.importModule
	if err := p.document.Read(metadata); err != nil {
		return nil, p.document.Excess(), err
	}
	for _, name := range []string{"__init__.ds", "__init__.de"} {
		if file, found := p.Folder.Find(name); found {
			p.document.Run(file, root)
			break
		}
	}
	p.document.Call("onLoad")
	top := p.top(&p.Report)
	p.alias = top.text("alias", "")
	p.importAll()
	p.Title, p.Version = top.text("title", ""), cmp.Or(p.Version, top.text("version", ""))
	p.checkAcceptable(top, metadata.String())

	for _, b := range top.descendants(isAsset, true) {
		if strings.HasPrefix(b.name, "model.") || b.Member("path") != nil && !strings.HasPrefix(b.name, "texture.") {
			p.Assets = append(p.Assets, &Asset{ID: b.name, Package: p, record: b.Record})
		}
	}
	return p, p.document.Excess(), nil
}

func (p *Package) checkAcceptable(top block, where string) {
	switch {
	case p.Folder.Ext() != Extension:
		p.Report.Add(rejected, p.Folder.String(), "the name of a package must end in %s", Extension)
	case !strings.Contains(p.ID, "."):
		p.Report.Add(rejected, p.Folder.String(), "the identifier %q has no dot; name the package like org.example.%s%s, or put it inside such a one",
			p.ID, p.ID, Extension)
	case strings.HasPrefix(p.ID, "asset.") || strings.HasPrefix(p.ID, "feature."):
		p.Report.Add(rejected, p.Folder.String(), "the identifier %q begins with a reserved word", p.ID)
	}
	missing := slices.DeleteFunc([]string{"title", "version", "license", "tags"}, func(key string) bool { return top.Member(key) != nil })
	if len(missing) > 0 {
		p.Report.Add(rejected, where, "required keys are missing: %s", strings.Join(missing, ", "))
	}
	if slices.Contains(strings.Fields(top.text("tags", "")), "loaded") {
		p.Report.Add(rejected, top.whereIs("tags"), `the tag "loaded" is reserved`)
	}
}

func isAsset(r *script.Record) bool { return strings.EqualFold(r.Kind, "asset") }

func (p *Package) top(report *reading.Report) block {
	return block{Record: p.document.Root, report: report}
}

// filesIn lists the files with an extension in the folders that a key names.
func (p *Package) filesIn(key, ext string) (files []vfs.Path) {
	for _, name := range p.top(nil).texts(key) {
		if folder, found := p.Folder.FindFolder(name); found {
			entries, _ := folder.List()
			for _, entry := range entries {
				if file := folder.Child(entry.Name); !entry.Folder && file.Ext() == ext {
					files = append(files, file)
				}
			}
		}
	}
	return files
}

// importModule runs a module of the package's importPath, the first time.
func (p *Package) importModule(name string) *script.Record {
	for _, file := range p.filesIn("importPath", ".ds") {
		if file.Stem() == name && p.modules[name] == nil {
			p.modules[name] = &script.Record{}
			p.document.Run(file, p.modules[name])
		}
	}
	return p.modules[name]
}

// importAll runs every module now, since scripts reach no file while a model plays.
func (p *Package) importAll() {
	for _, file := range p.filesIn("importPath", ".ds") {
		p.importModule(file.Stem())
	}
}
