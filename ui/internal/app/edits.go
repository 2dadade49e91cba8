package app

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

// These are the edits that need the world as well as the document.

// Undo reverts the latest step of the active document or, with Redo, applies it again. A step is an edit, a trigger that
// was moved or deleted, a reset, or posing by hand.
type Undo struct{ Redo bool }

func (c Undo) apply(a *App) error {
	source := a.Active()
	if source == nil {
		return world.ErrNoModel
	}
	move, verb := source.Document.History.Undo, "Undid "
	if c.Redo {
		move, verb = source.Document.History.Redo, "Redid "
	}
	if name, done := move(); done {
		a.notice = verb + name + "." // what it changed may be out of sight
	}
	return nil
}

// ShowMeshes shows or hides every part that uses some meshes, as one edit.
type ShowMeshes struct {
	Meshes []int
	On     bool
}

func (c ShowMeshes) apply(a *App) error {
	return a.Do(InWorld(world.ShowParts(c)), InDocument(document.ShowMeshes(c)))
}

// MoveNode is a drag of the gizmo. On an attachment it is an edit, and any other node it poses by hand.
type MoveNode world.MoveNode

func (c MoveNode) apply(a *App) error {
	instance := a.World.Active()
	if instance == nil {
		return world.ErrNoModel
	}
	if moved, isAttachment := instance.MovedAttachment(world.MoveNode(c)); isAttachment {
		return InDocument(document.EditAttachment{Attachment: moved, Gesture: c.Gesture}).apply(a)
	}
	return a.World.Do(world.MoveNode(c))
}

// AddFlex gives some meshes springs, anchored where they seem to be fixed.
type AddFlex struct{ Meshes []int }

func (c AddFlex) apply(a *App) error {
	instance := a.World.Active()
	if instance == nil {
		return world.ErrNoModel
	}
	return InDocument(document.AddFlex{Meshes: c.Meshes, Anchor: instance.GuessAnchor(c.Meshes, a.World.Up)}).apply(a)
}

// PlaceAnchor moves an anchor to the surface under a point of the picture. An index past the last adds an anchor.
type PlaceAnchor struct {
	Flex    string
	Anchor  int
	X, Y    float32
	Gesture int // as for document.Edit
}

func (c PlaceAnchor) apply(a *App) error {
	if a.Active() == nil {
		return world.ErrNoModel
	}
	position, found := a.World.AnchorAt(c.X, c.Y)
	if !found {
		return nil
	}
	return InDocument(document.SetAnchor{Flex: c.Flex, Anchor: c.Anchor, Position: position, Gesture: c.Gesture}).apply(a)
}

// Relink loads the active model again, with images in the place of textures that could not be had.
type Relink struct {
	Images []string
	// Texture, if set, gets the image if there is only one. Otherwise each goes to the texture of its name, or to the only one.
	Texture string
}

func (c Relink) apply(a *App) error {
	if len(c.Images) == 0 {
		return errors.New("no image is named")
	}
	source, image := a.Active(), filepath.Base(c.Images[0])
	if source == nil {
		return fmt.Errorf("%s is an image; open a model first, and then drop it on a missing texture", image)
	}
	var missing []string
	for _, problem := range a.Problems() {
		if problem.Texture != "" && !slices.Contains(missing, problem.Texture) {
			missing = append(missing, problem.Texture)
		}
	}
	if len(missing) == 0 {
		return fmt.Errorf("%s is an image, and %s misses no texture", image, source.Model.Name)
	}
	links := c.match(missing)
	if len(links) == 0 {
		return fmt.Errorf("no missing texture is named like %s; drop it on the one that it is for, in the Problems panel", image)
	}
	edited, err := source.Document.Relink(source.Model, links)
	if err != nil || edited {
		return err
	}
	return Reload{}.apply(a)
}

func (c Relink) match(missing []string) map[string]string {
	if len(c.Images) == 1 && c.Texture != "" {
		return map[string]string{c.Texture: c.Images[0]}
	}
	if len(c.Images) == 1 && len(missing) == 1 {
		return map[string]string{missing[0]: c.Images[0]}
	}
	stem := func(name string) string {
		base := path.Base(strings.ReplaceAll(name, `\`, "/"))
		return strings.ToLower(strings.TrimSuffix(base, path.Ext(base)))
	}
	links := map[string]string{}
	for _, texture := range missing {
		if i := slices.IndexFunc(c.Images, func(image string) bool { return stem(image) == stem(texture) }); i >= 0 {
			links[texture] = c.Images[i]
		}
	}
	return links
}
