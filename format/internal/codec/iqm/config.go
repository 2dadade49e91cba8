package iqm

import (
	"path"
	"regexp"
	"strings"

	"plinth/format/internal/reading"
	"plinth/format/internal/text"
)

const maxConfigBytes = 1 << 20

var (
	configWord = regexp.MustCompile(`"[^"]*"|[^\s"]+`)
	// imageCommands are such as <dds> before an image's name.
	imageCommands = regexp.MustCompile(`^(<[^>]*>)+`)
)

// A config is what the iqm.cfg of Red Eclipse and Sauerbraten says of one file. That is a script, of which only the plain
// lines are read.
type config struct {
	skins map[string]string // by mesh, or by "*" for all
	rate  float64           // of its clips, or 0
}

func readConfig(job *reading.Job) (c config) {
	file, found := job.File.Dir().Find("iqm.cfg")
	if !found || job.Engine {
		return c
	}
	data, err := file.Head(maxConfigBytes)
	if err != nil {
		job.Add(badSkin, file.String(), "it is left out: %v", err)
	}
	isOwn := func(name string) bool { return strings.EqualFold(path.Clean(name), job.File.Base()) }
	c.skins = map[string]string{}
	loaded := false
	for line := range strings.Lines(string(text.Decode(data))) {
		line, _, _ = strings.Cut(line, "//")
		words := configWord.FindAllString(line, 4)
		for i := range words {
			words[i] = strings.Trim(words[i], `"`)
		}
		switch {
		case len(words) >= 2 && words[0] == "iqmload":
			loaded = isOwn(words[1])
		case len(words) >= 3 && words[0] == "iqmskin" && loaded:
			if words[1] == "*" {
				clear(c.skins)
			}
			c.skins[words[1]] = imageCommands.ReplaceAllString(words[2], "")
		case len(words) == 4 && words[0] == "iqmanim" && isOwn(words[2]) && c.rate == 0:
			if rate, ok := text.Number([]byte(words[3])); ok && isRate(rate) {
				c.rate = rate
			}
		}
	}
	return c
}
