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

func (in *input) metadata() scene.Metadata {
	made := scene.Metadata{Copyright: in.Asset.Copyright, Extras: extrasOf(in.Extras), AssetExtras: extrasOf(in.Asset.Extras)}
	if index := in.sceneIndex(); uint(index) < uint(len(in.Scenes)) {
		made.SceneExtras = extrasOf(in.Scenes[index].Extras)
	}
	return made
}

// leaveUnread notes, once, something that an export will lack.
func (in *input) leaveUnread(what string) {
	const most = 20
	if len(in.unread) < most && !slices.Contains(in.unread, what) {
		in.unread = append(in.unread, what)
	}
}

// listUnread adds what the file as a whole has beyond the model.
func (in *input) listUnread() {
	for _, name := range in.ignoredExtensions() {
		in.leaveUnread(name)
	}
	if len(in.Scenes) > 1 {
		in.leaveUnread("its other scenes")
	}
	if slices.ContainsFunc(in.Skins, func(s skinJSON) bool { return extrasOf(s.Extras) != "" }) {
		in.leaveUnread("the extras of skins")
	}
	if slices.ContainsFunc(in.Textures, func(t textureJSON) bool { return extrasOf(t.Extras) != "" }) ||
		slices.ContainsFunc(in.Images, func(i imageJSON) bool { return extrasOf(i.Extras) != "" }) {
		in.leaveUnread("the extras of textures")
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
