package cli

import (
	"cmp"
	"os"
	"strings"

	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

// company holds the flags that put further models in the view.
type company struct {
	with    []string
	compare *world.CompareMode
	heat    bool
}

const heatChoice = "heat"

func compareChoices() string { return names(world.CompareModes) + ", " + heatChoice }

func (c *company) register(add func(name, placeholder, usage string, parse func(string) error)) {
	add("with", "FILE[#ASSET]", "one more model in the view, to the right of the last; repeatable", func(text string) error {
		c.with = append(c.with, text)
		return unless(text != "" && text != "#", "it must name a file")
	})
	add("compare", "MODE", "compare the model with the one of --with: "+compareChoices(), func(text string) error {
		mode, err := choose(text, world.CompareModes)
		c.compare, c.heat = &mode, strings.EqualFold(text, heatChoice)
		return unless(err == nil || c.heat, "it must be one of "+compareChoices())
	})
}

func (c *company) check() error {
	if c.compare != nil && len(c.with) != 1 {
		return usagef("--compare needs one --with, which names the later version")
	}
	return nil
}

// open returns the command that opens the first model, with the others beside it, and then applies the last commands.
func (c *company) open(first app.Open, last []world.Command) app.Command {
	if len(c.with) == 0 {
		first.Then = append(first.Then, last...)
		return first
	}
	firstPath := ""
	if len(first.Paths) > 0 {
		firstPath = first.Paths[0]
	}
	several := app.OpenSeveral{First: first, Then: []world.Command{world.StartTogether{Commands: first.Then}}}
	several.First.Then = nil
	for _, text := range c.with {
		several.With = append(several.With, parseModelRef(text, firstPath))
	}
	if c.compare != nil {
		several.Then = append(several.Then, world.Compare{}, world.SetComparison{Mode: *c.compare, Wipe: 0.5, Heat: c.heat})
		for _, command := range first.Then {
			if _, placesCamera := command.(world.LookAt); placesCamera { // comparing has framed the two anew
				several.Then = append(several.Then, command)
			}
		}
	}
	several.Then = append(several.Then, last...)
	return several
}

// parseModelRef reads FILE#ASSET. Both may have a # of their own, so the file is the longest that exists. With no file
// before the #, it is the other one.
func parseModelRef(text, otherFile string) app.ModelRef {
	for end := len(text); end > 0; end = strings.LastIndexByte(text[:end], '#') {
		if _, err := os.Stat(text[:end]); err == nil {
			return app.ModelRef{Path: text[:end], Asset: strings.TrimPrefix(text[end:], "#")}
		}
	}
	path, asset, _ := strings.Cut(text, "#")
	return app.ModelRef{Path: cmp.Or(path, otherFile), Asset: asset}
}
