package pack

import (
	"maps"
	"slices"
	"strings"

	"plinth/anim/script"
	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
)

var (
	unknownKey = reading.Warning("key-unknown", "Correct or remove it. Names are case-sensitive.")
	ownKey     = reading.Warning("engine-key", "Do without it if the game is to look like the preview.")
)

// A schema says what one kind of block may hold.
type schema struct {
	keys string
	// ours lists the keys, names and kinds that are Plinth's additions.
	ours  string
	named map[string]*schema // blocks, by their name
	kinds map[string]*schema // blocks, by their type
	other *schema            // any other block
}

func assetSchema() *schema {
	timeline := &schema{kinds: map[string]*schema{"script": {keys: "at"}}}
	inline := map[string]*schema{"timeline": timeline}
	sequence := &schema{keys: "prob priority looping alwaysTrigger mustFinish node duration timeline", ours: "blend speed minSpeed velocity phase additive", named: inline}
	state := &schema{ours: "next timeline final interruptedBy endedBy damping key button", named: inline, kinds: map[string]*schema{"sequence": sequence}}
	mesh := &schema{keys: strings.Join(mapKeys, " "), ours: strings.Join(surfaceKeys, " ")}
	variable := &schema{keys: "value wrap", named: map[string]*schema{"wrap": {keys: "x y z w"}}}
	pass := &schema{keys: "meshes enabled material shader blendFunc blendOp depthFunc depthWrite", kinds: map[string]*schema{"variable": variable}}
	return &schema{
		keys: "path front up mirror offset autoscale opacityFromWeapon fullbrightFromWeapon fov notifiedStates", ours: "hidden animations attach relink retarget",
		kinds: map[string]*schema{"attach": {keys: "path node offset turn scale"}, info.RetargetKind: {keys: "bones"}},
		named: map[string]*schema{
			"alignment": {keys: "yaw pitch"},
			"material":  {kinds: map[string]*schema{"variant": {other: mesh}}, other: mesh},
			"render":    {keys: "shader material", kinds: map[string]*schema{"variable": variable, "pass": pass}},
			"animation": {
				ours: "movement", named: map[string]*schema{"movement": state},
				kinds: map[string]*schema{"state": state, "timeline": timeline, "variable": {keys: "node axis angle speed"}},
			},
			scenariosBlock: {kinds: map[string]*schema{"scenario": {keys: "seed until inputs"}}},
			"deform":       {kinds: map[string]*schema{"flex": {keys: "meshes flex strength sway start gravity wind anchor weights"}, "spline": {keys: "bones"}}},
		},
	}
}

func (s *schema) names() []string {
	return slices.Concat(strings.Fields(s.keys+" "+s.ours), slices.Sorted(maps.Keys(s.named)), slices.Sorted(maps.Keys(s.kinds)))
}

// A keyChecker walks one asset.
type keyChecker struct {
	report *reading.Report
	// forGame reports Plinth's additions too, each once.
	forGame  bool
	reported map[string]bool
	seen     map[*script.Record]bool // a script can tie records into a ring
}

// checkKeys reports what nothing reads.
func checkKeys(l *assetLoader) {
	c := keyChecker{report: l.job.Report, forGame: l.model.Game != nil, reported: map[string]bool{}, seen: map[*script.Record]bool{}}
	c.check(l.top.Record, assetSchema(), "an asset", 0)
	if !c.forGame {
		return
	}
	// A package may have keys of its own, so only a near miss counts.
	known := strings.Fields("title version license tags author contact notes requires recommends extras alias contains importPath defsPath")
	for name, member := range l.asset.Package.document.Root.All() {
		hint := reading.DidYouMean(name, known)
		if _, isBlock := member.Value.(*script.Record); hint != "" && !isBlock && member.Place.File != "" && !slices.Contains(known, name) {
			l.job.Add(unknownKey, info.Where(member.Place), "a package has no key %q%s", name, hint)
		}
	}
}

func (c *keyChecker) check(record *script.Record, s *schema, what string, depth int) {
	if c.seen[record] || depth > limit.Nesting {
		return
	}
	c.seen[record] = true
	for name, member := range record.All() {
		if inner, isBlock := member.Value.(*script.Record); isBlock {
			c.checkBlock(inner, name, record, s, what, depth)
		} else if member.Place.File == "" || strings.HasPrefix(name, "__") || c.addition(s, name, member.Place) { // a script made the first two
			continue
		} else if !slices.Contains(strings.Fields(s.keys), name) {
			c.report.Add(unknownKey, info.Where(member.Place), "%s has no key %q, so it does nothing%s", what, name, reading.DidYouMean(name, s.names()))
		}
	}
}

// addition reports whether a name is one of Plinth's own.
func (c *keyChecker) addition(s *schema, name string, place script.Place) bool {
	ours := slices.Contains(strings.Fields(s.ours), name)
	if ours && c.forGame && !c.reported[name] && place.File != "" {
		c.reported[name] = true
		c.report.Add(ownKey, info.Where(place), "%q is Plinth's own addition, which the game ignores here and wherever else the asset has it", name)
	}
	return ours
}

func (c *keyChecker) checkBlock(block *script.Record, name string, parent *script.Record, s *schema, what string, depth int) {
	kind := block.Kind
	if strings.EqualFold(kind, "variant") {
		kind = "variant"
	}
	switch {
	case s.kinds[kind] != nil:
		c.addition(s, kind, block.Place)
		c.check(block, s.kinds[kind], "a "+kind, depth+1)
	case s.named[name] != nil:
		c.addition(s, name, block.Place)
		c.check(block, s.named[name], "the block "+name, depth+1)
	case kind == "" && holdsBlocks(block), kind != "" && kind != "group" && kind == parent.Kind: // a level that a dot in a name has made
		c.check(block, s, what, depth+1)
	case s.other != nil && (kind == "group" || kind == "" || !holdsBlocks(block)):
		c.check(block, s.other, "a mesh's block", depth+1)
	case kind == "" || kind == "group":
		if place := firstPlace(block); place.File != "" {
			c.report.Add(unknownKey, info.Where(place), "%s has no block %q, so it does nothing%s", what, name, reading.DidYouMean(name, s.names()))
		}
	case !isAsset(block):
		c.report.Add(unknownKey, info.Where(block.Place), "%s has no blocks of the type %q, so it does nothing%s", what, kind, reading.DidYouMean(kind, s.names()))
	}
}

func holdsBlocks(record *script.Record) bool {
	for _, member := range record.All() {
		if _, isBlock := member.Value.(*script.Record); isBlock {
			return true
		}
	}
	return false
}

// firstPlace finds a line for a record that only a dotted key has made.
func firstPlace(record *script.Record) script.Place {
	for _, member := range record.All() {
		if record.Place.File == "" && member.Place.File != "" {
			return member.Place
		}
	}
	return record.Place
}
