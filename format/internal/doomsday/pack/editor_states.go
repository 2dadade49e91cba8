package pack

import (
	"fmt"
	"slices"

	"plinth/format/internal/doomsday/info"
	"plinth/scene"
)

// An item is a state or a sequence in its list.
type item struct {
	name   string
	serial scene.Serial
}

func stateItems(states []scene.State) (items []item) {
	for _, state := range states {
		items = append(items, item{state.Name, state.Serial})
	}
	return items
}

func sequenceItems(state scene.State) (items []item) {
	for _, sequence := range state.Sequences {
		items = append(items, item{sequence.Clip, sequence.Serial})
	}
	return items
}

func (e *Editor) stateNow(name string) scene.State {
	state, _ := find(e.now.States, func(s scene.State) bool { return s.Name == name })
	return state
}

func (e *Editor) writeStates(found, wanted []scene.State) {
	animation := e.asset.ID + ".animation"
	e.arrange(animation, stateItems(found), stateItems(wanted), func() []item { return stateItems(e.now.States) },
		func(i int) error { return e.document().Insert(animation, stateBlock(wanted[i])) })
	for _, state := range wanted {
		path := animation + "." + state.Name
		old, existed := find(found, func(s scene.State) bool { return s.Serial == state.Serial })
		if !existed {
			continue
		}
		e.arrange(path, sequenceItems(old), sequenceItems(state), func() []item { return sequenceItems(e.stateNow(state.Name)) },
			func(i int) error { return e.document().Insert(e.home(path), sequenceBlock(&state, state.Sequences[i])) })
		e.setKeys(path, func() []info.Key { return changed(stateKeys(state), stateKeys(e.stateNow(state.Name))) })
		e.setTimeline(path, e.stateNow(state.Name).Timeline, state.Timeline)
		for _, sequence := range state.Sequences {
			now := func() scene.Sequence {
				found, _ := find(e.stateNow(state.Name).Sequences, func(s scene.Sequence) bool { return s.Clip == sequence.Clip })
				return found
			}
			e.setKeys(path+"."+sequence.Clip, func() []info.Key { return changed(sequenceKeys(sequence), sequenceKeys(now())) })
			e.setTimeline(path+"."+sequence.Clip, now().Timeline, sequence.Timeline)
		}
	}
}

// arrange removes, renames, adds and moves the blocks in another, until their names are the wanted ones in their order.
func (e *Editor) arrange(path string, found, wanted []item, now func() []item, insert func(i int) error) {
	rename := func(old, name string) { e.do(e.document().Rename(e.home(path+"."+old), old, name)) }
	var renamed []item
	passing := func(it item) string { return fmt.Sprint("renamed-", it.serial) } // two may exchange their names
	for _, old := range found {
		switch it, kept := find(wanted, func(it item) bool { return it.serial == old.serial }); {
		case !kept:
			e.remove(path + "." + old.name)
		case it.name != old.name:
			e.do(e.document().DropOverrides(path + "." + old.name)) // they are written again with the keys
			rename(old.name, passing(it))
			renamed = append(renamed, it)
		}
	}
	for _, it := range renamed {
		rename(passing(it), it.name)
	}
	for i, it := range wanted {
		if !slices.ContainsFunc(found, func(old item) bool { return old.serial == it.serial }) {
			e.do(insert(i))
		}
	}
	for i, it := range wanted {
		if items := now(); i < len(items) && items[i].name != it.name {
			e.do(e.document().Swap(e.home(path+"."+items[i].name), e.home(path+"."+it.name)))
		}
	}
}

func (e *Editor) setTimeline(path string, now, wanted *scene.Timeline) {
	if now.Equal(wanted) {
		return
	}
	if now != nil && now.Name == "" || wanted == nil || wanted.Name == "" {
		e.remove(path + ".timeline")
	}
	switch {
	case wanted == nil && e.document().Root.Member(path+".timeline") != nil:
		e.do(e.document().Set(path, key("timeline", info.Word(""))))
	case wanted == nil:
	case wanted.Name != "":
		e.do(e.document().Set(path, key("timeline", info.Word(wanted.Name))))
	default:
		e.do(e.document().Insert(e.home(path), timelineBlock(wanted)))
	}
}
