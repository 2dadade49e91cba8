package gltf

import (
	"bytes"
	"encoding/json"
	"slices"

	"plinth/scene"
)

// extrasOf returns extras without their white space. It leaves out what is empty, or not strictly JSON.
func extrasOf(source json.RawMessage) scene.Extras {
	var compact bytes.Buffer
	if source == nil || json.Compact(&compact, source) != nil || compact.String() == "{}" || compact.String() == "null" {
		return ""
	}
	return scene.Extras(compact.String())
}

func (r *reader) metadata() scene.Metadata {
	made := scene.Metadata{Copyright: r.Asset.Copyright, Extras: extrasOf(r.Extras), AssetExtras: extrasOf(r.Asset.Extras)}
	if index := r.sceneIndex(); uint(index) < uint(len(r.Scenes)) {
		made.SceneExtras = extrasOf(r.Scenes[index].Extras)
	}
	return made
}

// leaveUnread notes, once, something that an export will lack.
func (r *reader) leaveUnread(what string) {
	const most = 20
	if len(r.model.Unread) < most && !slices.Contains(r.model.Unread, what) {
		r.model.Unread = append(r.model.Unread, what)
	}
}

// listUnread adds what the file as a whole has beyond the model.
func (r *reader) listUnread() {
	for _, name := range r.ignoredExtensions() {
		r.leaveUnread(name)
	}
	if len(r.Scenes) > 1 {
		r.leaveUnread("its other scenes")
	}
	if slices.ContainsFunc(r.Skins, func(s skinJSON) bool { return extrasOf(s.Extras) != "" }) {
		r.leaveUnread("the extras of skins")
	}
	if slices.ContainsFunc(r.Textures, func(t textureJSON) bool { return extrasOf(t.Extras) != "" }) ||
		slices.ContainsFunc(r.Images, func(i imageJSON) bool { return extrasOf(i.Extras) != "" }) {
		r.leaveUnread("the extras of textures")
	}
}

// targetNamesKey is where, by custom, a mesh's extras name its morph targets.
const targetNamesKey = "targetNames"

// withMember sets one member of extras, or with nil removes it. Extras that are no object give way to a member.
func withMember(extras scene.Extras, key string, value json.RawMessage) scene.Extras {
	members := map[string]json.RawMessage{}
	_ = json.Unmarshal([]byte(extras), &members) // which leaves it empty for anything but an object
	if value == nil && members[key] == nil {
		return extras
	}
	members[key] = value
	if value == nil {
		delete(members, key)
	}
	joined, _ := json.Marshal(members) // the values are valid JSON
	return extrasOf(joined)
}
