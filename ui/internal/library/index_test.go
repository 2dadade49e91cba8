package library

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"plinth/format"
)

func collection(t *testing.T) *Index {
	files := fstest.MapFS{
		"demo/monsters/pinky.pack/Info.dei": {Data: []byte("title: Pink Demon\nasset model.thing.sergeant { path = \"a.obj\" }")},
	}
	for _, name := range []string{
		"animals/Fox/glTF/Fox.obj", "animals/Owl/owl.obj", "animals/Cat/cat.obj", "animals/Cafe\u0301/dog.obj",
		"props/a.obj", "props/b.obj", "props/c.obj", "props/d.obj", "top.obj",
	} {
		files["demo/"+name] = &fstest.MapFile{}
	}
	catalog, err := format.OpenFS(t.Context(), files, "demo", format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return NewIndex([]*Entry{{Catalog: catalog}})
}

func namesOf(items []*Item) string {
	var names []string
	for _, item := range items {
		names = append(names, item.Name)
	}
	return strings.Join(names, " ")
}

func TestSearchCoversFileNamesIDsAndTitles(t *testing.T) {
	index := collection(t)
	for search, want := range map[string]string{
		"FOX": "Fox.obj", "thing.serg": "sergeant", "pink demon": "sergeant", "pinky.pack": "sergeant",
		"owl animals": "owl.obj", "caf\u00e9": "dog.obj", "owl props": "",
	} {
		if got := namesOf(index.Search(ParseQuery(search))); got != want {
			t.Errorf("%q finds %q, want %q", search, got, want)
		}
	}
}

func TestSmallFoldersAreListedUnderTheirParent(t *testing.T) {
	index := collection(t)
	for by, want := range map[Grouping]string{
		ByFolder:  "[Demo: sergeant top.obj][Demo/animals: dog.obj cat.obj Fox.obj owl.obj][Demo/props: a.obj b.obj c.obj d.obj]",
		ByPackage: "[Pink Demon: sergeant][In no package: dog.obj cat.obj Fox.obj owl.obj a.obj b.obj c.obj d.obj top.obj]",
	} {
		var got strings.Builder
		for _, group := range GroupItems(index.Items, by) {
			fmt.Fprintf(&got, "[%s: %s]", group.Heading, namesOf(group.Items))
		}
		if got.String() != want {
			t.Errorf("got  %s\nwant %s", &got, want)
		}
	}
}
