//go:build !noassimp

package assimp

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"plinth/format/internal/text"
)

// Assimp takes neither the name nor the range of a Collada animation_clip, and what it joins into one animation changes
// with its version. So each clip is imported from a document of its own, which has the nodes and only its animations.

type colladaDocument struct {
	Nodes      []xmlElement       `xml:"library_nodes"`
	Scenes     []xmlElement       `xml:"library_visual_scenes"`
	Scene      []xmlElement       `xml:"scene"`
	Animations []colladaAnimation `xml:"library_animations>animation"`
	Clips      []colladaClip      `xml:"library_animation_clips>animation_clip"`

	byID map[string]*colladaAnimation
}

type colladaAnimation struct {
	ID       string             `xml:"id,attr"`
	Sources  []xmlElement       `xml:"source"`
	Samplers []xmlElement       `xml:"sampler"`
	Channels []xmlElement       `xml:"channel"`
	Children []colladaAnimation `xml:"animation"`

	parent *colladaAnimation
	inClip bool
}

type colladaClip struct {
	ID        string   `xml:"id,attr"`
	Name      string   `xml:"name,attr"`
	Start     float64  `xml:"start,attr"`
	End       *float64 `xml:"end,attr"` // without one, it ends at its last key
	Instances []struct {
		URL string `xml:"url,attr"`
	} `xml:"instance_animation"`
}

func (c *colladaClip) name() string { return cmp.Or(c.Name, c.ID) }

// An xmlElement is carried over as it is written.
type xmlElement struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Content    []byte     `xml:",innerxml"`
}

func writeElements(out *bytes.Buffer, elements []xmlElement) {
	for _, e := range elements {
		out.WriteString("<" + e.XMLName.Local)
		for _, attribute := range e.Attributes {
			fmt.Fprintf(out, ` %s="`, attribute.Name.Local)
			_ = xml.EscapeText(out, []byte(attribute.Value)) // a buffer does not fail
			out.WriteByte('"')
		}
		fmt.Fprintf(out, ">%s</%s>", e.Content, e.XMLName.Local)
	}
}

// parseColladaClips returns nil for a file that has no clips.
func parseColladaClips(data []byte, ext string) (*colladaDocument, error) {
	if ext == ".zae" {
		data = onlyDocumentIn(data)
	}
	source := text.Decode(data)
	if !bytes.Contains(source, []byte("<animation_clip")) {
		return nil, nil
	}
	decoder := xml.NewDecoder(bytes.NewReader(source))
	decoder.Strict = false // as Assimp is
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	document := &colladaDocument{byID: map[string]*colladaAnimation{}}
	if err := decoder.Decode(document); err != nil || len(document.Clips) == 0 {
		return nil, err
	}
	document.index(document.Animations, nil)
	return document, nil
}

// onlyDocumentIn returns the Collada file of a ZAE archive, unless it has several.
func onlyDocumentIn(data []byte) []byte {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil
	}
	documents := slices.DeleteFunc(archive.File, func(f *zip.File) bool { return !strings.EqualFold(path.Ext(f.Name), ".dae") })
	if len(documents) != 1 {
		return nil
	}
	file, err := documents[0].Open()
	if err != nil {
		return nil
	}
	document, _ := io.ReadAll(file) // Assimp has read it already
	return document
}

func (d *colladaDocument) index(animations []colladaAnimation, parent *colladaAnimation) {
	for i := range animations {
		animation := &animations[i]
		animation.parent = parent
		d.byID["#"+animation.ID] = animation
		d.index(animation.Children, animation)
	}
}

// animationsOf returns a clip's animations, with those inside them, each once. A clip that names none has all, since
// some exporters give only a range of the one timeline.
func (d *colladaDocument) animationsOf(clip *colladaClip) (all []*colladaAnimation, missing []string) {
	listed := map[*colladaAnimation]bool{}
	var add func(*colladaAnimation)
	add = func(animation *colladaAnimation) {
		if listed[animation] {
			return
		}
		listed[animation], animation.inClip = true, true
		all = append(all, animation)
		for i := range animation.Children {
			add(&animation.Children[i])
		}
	}
	for _, instance := range clip.Instances {
		if animation := d.byID[instance.URL]; animation != nil {
			add(animation)
		} else {
			missing = append(missing, instance.URL)
		}
	}
	if len(clip.Instances) == 0 {
		for i := range d.Animations {
			add(&d.Animations[i])
		}
	}
	return all, missing
}

// withOnly returns a document that has the nodes, and those animations joined into one.
func (d *colladaDocument) withOnly(animations []*colladaAnimation) []byte {
	var out bytes.Buffer
	out.WriteString(`<?xml version="1.0" encoding="utf-8"?><COLLADA version="1.4.1"><library_animations><animation id="clip">`)
	written := map[*colladaAnimation]bool{}
	for _, animation := range animations {
		for owner := animation; owner != nil && !written[owner]; owner = owner.parent { // a sampler may use its parents' sources
			written[owner] = true
			writeElements(&out, owner.Sources)
		}
		writeElements(&out, animation.Samplers)
		writeElements(&out, animation.Channels)
	}
	out.WriteString("</animation></library_animations>")
	writeElements(&out, slices.Concat(d.Nodes, d.Scenes, d.Scene))
	out.WriteString("</COLLADA>")
	return out.Bytes()
}

// hasLooseAnimations reports whether any channel was in none of the clips so far.
func hasLooseAnimations(animations []colladaAnimation) bool {
	return slices.ContainsFunc(animations, func(a colladaAnimation) bool {
		return len(a.Channels) > 0 && !a.inClip || hasLooseAnimations(a.Children)
	})
}
