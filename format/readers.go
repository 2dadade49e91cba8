package format

import (
	"path/filepath"
	"slices"
	"strings"

	"plinth/format/internal/codec/assimp"
	"plinth/format/internal/codec/bezier"
	"plinth/format/internal/codec/dmf"
	"plinth/format/internal/codec/fbx"
	"plinth/format/internal/codec/gltf"
	"plinth/format/internal/codec/iqm"
	"plinth/format/internal/codec/md5"
	"plinth/format/internal/codec/obj"
	"plinth/format/internal/codec/ply"
	"plinth/format/internal/codec/quake"
	"plinth/format/internal/codec/stl"
	"plinth/format/internal/codec/studio"
	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// A reader is one format that Plinth reads itself.
type reader struct {
	format     string
	extensions []string
	matches    func(head) bool
	read       reading.Stream
}

// A head is what a file's format is told by.
type head struct {
	data, decoded []byte // its beginning, and that as text
	size          int64  // of all of it
}

const headSize = 4096

func byText(matches func(decoded []byte) bool) func(head) bool {
	return func(h head) bool { return matches(h.decoded) }
}

func byMagic(matches func(data []byte) bool) func(head) bool {
	return func(h head) bool { return matches(h.data) }
}

// readers lists the formats. What none of them takes goes to Assimp.
var readers = []reader{
	{"dmf", []string{".dmf"}, byText(dmf.Matches), reading.Whole(dmf.Read)},
	{"md5", []string{".md5mesh"}, byText(md5.Matches), reading.Whole(md5.Read)},
	{"md2", []string{".md2"}, byMagic(quake.IsMD2), reading.Whole(quake.ReadMD2)},
	{"dmd", []string{".dmd"}, byMagic(quake.IsDMD), reading.Whole(quake.ReadDMD)},
	{"md3", []string{".md3"}, byMagic(quake.IsMD3), reading.Whole(quake.ReadMD3)},
	{"mdl", nil, byMagic(quake.IsMDL), reading.Whole(quake.ReadMDL)}, // the extension alone may mean another game's
	{"mdl", nil, byMagic(studio.Matches), reading.Whole(studio.Read)},
	{"iqm", []string{".iqm"}, byMagic(iqm.Matches), reading.Whole(iqm.Read)},
	{"fbx", []string{".fbx"}, func(h head) bool { return fbx.Matches(h.data, h.decoded) }, reading.Whole(fbx.Read)},
	{"gltf", []string{".gltf", ".glb", ".vrm"}, func(h head) bool { return gltf.Matches(h.data, h.decoded) }, reading.Whole(gltf.Reader(assimp.Read))},
	{"ply", []string{".ply"}, byText(ply.Matches), reading.Whole(ply.Read)},
	{"stl", []string{".stl"}, func(h head) bool { return stl.Matches(h.data, h.decoded, h.size) }, stl.Read},
	{"obj", []string{".obj"}, byText(obj.Matches), obj.Read},
	{"bpt", []string{".bpt"}, byText(bezier.IsBPT), reading.Whole(bezier.ReadBPT)},
	{"newell", nil, byText(bezier.IsNewell), reading.Whole(bezier.ReadNewell)},
}

// Recognizes reports whether a file's name is that of a model, an archive or a package.
func Recognizes(name string) bool {
	return isModelName(name) || vfs.IsArchiveName(name) || slices.Contains([]string{".md5anim", ded.Extension}, strings.ToLower(filepath.Ext(name)))
}

// ModelExtensions lists the extensions of model files, each with its dot. Those that need Assimp are left out of a
// build that lacks it.
func ModelExtensions() (extensions []string) {
	for _, r := range readers {
		extensions = append(extensions, r.extensions...)
	}
	if assimp.Linked {
		return append(extensions, assimp.Extensions...)
	}
	return append(extensions, ".mdl") // Quake's and Half-Life's
}

func isModelName(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	_, ours := readerFor(ext)
	return ours || slices.Contains(assimp.Extensions, ext)
}

func readerFor(ext string) (reader, bool) {
	i := slices.IndexFunc(readers, func(r reader) bool { return slices.Contains(r.extensions, ext) })
	if i < 0 {
		return reader{}, false
	}
	return readers[i], true
}

// identify goes by content first, and by the extension only where the content says nothing.
func identify(file vfs.Path, h head) reader {
	for _, r := range readers {
		if r.matches(h) {
			return r
		}
	}
	ext := assimp.Sniff(h.data)
	if ext == "" {
		ext = file.Ext()
		if r, ours := readerFor(ext); ours {
			return r
		}
	}
	return reader{format: strings.TrimPrefix(ext, "."), read: reading.Whole(func(job *reading.Job, data []byte) (*scene.Model, error) {
		return assimp.Read(job, data, ext)
	})}
}

// readModel reads and checks the job's file. Its textures are named, but not yet found.
func readModel(job *reading.Job) (*scene.Model, error) {
	job.Progress("Reading "+job.File.Base(), 0)
	file, err := job.File.Open()
	if err != nil {
		return nil, job.Fail("", "%w", err)
	}
	defer file.Close()
	if file.Size() == 0 {
		return nil, job.Fail("", "the file is empty")
	}
	first := make([]byte, min(file.Size(), headSize))
	if err := file.Fill(first, 0); err != nil {
		return nil, job.Fail("", "%w", err)
	}
	r := identify(job.File, head{first, text.Decode(first), file.Size()})
	model, err := r.read(job, file)
	if err != nil {
		return nil, err
	}
	if err := job.Context.Err(); err != nil {
		return nil, job.Fail("", "%w", err)
	}
	if r.format != "md3" || model.Name == "" { // a player has its folder's name
		model.Name = job.File.Base()
	}
	model.Format = r.format
	if err := geometry.Check(job, model); err != nil {
		return nil, err
	}
	if !job.Engine {
		geometry.Recentre(model, nil)
	}
	return model, nil
}
