// Package shaderscript turns the shader names of id Software's models into materials, by Quake III's and Unvanquished's
// scripts/*.shader and Doom 3's materials/*.mtr.
//
//	library := shaderscript.Open(job)
//	material, defined := library.Material("models/flags/red")
//	if !defined {
//		material.Maps[scene.DiffuseMap].Image = job.Texture(library.Image("models/flags/red"))
//	}
package shaderscript

import (
	"path"
	"slices"
	"strings"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

const (
	maxAncestors = 8
	maxArchives  = 256
	maxFiles     = 4096
	// maxBytes is for all the scripts together. Doom 3's have about 3 MiB.
	maxBytes           = 32 << 20
	maxDefinitions     = 100_000
	maxDefinitionBytes = 64 << 10

	doomExtension = ".mtr"
)

var (
	unreadable = reading.Warning("shader-script-unread", "Until it is read, surfaces that need it show a plain image or none.")
	faulty     = reading.Warning("shader-script", "Correct the line: the game draws its default image in the place of such a shader.")
	misnamed   = reading.Warning("shader-misnamed", "Name the shader by its whole path: the game draws its default image for this name.")
	simplified = reading.Problem{Severity: scene.Note, Code: "shader-script-simplified"}
)

// A Library is the scripts and the other files of the game that a model lies in.
type Library struct {
	job *reading.Job
	// roots are the folders that the game's paths begin at, the model's own first.
	roots []vfs.Path
	// folder is the model's, as the game's paths name it.
	folder      string
	definitions map[string]definition
	files       int
	bytes       int64
}

// A definition is where the text of a shader lies.
type definition struct {
	file vfs.Path
	body lexer // from after its opening brace
	line int   // of its name
}

// Open finds and indexes the scripts for the job's model. A model of a Doomsday package has none.
func Open(job *reading.Job) *Library {
	l := &Library{job: job, definitions: map[string]definition{}}
	if job.Engine {
		return l
	}
	l.findRoots()
	files := scriptsIn(job.File.Dir())
	for _, root := range l.roots {
		files = append(files, scriptsUnder(root)...)
	}
	for _, file := range files {
		if job.Context.Err() != nil {
			break
		}
		if err := l.index(file); err != nil {
			job.Add(unreadable, file.String(), "it is left out: %v", err)
		}
	}
	return l
}

// scriptsIn lists the last by name first, which is the one that the game prefers.
func scriptsIn(folder vfs.Path) (files []vfs.Path) {
	entries, _ := folder.List()
	for _, entry := range slices.Backward(entries) {
		if file := folder.Child(entry.Name); !entry.Folder && (file.Ext() == ".shader" || file.Ext() == doomExtension) {
			files = append(files, file)
		}
	}
	return files
}

func scriptsUnder(root vfs.Path) (files []vfs.Path) {
	for _, name := range []string{"scripts", "materials"} {
		if folder, found := root.FindFolder(name); found {
			files = append(files, scriptsIn(folder)...)
		}
	}
	return files
}

func isGameArchive(file vfs.Path) bool {
	return slices.Contains([]string{".pk3", ".pk4", ".dpk"}, file.Ext())
}

// rootAbove returns the nearest folder that has scripts, or that holds the "models" folder around the given one.
func rootAbove(folder vfs.Path) (vfs.Path, bool) {
	for range maxAncestors {
		if len(scriptsUnder(folder)) > 0 {
			return folder, true
		}
		above, ok := folder.Parent()
		if !ok {
			break
		}
		if strings.EqualFold(folder.Base(), "models") {
			return above, true
		}
		folder = above
	}
	return folder, false
}

// findRoots takes in the game's other archives, since it sees them all as one tree.
func (l *Library) findRoots() {
	game, found := rootAbove(l.job.File.Dir().Named())
	if !found {
		return
	}
	l.roots = []vfs.Path{game}
	l.folder = gamePath(strings.TrimPrefix(l.job.File.Dir().Named().String(), game.String()))
	own, inArchive := game.ArchiveFile()
	if inArchive {
		game, found = own.Parent()
		if !found || !isGameArchive(own) {
			return
		}
		l.roots = append(l.roots, game)
	}
	entries, _ := game.List()
	for _, entry := range slices.Backward(entries) {
		file := game.Child(entry.Name)
		if entry.Folder || !isGameArchive(file) || inArchive && entry.Name == own.Base() {
			continue
		}
		if err := limit.Check(int64(len(l.roots)), maxArchives, "archives of a game"); err != nil {
			l.job.Add(unreadable, file.String(), "it is left out, with those before it: %v", err)
			return
		}
		root, err := file.Enter()
		if err != nil {
			l.job.Add(simplified, file.String(), "this archive of the game is left out: %v", err)
			continue
		}
		l.roots = append(l.roots, root)
	}
}

// index adds the definitions of a file that are not yet known.
func (l *Library) index(file vfs.Path) error {
	l.files++
	entry, err := file.Stat()
	if err != nil {
		return err
	}
	if err := limit.Check(int64(l.files), maxFiles, "shader scripts"); err != nil {
		return err
	}
	if err := limit.Check(l.bytes+entry.Size, maxBytes, "bytes of shader scripts"); err != nil {
		return err
	}
	l.bytes += entry.Size
	data, err := file.Read()
	if err != nil {
		return err
	}
	words := lexer{data: text.Decode(data), line: 1}
	var kind, name []byte // Doom 3 has declarations such as "table NAME"
	var line int
	for word := words.next(); word != nil; word = words.next() {
		if string(word) != "{" {
			kind, name, line = name, word, words.line
			continue
		}
		key := keyOf(unquoted(name))
		if _, known := l.definitions[key]; !known && key != "" && !strings.EqualFold(string(kind), "table") {
			if err := limit.Check(int64(len(l.definitions)+1), maxDefinitions, "shaders"); err != nil {
				return err
			}
			l.definitions[key] = definition{file, words, line}
		}
		words.skipBlock()
		kind, name = nil, nil
	}
	return nil
}

func gamePath(name string) string { return strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/") }

// keyOf cuts a name at its first dot, as the game does. Dots that only climb folders do not count.
func keyOf(name string) string {
	key, _, _ := strings.Cut(strings.TrimLeft(strings.ToLower(gamePath(name)), "./"), ".")
	return key
}

// Find returns the file at one of the game's paths.
func (l *Library) Find(name string) (vfs.Path, bool) {
	for _, root := range l.roots {
		if file, found := root.Find(name); found {
			return file, true
		}
	}
	return vfs.Path{}, false
}

// Image returns where an image is. The game takes another kind of image for a missing one; what it would not find is
// sought as any texture is.
func (l *Library) Image(name string) reading.TextureRef {
	ref, stem := reading.TextureRef{Name: name}, gamePath(name)
	extensions := slices.Concat([]string{".tga", ".jpg"}, imagecodec.Extensions)
	if ext := path.Ext(stem); slices.Contains(extensions, strings.ToLower(ext)) {
		stem = strings.TrimSuffix(stem, ext)
		extensions = slices.Insert(extensions, 0, ext)
	}
	if !strings.Contains(stem, "/") { // it is more likely to lie beside the model than at the root
		return ref
	}
	for _, root := range l.roots {
		for _, ext := range extensions {
			if file, found := root.Find(stem + ext); found {
				ref.File = file
				return ref
			}
		}
	}
	return ref
}

// Beside returns the name of the shader that a script defines for an image of the model's folder, or else the image's own.
func (l *Library) Beside(image string) string {
	if name := path.Join(l.folder, path.Base(gamePath(image))); l.Defines(name) {
		return name
	}
	return image
}

// Qualify returns the name of the shader that the model's folder has, for a name that is neither a shader nor an image of
// the game. Exporters leave a material's bare name there.
func (l *Library) Qualify(name string) string {
	qualified := l.Beside(name)
	if name == "" || qualified == name || l.Defines(name) || !l.Image(name).File.IsZero() {
		return name
	}
	l.job.Add(misnamed, l.job.At(""), "the game has no shader %q, so %q is used", name, qualified)
	return qualified
}

// Defines reports whether Material knows a name.
func (l *Library) Defines(name string) bool {
	_, defined := l.definitions[keyOf(name)]
	return defined || !l.job.Engine && path.Base(keyOf(name)) == "nodraw"
}

// Material returns what a script makes of a shader's name, or else a new material. The name "nodraw" needs no script.
func (l *Library) Material(name string) (material scene.Material, defined bool) {
	material = scene.NewMaterial(name)
	if !l.Defines(name) {
		return material, false
	}
	d, scripted := l.definitions[keyOf(name)]
	if !scripted {
		material.Script = &scene.ShaderScript{Name: name}
		return material, true
	}
	p := newParser(l, name, d)
	if d.file.Ext() == doomExtension || p.namesMaps() {
		p.readMaps(&material)
	} else {
		material.Script = p.readScript()
		approximate(&material)
	}
	return material, true
}

// approximate fills in the plain material that is nearest to its script: that of the stage that paints the surface.
func approximate(material *scene.Material) {
	stages := material.Script.Stages
	if len(stages) == 0 {
		return
	}
	fitness := func(s scene.Stage) (points int) {
		for _, quality := range []bool{len(s.Frames) > 0, s.TexCoordGen == scene.MeshTexCoords, len(s.TexCoordMods) == 0, s.Lit} {
			points *= 2
			if quality {
				points++
			}
		}
		return points
	}
	main := slices.MaxFunc(stages, func(a, b scene.Stage) int { return fitness(a) - fitness(b) })
	if len(main.Frames) > 0 {
		material.Maps[scene.DiffuseMap] = main.Frames[0]
	}
	material.Color = main.Color
	material.DoubleSided = material.Script.Cull != scene.CullBackFaces
	if !slices.ContainsFunc(stages, func(s scene.Stage) bool { return s.Lit }) {
		material.Equation = scene.Unlit
	}
	switch first := &stages[0]; {
	case first.Blends():
		material.Alpha = scene.Blend
	case first.AlphaFunc == scene.AlphaAtLeastHalf:
		material.Alpha, material.AlphaLimit = scene.Mask, 0.5
	case first.AlphaFunc == scene.AlphaAboveZero:
		material.Alpha, material.AlphaLimit = scene.Mask, 0.5/255
	}
}
