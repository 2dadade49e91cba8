package main

import (
	"bytes"
	"image"
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)]*)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns those of a page's headings, as GitHub spells them.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

// checkLinks follows every link from the README on, and returns the files that it comes to.
func checkLinks(t *testing.T, root fs.FS) []string {
	t.Helper()
	reached := []string{"README.md"}
	for i := 0; i < len(reached); i++ {
		from := reached[i]
		if path.Ext(from) != ".md" {
			continue
		}
		page, err := fs.ReadFile(root, from)
		if err != nil {
			t.Fatal(err)
		}
		prose := codeSpan.ReplaceAll(codeBlock.ReplaceAll(page, nil), nil)
		for _, link := range linkTarget.FindAllStringSubmatch(string(prose), -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link[1], "#")
			to := from
			if file != "" {
				to = path.Join(path.Dir(from), file)
			}
			target, err := fs.ReadFile(root, to)
			switch {
			case err != nil:
				t.Errorf("%s links to %s: %v", from, link[1], err)
			case anchor != "" && !slices.Contains(anchors(string(target)), anchor):
				t.Errorf("%s links to %s, which has no such heading", from, link[1])
			case !slices.Contains(reached, to):
				reached = append(reached, to)
			}
		}
	}
	return reached
}

func TestEveryLinkLeadsSomewhereAndEveryPageIsReached(t *testing.T) {
	root := os.DirFS(".")
	reached := checkLinks(t, root)
	err := fs.WalkDir(root, "docs", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !slices.Contains(reached, name) {
			t.Errorf("no page links to %s", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestThePagesThatTheCodeNamesExist(t *testing.T) {
	for source, text := range sources(t, ".go") {
		for _, name := range regexp.MustCompile(`\bdocs/[\w/-]+\.md`).FindAllString(text, -1) {
			if _, err := os.Stat(name); err != nil {
				t.Errorf("%s: %v", source, err)
			}
		}
	}
}

// Every package ships them, and every remake of them stays in the repository's history.
func TestThePicturesAreWholeAndSmall(t *testing.T) {
	const mostBytes = 4 << 20
	entries, err := os.ReadDir("docs/pictures")
	if err != nil {
		t.Fatal(err)
	}
	total := 0
	for _, entry := range entries {
		content, err := os.ReadFile("docs/pictures/" + entry.Name())
		if err == nil {
			_, _, err = image.Decode(bytes.NewReader(content))
		}
		if err != nil {
			t.Errorf("%s: %v", entry.Name(), err)
		}
		total += len(content)
	}
	if total > mostBytes {
		t.Errorf("the pictures take %d bytes, and may take %d", total, mostBytes)
	}
}
