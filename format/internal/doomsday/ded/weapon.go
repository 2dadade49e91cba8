package ded

import (
	"cmp"
	"slices"
	"strings"

	"plinth/scene"
)

// weaponEntries finds where the game sends the weapon that has some states. Only Doom's definitions list that, so it is
// worked out from the states that show the weapon's sprite: three by their actions, and the attack as the first chain
// that nothing leads into and that ends in the ready state.
func (d *Definitions) weaponEntries(names []string) (entries []scene.Entry) {
	sprites := map[string]bool{}
	for _, name := range names {
		if state := d.states[strings.ToUpper(name)]; state != nil {
			sprites[state["sprite"]] = true
		}
	}
	var own []block
	ledTo := map[string]bool{}
	for _, id := range d.order {
		state := d.states[id]
		ledTo[strings.ToUpper(state["next state"])] = true
		if sprites[state["sprite"]] {
			own = append(own, state)
		}
	}
	first := func(wanted func(block) bool) string {
		if i := slices.IndexFunc(own, wanted); i >= 0 {
			return own[i]["id"]
		}
		return ""
	}
	acts := func(action string) func(block) bool {
		return func(state block) bool { return strings.EqualFold(state["action"], action) }
	}
	ready := first(acts("A_WeaponReady"))
	if ready == "" {
		return nil
	}
	raise, lower := first(acts("A_Raise")), first(acts("A_Lower"))
	isAttack := func(state block) bool { return !ledTo[strings.ToUpper(state["id"])] && d.leadsTo(state, ready) }
	anyAttack := first(isAttack)
	// The games list an attack after the raising. A chain before that may only lead into the ready state.
	own = own[max(0, slices.IndexFunc(own, acts("A_Raise"))):]
	fire := cmp.Or(first(isAttack), anyAttack)
	all := []scene.Entry{
		{Purpose: "Ready", State: ready}, {Purpose: "Raise", State: raise},
		{Purpose: "Fire", State: fire}, {Purpose: "Lower", State: lower},
	}
	return slices.DeleteFunc(all, func(entry scene.Entry) bool { return entry.State == "" })
}

func (d *Definitions) leadsTo(state block, id string) bool {
	const longestChain = 100
	for range longestChain {
		next := state["next state"]
		if strings.EqualFold(next, id) {
			return true
		}
		state = d.states[strings.ToUpper(next)]
	}
	return false
}
