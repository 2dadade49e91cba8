package fbx

import (
	"bytes"
	"iter"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/text"
)

// An object is a record of the Objects section, joined to others by connections.
type object struct {
	record
	class   string // the record's name: Model, Geometry, Material...
	name    string
	subtype string // Mesh, LimbNode, Cluster...

	properties record
	template   map[string]values // the properties that it has unless it says otherwise

	sources, destinations []connection // both in the file's order
}

// A connection leads to another object. It joins a property of the destination, unless that is empty.
type connection struct {
	*object
	property string
}

// A graph holds a file's objects.
type graph struct {
	root    *object // the scene, which has no record
	objects []*object
	byID    map[int64]*object
	byName  map[string]*object // version 6 has no numbers
	// words holds one copy of each class, subtype and connected property, which repeat throughout a file.
	words map[string]string
}

func readGraph(c *container) *graph {
	g := &graph{root: &object{class: "Model"}, words: map[string]string{}}
	count := 0
	for range c.root.child("Objects").children() {
		count++
	}
	if !c.afford(record{}, count, 256) {
		return g
	}
	g.byID, g.byName = make(map[int64]*object, count), map[string]*object{}
	templates := readTemplates(c.root)
	objects := make([]object, 0, count)
	g.objects = make([]*object, 0, count)
	for r := range c.root.child("Objects").children() {
		objects = append(objects, object{record: r, class: g.word(r.name())})
		o := &objects[len(objects)-1]
		o.template = templates[o.class]
		g.add(o)
	}
	g.byID[0], g.byName["Model::Scene"] = g.root, g.root
	for r := range c.root.child("Connections").children() {
		g.connect(r.values())
	}
	return g
}

func (g *graph) word(spelling []byte) string {
	word, known := g.words[string(spelling)]
	if !known {
		word = text.Name(spelling)
		g.words[string(spelling)] = word
	}
	return word
}

func (g *graph) add(o *object) {
	list := o.values()
	id := list.next()
	name := id
	if id.isNumber() {
		name = list.next()
	}
	if !o.isCurveData() {
		o.name = objectName(name.bytes())
		o.subtype = g.word(list.next().bytes())
		o.properties = propertiesOf(o.record)
	}
	if first := g.find(id); first != nil && len(id) > 0 {
		if o.class == "Model" || o.class == "Geometry" {
			o.container.warn(duplicateID, o, "the %s %q has the id of the one at %s, so no connection can mean it, and it is left out", o.class, o.name, first.place())
		}
		return
	}
	if id.isNumber() {
		g.byID[id.integer()] = o
	} else {
		g.byName[string(id.bytes())] = o
	}
	g.objects = append(g.objects, o)
}

// isCurveData reports whether the object is one of the nameless ones that make up most of an animated file.
func (o *object) isCurveData() bool {
	return o.class == "AnimationCurve" || o.class == "AnimationCurveNode"
}

// objectName takes the class off a name. It comes after it in a binary file, and before it in text.
func objectName(full []byte) string {
	if name, _, found := bytes.Cut(full, []byte("\x00\x01")); found {
		return text.Name(name)
	}
	if _, name, found := bytes.Cut(full, []byte("::")); found {
		return text.Name(name)
	}
	return text.Name(full)
}

func (g *graph) find(id value) *object {
	if id.isNumber() {
		return g.byID[id.integer()]
	}
	if string(id.bytes()) == "Scene\x00\x01Model" {
		return g.root
	}
	return g.byName[string(id.bytes())]
}

func (g *graph) connect(list values) {
	kind := string(list.next().bytes())
	if kind != "OO" && kind != "OP" {
		return
	}
	source := g.find(list.next())
	destination := g.find(list.next())
	if source == nil || destination == nil || source == g.root {
		return
	}
	property := g.word(list.next().bytes())
	if destination.sources == nil {
		destination.sources = make([]connection, 0, 3) // as many as a curve node has
	}
	destination.sources = append(destination.sources, connection{source, property})
	if source.class != "AnimationCurve" && destination.class != "AnimationLayer" { // nothing walks up from those
		source.destinations = append(source.destinations, connection{destination, property})
	}
}

// sourcesOf yields the objects of a class that are connected to the object as a whole.
func (o *object) sourcesOf(class string) iter.Seq[*object] {
	return func(yield func(*object) bool) {
		if o.exists() && !o.container.afford(o.record, len(o.sources), 1) {
			return
		}
		for _, source := range o.sources {
			if source.class == class && source.property == "" && !yield(source.object) {
				return
			}
		}
	}
}

func propertiesOf(r record) record {
	for child := range r.children() {
		if child.is("Properties70") || child.is("Properties60") {
			return child
		}
	}
	return record{}
}

// splitProperty passes over the type, the label and the flags that stand between a property's name and its values.
func splitProperty(r record) (name []byte, list values) {
	list = r.values()
	name = list.next().bytes()
	list.next()
	list.next()
	if r.is("P") { // version 6 has no label
		list.next()
	}
	return name, list
}

func readTemplates(root record) map[string]map[string]values {
	templates := map[string]map[string]values{}
	for definition := range root.child("Definitions").children() {
		template := map[string]values{}
		for r := range propertiesOf(definition.child("PropertyTemplate")).children() {
			name, list := splitProperty(r)
			template[string(name)] = list
		}
		templates[definition.first().text()] = template
	}
	return templates
}

// ownProperty ignores letter case, in which 3ds Max's versions differ.
func (o *object) ownProperty(name string) (list values, found bool) {
	if o.properties.exists() && !o.container.afford(o.record, (o.properties.end-o.properties.start)/256, 1) {
		return nil, false
	}
	for r := range o.properties.children() {
		if own := r.first().bytes(); len(own) == len(name) && strings.EqualFold(string(own), name) {
			_, list = splitProperty(r)
			return list, true
		}
	}
	return nil, false
}

func (o *object) property(name string) values {
	if list, found := o.ownProperty(name); found {
		return list
	}
	return o.template[name]
}

func (o *object) has(name string) bool {
	_, found := o.ownProperty(name)
	return found
}

func (o *object) float(name string, absent float64) float64 {
	list := o.property(name)
	if v := list.next(); v.isNumber() {
		return v.float()
	}
	return absent
}

func (o *object) integer(name string, absent int64) int64 {
	list := o.property(name)
	if v := list.next(); v.isNumber() {
		return v.integer()
	}
	return absent
}

func (o *object) text(name string) string {
	list := o.property(name)
	return list.next().text()
}

func (o *object) vector(name string, absent mgl64.Vec3) mgl64.Vec3 {
	list := o.property(name)
	for i := range absent {
		if v := list.next(); v.isNumber() {
			absent[i] = v.float()
		}
	}
	return absent
}
