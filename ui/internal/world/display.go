package world

import "plinth/scene"

// A Choice is a setting and its name, which the command line and the menus share.
type Choice[T any] struct {
	Name  string
	Value T
}

// Shadings lists the ways to colour surfaces, the default first.
var Shadings = []Choice[scene.Shading]{
	{"lit", scene.LitShading}, {"unlit", scene.UnlitShading},
	{"diffuse-map", scene.DiffuseMapShading}, {"normal-map", scene.NormalMapShading}, {"specular-map", scene.SpecularMapShading},
	{"emission-map", scene.EmissionMapShading}, {"light-map", scene.LightMapShading},
	{"vertex-colors", scene.VertexColorShading}, {"normals", scene.NormalShading}, {"uv", scene.UVShading}, {"texel-density", scene.DensityShading},
	{"back-faces", scene.BackFaceShading},
	{"weights", scene.WeightShading}, {"bones", scene.BoneShading}, {"flex", scene.FlexShading},
}

// Filters lists the ways to magnify maps, the default first.
var Filters = []Choice[scene.Filter]{{"auto", scene.AutoFilter}, {"nearest", scene.NearestFilter}, {"linear", scene.LinearFilter}}

// Overlays lists what can be shown beside the model.
var Overlays = []Choice[scene.Overlays]{
	{"grid", scene.Grid}, {"shadow", scene.Shadow}, {"axes", scene.Axes}, {"lights", scene.Lights},
	{"figure", scene.HumanFigure}, {"height-scale", scene.HeightScale},
	{"wireframe", scene.Wireframe}, {"normals", scene.Normals}, {"tangents", scene.Tangents}, {"bounds", scene.Dimensions}, {"mesh-boxes", scene.PartBoxes},
	{"skeleton", scene.Skeleton}, {"bone-names", scene.BoneNames}, {"bone-axes", scene.BoneAxes}, {"bone-boxes", scene.BoneBoxes}, {"tags", scene.Tags},
	{"shapes", scene.Shapes}, {"culling", scene.CullingBound}, {"cylinder", scene.Cylinder}, {"guides", scene.Guides},
	{"control-net", scene.ControlNet}, {"splines", scene.Splines}, {"anchors", scene.Anchors},
	{"footprints", scene.Footprints}, {"trails", scene.Trails},
}

// SetUVSet picks the set of texture coordinates that the checker shows.
type SetUVSet struct{ Set int }

func (c SetUVSet) apply(w *World) error {
	if err := checkRange("the UV set", c.Set, 0, scene.MaxUVSets-1); err != nil {
		return err
	}
	w.View.UVSet = c.Set
	return nil
}

// SetShading picks how surfaces are coloured.
type SetShading struct{ Shading scene.Shading }

func (c SetShading) apply(w *World) error {
	if err := checkChoice("shading", c.Shading, Shadings); err != nil {
		return err
	}
	w.View.Shading = c.Shading
	return nil
}

// SetFilter picks how maps are magnified.
type SetFilter struct{ Filter scene.Filter }

func (c SetFilter) apply(w *World) error {
	if err := checkChoice("texture filter", c.Filter, Filters); err != nil {
		return err
	}
	w.View.Filter = c.Filter
	return nil
}

// SetOverlays picks all that is shown beside the model.
type SetOverlays struct{ Show scene.Overlays }

func (c SetOverlays) apply(w *World) error {
	gaugesChange := (w.View.Show^c.Show)&gaugeOverlays != 0
	w.View.Show = c.Show
	if gaugesChange {
		w.fitView()
	}
	return nil
}

// SetBackground picks what lies behind the model.
type SetBackground struct{ Background scene.Background }

func (c SetBackground) apply(w *World) error {
	if err := checkFinite("the background's colour", c.Background.Color[:]...); err != nil {
		return err
	}
	w.View.Background = c.Background
	return nil
}

// SetFlipGreen says which way the green of normal maps points.
type SetFlipGreen struct{ On bool }

func (c SetFlipGreen) apply(w *World) error {
	w.View.FlipGreen = c.On
	return nil
}

// SetFog replaces the fog.
type SetFog struct{ Fog scene.Fog }

func (c SetFog) apply(w *World) error {
	if err := checkFinite("the fog", append(c.Fog.Color[:], c.Fog.Start, c.Fog.Length)...); err != nil {
		return err
	}
	w.View.Fog = c.Fog
	return nil
}
