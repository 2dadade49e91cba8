package panels

import (
	"fmt"

	"plinth/ui/internal/app"
	"plinth/ui/internal/library"
	"plinth/ui/internal/world"
)

// mostOfAKind keeps the palette short in a large collection. More words find the rest.
const mostOfAKind = 50

// findThings returns the states and the clips of the model on view, and the assets, that have every word.
func (p *commandPalette) findThings(search string) (found []action) {
	query := library.ParseQuery(search)
	counts := map[string]int{}
	add := func(kind, name, tip string, run func()) {
		counts[kind]++
		if counts[kind] <= mostOfAKind {
			found = append(found, action{name: name, keyName: kind, tip: tip, run: func() {
				run()
				p.browser.close()
			}})
		}
	}
	if in := p.instance; in != nil {
		for _, state := range in.Playback.Run.States() {
			if query.Matches("state " + state.Name) {
				add("State", state.Name, "", p.sendsWorld(world.Trigger{State: state.Name}))
			}
		}
		for i, label := range p.info.clipLabels {
			if query.Matches("clip " + in.Model.ClipName(i)) {
				add("Clip", label, "", p.sendsWorld(world.PlayClip{Clip: fmt.Sprint("@", i)}))
			}
		}
	}
	items := p.app.Library.Index().Search(query)
	for _, item := range items[:min(len(items), mostOfAKind)] {
		name := item.Name
		if item.Origin != "" {
			name += " (" + item.Origin + ")"
		}
		add("Asset", name, item.Path, p.sends(app.Show{Entry: item.Entry, Asset: item.Asset.ID}))
	}
	return found
}
