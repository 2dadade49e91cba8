package cli

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"plinth/assets"
)

const manualEnd = `.SH EXIT STATUS
0 on success, 1 when a file or the work fails, and 2 on wrong usage.
.SH FILES
.TP
.I $XDG_CONFIG_HOME/plinth/settings.json
The window's place, layout and preferences, and the recent files.
.SH SEE ALSO
F1 in the window lists its keys and commands.
The full manual is installed in
.IR share/doc/plinth .
`

// manualPage writes plinth(1) from the commands' own help.
func manualPage(root *cobra.Command) []byte {
	var page bytes.Buffer
	fmt.Fprintf(&page, ".TH PLINTH 1 \"\" \"Plinth %s\" \"User Commands\"\n.nh\n.ad l\n", strings.TrimSpace(assets.Version))
	fmt.Fprintf(&page, ".SH NAME\nplinth \\- %s\n", roff(strings.ToLower(root.Short)))
	fmt.Fprintf(&page, ".SH SYNOPSIS\n%s\n.br\nplinth COMMAND [ARGUMENT...]\n.SH DESCRIPTION\n%s\n.SH COMMANDS\n", roff(root.Use), roff(root.Long))
	for _, command := range root.Commands() {
		if !command.IsAvailableCommand() {
			continue
		}
		fmt.Fprintf(&page, ".SS plinth %s\n%s.\n", roff(command.Use), roff(command.Short))
		if command.Long != "" {
			fmt.Fprintf(&page, ".PP\n%s\n", roff(command.Long))
		}
		describeFlags(&page, command.NonInheritedFlags())
		if command.Example != "" {
			fmt.Fprintf(&page, ".PP\n.EX\n%s\n.EE\n", roff(command.Example))
		}
	}
	page.WriteString(".SH OPTIONS\nThese stand before or after the file, and mean the same for every command.\n")
	root.InitDefaultHelpFlag()
	root.InitDefaultVersionFlag()
	describeFlags(&page, root.Flags())
	page.WriteString(manualEnd)
	return page.Bytes()
}

func describeFlags(page *bytes.Buffer, set *pflag.FlagSet) {
	set.VisitAll(func(flag *pflag.Flag) {
		placeholder, usage := pflag.UnquoteUsage(flag)
		name := "--" + flag.Name
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		fmt.Fprintf(page, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(name), roff(placeholder), roff(usage))
	})
}

// roff keeps a text from being read as requests or escapes.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n", "\n\\&").Replace(strings.TrimSpace(text))
}
