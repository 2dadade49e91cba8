package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"plinth/ui/internal/world"
)

// offerChoices lets shells complete the flags that take one of some words.
func offerChoices(root *cobra.Command) {
	for flag, choices := range map[string]string{
		"view": names(world.Viewpoints) + ", first-person", "up": names(world.Axes), "shading": names(world.Shadings),
		"show": names(world.Overlays), "lights": names(world.Lightings), "root-motion": names(world.RootMotions),
		"compare": compareChoices(), "background": "transparent, environment", "quality": names(world.Qualities), "tone-map": names(world.ToneMaps),
		"retarget": names(retargeters),
	} {
		// This fails only for a flag that does not exist.
		_ = root.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) (offered []string, _ cobra.ShellCompDirective) {
			earlier := typed[:strings.LastIndexByte(typed, ',')+1] // of a list
			for choice := range strings.SplitSeq(choices, ", ") {
				if strings.HasPrefix(earlier+choice, typed) {
					offered = append(offered, earlier+choice)
				}
			}
			return offered, cobra.ShellCompDirectiveNoFileComp
		})
	}
	// Without this, a shell would offer only commands for the first word, and no files.
	root.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
}
