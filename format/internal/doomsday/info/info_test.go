package info

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"plinth/anim/script"
	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
)

func read(source string) (*Document, *reading.Report, error) {
	files := fstest.MapFS{"a": {Data: []byte(source)}, "sub/b": {Data: []byte("\nx = included")}, "sub/ring": {Data: []byte("@include <../a>")}}
	report := &reading.Report{}
	document := NewDocument(report)
	return document, report, document.Read(vfs.NewStore(limit.Default()).Embedded(files, "a"))
}

func dump(record *script.Record) string {
	var members []string
	for name, member := range record.All() {
		if inner, isRecord := member.Value.(*script.Record); isRecord {
			members = append(members, name+"{"+dump(inner)+"}")
		} else {
			members = append(members, name+"="+script.AsText(member.Value))
		}
	}
	return strings.Join(members, " ")
}

func TestSyntaxAndEvaluation(t *testing.T) {
	for source, want := range map[string]string{
		"a: text # } \"kept\"  \nb:\nc = rig|run; d = -1.5 # gone":                               `a=text # } "kept" b= c=rig|run d=-1.5`,
		"a = \"x\\n\"\n \"''y''\"":                                                               `a=x\n"y"`,
		`a <1, "b c"> e <>`:                                                                      "a=[ 1, b c ] e=[  ]",
		"a $= [1,\n 2][1] * 3; b $: a + 1\nc <$\"b\", b> d = $\"b\"":                             "a=6 b=7 c=[ 7, b ] d=b",
		"g { x = 2  y $= Number(self.x) + 1 }":                                                   "g{x=2 y=3}",
		"kind n k v ( x = 1 ) group { y = 2 }":                                                   "n{k=v x=1} y=2",
		`a.b = 1 kind "a.c" { d = 2 }`:                                                           "a{b=1 c{d=2}}",
		"k n { a = 1 b = 1 } k n { b = 2 } N = 3":                                                "n{a=1 b=2} N=3",
		"k a condition False {} k b { condition: 1 < 2\n} k c condition oops {}":                 "b{}",
		"k a { x = 1 s { y = 1 z = 1 } __p__ = 1 } k b inherits A { s { z = 2 } }":               "a{x=1 s{y=1 z=1} __p__=1} b{x=1 s{y=1 z=2}}",
		"g { k a { x = 1 } k b inherits a {} k c { inherits = a } }":                             "g{a{x=1} b{x=1} c{}}",
		"k a { x = 1 } k b { x = 2 y = 2 } group { inherits = b group { inherits = a k c {} } }": "a{x=1} b{x=2 y=2} c{x=1 y=2}",
		"namespace n { k a { x = 1 } k b inherits a {} }":                                        "n{a{x=1} b{x=1}}",
		"g { script { self.x = '}' # }\n y = 1 } }":                                              "g{x=}} y=1",
		"script at 1 {a}script at 2 {b}":                                                         "__script00__{__source__=a at=1} __script01__{__source__=b at=2}",
		"script { oops() } a = 1":                                                                "a=1",
		"#> one\ntwo <# a = 1":                                                                   "a=1",
		"@include <sub/b> y = 1":                                                                 "x=included y=1",
	} {
		if document, _, err := read(source); err != nil || dump(document.Root) != want {
			t.Errorf("%s\n got %s, %v\nwant %s", source, dump(document.Root), err, want)
		}
	}
}

func TestValuesKeepTheirPlaces(t *testing.T) {
	const source = "k a { x = \"one\" }\nk b inherits a {\n y <1, 2>\n z:  far  \n}\n@include <sub/b>"
	document, _, err := read(source)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"b.x": `1 "one"`, "b.y": "3 y <1, 2>", "b.z": "4 far"} {
		place := document.Root.Member(name).Place
		if got := fmt.Sprintf("%d %s", place.Line, source[place.Start:place.End]); got != want {
			t.Errorf("%s is at %s, want %s", name, got, want)
		}
	}
	if got := Where(document.Root.Member("x").Place); got != "sub/b: line 2" {
		t.Errorf("the included key is at %s", got)
	}
}

func TestProblemsNameTheirLine(t *testing.T) {
	bomb := "k a0 { x = 1 }"
	for i := range 40 {
		bomb += fmt.Sprintf(" k a%d { k l inherits a%d {} k r inherits a%[2]d {} }", i+1, i)
	}
	for source, want := range map[string]string{
		"a = 1\nk n {\n b = 2":     `a: line 2: the block that begins here has no closing '}'`,
		"\na = \"x\";":             `a: line 2: a ";" may follow a word`,
		"a <1, 2,>":                `line 1: expected an item of the list, found ">"`,
		"a <1 2>":                  `expected "," or ">", found "2"`,
		"a = \"x\nb = 1":           "line 1: a string has no closing quote",
		"// note\na = 1":           `line 1: "//" does not begin a comment`,
		"g {\nprob 1\nloop = 1 }":  `the block "prob" on line 2 (or does that line lack its "="?)`,
		"a = 1\n}":                 `line 2: expected a key or a block, found "}"`,
		"\nk b inherits later {}":  `line 2: there is no block "later"`,
		"script { x = 1":           "has no closing",
		"@include <gone>":          `line 1: the included file "gone"`,
		"@include <sub/ring>":      "a includes itself",
		strings.Repeat("a {", 300): "limit of 256 deep",
		bomb:                       "limit of 250000",
	} {
		if _, _, err := read(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", source, err, want)
		}
	}
	_, report, _ := read("#> x <#\nscript {\n\noops }")
	if got := fmt.Sprint(report.Diagnostics[0].Where, ", ", report.Diagnostics[1].Where); got != "a: line 1, a: line 4" {
		t.Errorf("the warnings are at %s", got)
	}
}
