package panels

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// drawMorphMixer has a slider for each morph target of the parts that are wanted.
func (p *inspectorPanel) drawMorphMixer(wanted func(scene.Part) bool) {
	in := p.instance
	if hasVertexFrames(in.Model) {
		return
	}
	targets := slices.DeleteFunc(slices.Collect(in.Items.OfKind(world.MorphItem)), func(target world.Item) bool { return !wanted(in.Model.Parts[target.Part]) })
	if len(targets) == 0 {
		return
	}
	p.props.Section("Morph targets", true, func() {
		p.ui.Rows(len(targets), func(i int) {
			name := in.Items.Name(targets[i])
			weight, mixed := world.MorphWeight(in, targets[i])
			color := widgets.MutedColor
			if mixed {
				color = widgets.WaitingColor
			}
			imgui.AlignTextToFramePadding()
			p.ui.Colored(color, widgets.ElideStart(name, p.ui.Units(74)))
			p.ui.Tooltip(name)
			p.ui.ValueColumn()
			imgui.SetNextItemWidth(-1)
			if p.ui.Slider("##mix", &weight, 0, 1, "%.2f", imgui.SliderFlagsAlwaysClamp) {
				p.sendWorld(world.MixMorph{Target: targets[i], Weight: weight})
			}
			p.ui.Mark("mix " + name)
		})
		if p.ui.Button("Release", "Leave the weights to the clip again", world.MixesMorphs(in)) {
			p.sendWorld(world.ResetMorphs{})
		}
	})
}

// morphOffsets bounds a target's offsets in all the meshes of its node, since it may leave the first of them alone.
func morphOffsets(model *scene.Model, target world.Item) scene.Bounds {
	box := scene.EmptyBounds()
	for _, part := range model.Parts {
		if targets := model.Meshes[part.Mesh].Targets; part.Node == model.Parts[target.Part].Node && target.Index < len(targets) {
			box.Join(scene.BoundsOf(targets[target.Index].Positions))
		}
	}
	return box
}
