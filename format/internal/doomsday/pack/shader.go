package pack

import (
	"cmp"
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"

	"plinth/anim/script"
	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

const (
	shadersFile  = "shaders.dei"
	engineFolder = "/packs/net.dengine.client.renderer/"
	// maxShaderDepth is how many folders down a package is searched for its shaders.
	maxShaderDepth    = 6
	maxShaderIncludes = 64
)

//go:embed builtin.dei
var builtinFiles embed.FS

var brokenShader = reading.Warning("shader-invalid", "Correct the shader's definition.")

// A shaderLibrary is the one namespace that the shaders of all loaded packages share.
type shaderLibrary struct {
	job      *reading.Job
	paths    *pathResolver
	document *info.Document // once a shader has been asked for
	made     map[string]*scene.CustomShader
	// failures are why some files could not be read. They matter only once a shader is missed.
	failures                     []error
	withSiblings, withCollection bool
}

func shaderFiles(folder vfs.Path, depth int) (files []vfs.Path) {
	entries, _ := folder.List()
	for _, entry := range entries {
		if inner := folder.Child(entry.Name); strings.EqualFold(entry.Name, shadersFile) {
			files = append(files, inner)
		} else if entry.Folder && !entry.Link && inner.Ext() != Extension && depth < maxShaderDepth {
			files = append(files, shaderFiles(inner, depth+1)...)
		}
	}
	return files
}

// read goes over the files that fail once more, since one may inherit from a package that comes after it.
func (l *shaderLibrary) read(packages []*Package) {
	var files []vfs.Path
	for _, p := range slices.Backward(packages) {
		files = append(files, shaderFiles(p.Folder, 0)...)
	}
	files = slices.DeleteFunc(files, func(file vfs.Path) bool { return l.document.Read(file) == nil })
	for _, file := range files {
		if err := l.document.Read(file); err != nil {
			l.failures = append(l.failures, err)
		}
	}
}

func (l *shaderLibrary) open() {
	l.document = info.NewDocument(l.job.Report)
	l.made = map[string]*scene.CustomShader{}
	if err := l.document.Read(vfs.NewStore(l.job.Limits).Embedded(builtinFiles, "builtin.dei")); err != nil {
		panic(err)
	}
	l.read(l.paths.packages.loaded)
}

// definition returns a block with no record if no package has the shader.
func (l *shaderLibrary) definition(name string) block {
	if l.document == nil {
		l.open()
	}
	packages := l.paths.packages
	defined := func() bool {
		return l.document.Root.Record(name) != nil && l.document.Root.Record(name).Kind == "shader"
	}
	if !defined() && !l.withSiblings { // real packages use a sibling's shaders without requiring it
		l.withSiblings, l.failures = true, nil
		l.read(slices.Concat(packages.loaded, packages.siblings()))
	}
	if !defined() && !l.withCollection && packages.collection != nil {
		l.withCollection, l.failures = true, nil
		l.read(slices.Concat(packages.loaded, packages.siblings(), packages.collection()))
	}
	if !defined() {
		return block{}
	}
	return block{l.document.Root.Record(name), name, l.job.Report}
}

// customShader also returns the built-in shader that is nearest to it, which stands in if it is nil or does not compile.
func (l *shaderLibrary) customShader(name, where string) (*scene.CustomShader, scene.Shader) {
	b := l.definition(name)
	if b.Record == nil {
		for _, err := range l.failures {
			l.job.Add(brokenShader, where, "%v", err)
		}
		l.job.Add(missingShader, where, "no package has the shader %q, so %s stands in for it%s", name, genericShader, l.suggest(name))
		return nil, scene.GenericShader
	}
	nearest, inherits := builtinShaders[b.text("builtin", "")]
	if !inherits && len(b.items("textureMapping")) == 1 {
		nearest = scene.UnlitShader
	}
	custom, made := l.made[name]
	if !made {
		var err error
		custom, err = l.readShader(b, inherits)
		if err != nil {
			l.job.Add(brokenShader, b.where(), "the shader %q cannot be used, so a built-in one stands in for it: %v", name, err)
		}
		l.made[name] = custom
	}
	return custom, nearest
}

func (l *shaderLibrary) readShader(b block, inherits bool) (*scene.CustomShader, error) {
	custom := &scene.CustomShader{Name: b.name, Origin: info.OriginOf(b.Place), Variables: readVariables(b)}
	kinds := map[string]scene.MapKind{
		"diffuse": scene.DiffuseMap, "normals": scene.NormalMap, "specular": scene.SpecularMap, "emission": scene.EmissionMap, "height": scene.NormalMap,
	}
	for _, word := range b.texts("textureMapping") {
		var kind scene.MapKind
		if err := choose(&kind, word, kinds); err != nil {
			return nil, fmt.Errorf("textureMapping: %w", err)
		}
		custom.Maps = append(custom.Maps, kind)
	}
	if custom.Maps == nil {
		custom.Maps = []scene.MapKind{scene.DiffuseMap, scene.NormalMap, scene.SpecularMap, scene.EmissionMap}
	}
	if defines, ok := b.Get("defines").(*script.Dictionary); ok {
		for i, head := range defines.Keys {
			custom.Defines = append(custom.Defines, [2]string{script.AsText(head), script.AsText(defines.Values[i])})
		}
	}
	var err error
	custom.Vertex, err = l.stage(b, "vertex", ".vsh", inherits)
	if err == nil {
		custom.Fragment, err = l.stage(b, "fragment", ".fsh", inherits)
	}
	if err != nil {
		return nil, err
	}
	return custom, nil
}

// stage gathers the text of the vertex or the fragment shader.
func (l *shaderLibrary) stage(b block, stage, ext string, inherits bool) (sources []scene.Source, err error) {
	add := func(key, name string) {
		if strings.HasPrefix(name, engineFolder) {
			sources = append(sources, scene.Source{Engine: path.Base(name), Origin: info.OriginOf(b.Place)})
			return
		}
		folders, relative := l.paths.searchPath(l.document, b, key, name)
		for _, folder := range folders {
			if file, found := folder.Find(relative); found {
				data, readErr := file.Read()
				sources = append(sources, scene.Source{Text: string(text.Decode(data)), Origin: scene.Origin{File: file.String(), Line: 1}})
				err = cmp.Or(err, readErr)
				return
			}
		}
		err = cmp.Or(err, fmt.Errorf("its file %q was not found", name))
	}
	includes := b.texts("include." + stage)
	if len(includes) > maxShaderIncludes {
		return nil, fmt.Errorf("it includes files %w of %d", limit.ErrExceeded, maxShaderIncludes)
	}
	for _, name := range includes {
		add("include."+stage, name)
	}
	stem, hasStem := b.Get("path").(script.Text)
	switch {
	case b.Member(stage) != nil:
		sources = append(sources, scene.Source{Text: b.text(stage, ""), Origin: info.OriginOf(b.Member(stage).Place)})
	case b.Member("path."+stage) != nil:
		add("path."+stage, b.text("path."+stage, ""))
	case hasStem:
		add("path", string(stem)+ext)
	case inherits:
		sources = append(sources, scene.Source{Engine: "builtin." + stage + ".glsl", Origin: info.OriginOf(b.Place)})
	default:
		return nil, fmt.Errorf("it has no %s shader", stage)
	}
	return sources, err
}

func (l *shaderLibrary) suggest(name string) string {
	shaders := block{Record: l.document.Root}.descendants(func(r *script.Record) bool { return r.Kind == "shader" }, true)
	return reading.DidYouMean(name, reading.NamesOf(shaders, func(b block) string { return b.name }))
}
