package quake

import (
	"fmt"
	"path"
	"slices"

	"plinth/format/internal/reading"
	"plinth/format/internal/shaderscript"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

const (
	weaponTag, barrelTag = "tag_weapon", "tag_barrel"
	// ownWeapon lies beside a player. Without it, the player holds the weapon that the game starts with.
	ownWeapon, firstWeapon = "weapon.md3", "models/weapons2/machinegun/machinegun.md3"
)

var badDetail = reading.Warning("detail-level", "Export it with the same frames as the full model.")

func readMD3File(job *reading.Job, file vfs.Path) (*md3, error) {
	job = job.For(file)
	data, err := job.Read()
	if err != nil {
		return nil, err
	}
	return parseMD3(job, data)
}

// coarserFile returns NAME_1.md3 for level 1, and so on.
func coarserFile(file vfs.Path, level int) (vfs.Path, bool) {
	return file.Dir().Find(fmt.Sprintf("%s_%d%s", file.Stem(), level, path.Ext(file.Base())))
}

// addDetailLevels adds the surfaces of the coarser files on the part's own node, so that its frames move them. Where a
// file is absent, the finer one shows.
func (m *md3) addDetailLevels(model *scene.Model, animated bool) {
	finer := &scene.DetailRange{Max: scene.MaxDetail}
	own := m.meshes
	for level := 1; level <= scene.MaxDetail; level++ {
		file, found := coarserFile(m.job.File, level)
		if !found {
			continue
		}
		coarser, err := readMD3File(m.job, file)
		if err != nil {
			m.job.Add(badDetail, file.String(), "the level of detail is left out: %v", err)
			continue
		}
		if animated && len(coarser.frames) < len(m.frames) {
			m.job.Add(badDetail, file.String(), "it has %d frames, and %s has %d; the rest show its first, as in the game", len(coarser.frames), m.job.File.Base(), len(m.frames))
		}
		for _, mesh := range own {
			model.Meshes[mesh].Detail = finer
		}
		own = nil
		finer.Min = scene.MaxDetail - level + 1
		finer = &scene.DetailRange{Max: scene.MaxDetail - level}
		for i, surface := range coarser.surfaces {
			surface.Detail = finer
			if !animated || len(surface.Targets) == 1 {
				surface.Targets = nil
			}
			m.meshes = append(m.meshes, len(model.Meshes))
			m.shaders = append(m.shaders, coarser.shaders[i])
			model.Parts = append(model.Parts, scene.Part{Mesh: len(model.Meshes), Node: m.node, Skin: scene.None})
			model.Meshes = append(model.Meshes, surface)
		}
	}
}

// addHeld adds another file at one of the part's tags, in its first frame. It returns nil if that cannot be read.
func (m *md3) addHeld(model *scene.Model, file vfs.Path, tag string) *md3 {
	held, err := readMD3File(m.job, file)
	if err != nil {
		m.job.Add(badAttachment, file.String(), "what belongs at %s is left out: %v", tag, err)
		return nil
	}
	for i := range held.surfaces {
		held.surfaces[i].Name = file.Stem() + " " + held.surfaces[i].Name // its own is often just "Cube"
		held.surfaces[i].Targets = nil
	}
	held.held = true
	held.addTo(model, m.tagNode(tag))
	return held
}

// addBarrel adds the part of a weapon that spins, which the game keeps in a file of its own.
func (m *md3) addBarrel(model *scene.Model) (added []*md3) {
	if m.tagNode(barrelTag) == scene.None || m.job.Engine {
		return nil
	}
	file, found := m.job.File.Dir().Find(m.job.File.Stem() + "_barrel.md3")
	if !found {
		return nil
	}
	if barrel := m.addHeld(model, file, barrelTag); barrel != nil {
		added = append(added, barrel)
	}
	return added
}

// addWeapon gives a torso a weapon that is hidden until asked for.
func (m *md3) addWeapon(model *scene.Model, library *shaderscript.Library) []*md3 {
	file, found := m.job.File.Dir().Find(ownWeapon)
	if !found {
		file, found = library.Find(firstWeapon)
	}
	if !found || m.tagNode(weaponTag) == scene.None {
		return nil
	}
	firstPart := len(model.Parts)
	weapon := m.addHeld(model, file, weaponTag)
	if weapon == nil {
		return nil
	}
	added := slices.Insert(weapon.addBarrel(model), 0, weapon)
	for i := firstPart; i < len(model.Parts); i++ {
		model.Parts[i].Optional = true
	}
	return added
}
