package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/cobra"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/diff"
)

// A changeList is what diff --json prints. Its keys are a promise to other programs.
type changeList struct {
	Changes []change `json:"changes"`
}

type change struct {
	Kind   diff.Kind   `json:"kind"`
	Name   string      `json:"name"`
	Change diff.Status `json:"change"`
	Detail string      `json:"detail"`
	// Asset is set where several are compared.
	Asset string `json:"asset,omitempty"`
}

func (p *program) diffCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "diff A B",
		Short: "List what has changed between two versions of a model",
		Long: "Lists the meshes, materials, textures, bones, clips and states that were added, removed or changed from A to B.\n" +
			"FILE#ASSET names one asset. Two collections are compared asset by asset. The exit code is 1 if anything has changed.",
		Example: "  plinth diff old/knight.glb knight.glb",
		Args: func(_ *cobra.Command, arguments []string) error {
			return unless(len(arguments) == 2 && !slices.Contains(arguments, ""), "diff takes two files or folders")
		},
		RunE: work(func(ctx context.Context, arguments []string) error {
			list, err := p.diff(ctx, arguments[0], arguments[1])
			switch {
			case err != nil:
			case asJSON:
				err = newEncoder(p.Stdout, "  ").Encode(list)
			default:
				err = p.printChanges(list.Changes)
			}
			if err != nil {
				return err
			}
			if len(list.Changes) > 0 {
				return errors.New(counted(len(list.Changes), "change"))
			}
			fmt.Fprintln(p.Stderr, "no changes")
			return nil
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

// An operand is one side of a diff: a file, and those of its assets that are meant.
type operand struct {
	catalog *format.Catalog
	assets  []*format.Asset
}

func (p *program) openOperand(ctx context.Context, argument, otherFile string) (operand, error) {
	ref := parseModelRef(argument, otherFile)
	catalog, err := format.Open(ctx, ref.Path, p.flags.options())
	if err != nil {
		return operand{}, err
	}
	id := cmp.Or(ref.Asset, p.flags.asset)
	asset, err := catalog.Find(id)
	if id == "" {
		return operand{catalog, catalog.Assets}, err
	}
	return operand{catalog, []*format.Asset{asset}}, err
}

// loadVersion returns an empty model for no asset. It tells of warnings, since a missing texture shows as a changed one.
func (p *program) loadVersion(ctx context.Context, o operand, asset *format.Asset) (diff.Version, error) {
	if asset == nil {
		return diff.Of(&scene.Model{Orientation: mgl32.Ident4()}), nil
	}
	model, err := asset.Load(ctx, nil, o.catalog)
	if err != nil {
		return diff.Version{}, err
	}
	p.printDiagnostics(model.Diagnostics, scene.Warning)
	return diff.Of(model), nil
}

// pairAssets goes by ID. Where a side has only one asset, and the other has none of that ID, the first ones are compared.
func pairAssets(before, after []*format.Asset) (pairs [][2]*format.Asset) {
	find := func(assets []*format.Asset, like *format.Asset) *format.Asset {
		if i := slices.IndexFunc(assets, func(a *format.Asset) bool { return a.ID == like.ID }); i >= 0 {
			return assets[i]
		}
		return nil
	}
	if min(len(before), len(after)) == 1 && find(after, before[0]) == nil && find(before, after[0]) == nil {
		return [][2]*format.Asset{{before[0], after[0]}}
	}
	for _, asset := range before {
		pairs = append(pairs, [2]*format.Asset{asset, find(after, asset)})
	}
	for _, asset := range after {
		if find(before, asset) == nil {
			pairs = append(pairs, [2]*format.Asset{nil, asset})
		}
	}
	return pairs
}

func (p *program) diff(ctx context.Context, a, b string) (changeList, error) {
	list := changeList{[]change{}}
	before, err := p.openOperand(ctx, a, "")
	if err != nil {
		return list, err
	}
	after, err := p.openOperand(ctx, b, parseModelRef(a, "").Path)
	if err != nil {
		return list, err
	}
	pairs := pairAssets(before.assets, after.assets)
	for _, pair := range pairs {
		was, err := p.loadVersion(ctx, before, pair[0])
		if err != nil {
			return list, err
		}
		is, err := p.loadVersion(ctx, after, pair[1])
		if err != nil {
			return list, err
		}
		asset := ""
		if len(pairs) > 1 {
			asset = cmp.Or(pair[0], pair[1]).ID
		}
		for _, c := range diff.Compare(was, is) {
			list.Changes = append(list.Changes, change{c.Kind, c.Name, c.Status, c.Detail, asset})
		}
	}
	return list, nil
}

func (p *program) printChanges(changes []change) error {
	table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	asset := ""
	for _, c := range changes {
		if c.Asset != asset {
			asset = c.Asset
			fmt.Fprintf(table, "%s:\n", printable(asset))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", c.Change, c.Kind, printable(c.Name), printable(c.Detail))
	}
	return table.Flush()
}
