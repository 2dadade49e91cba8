package viewer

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
	{"vertex-colors", scene.VertexColorShading}, {"normals", scene.NormalShading}, {"uv", scene.UVShading}, {"back-faces", scene.BackFaceShading},
	{"weights", scene.WeightShading}, {"bones", scene.BoneShading}, {"flex", scene.FlexShading},
}

// Overlays lists what can be shown beside the model.
var Overlays = []Choice[scene.Overlays]{
	{"grid", scene.Grid}, {"shadow", scene.Shadow}, {"axes", scene.Axes}, {"lights", scene.Lights},
	{"wireframe", scene.Wireframe}, {"normals", scene.Normals}, {"tangents", scene.Tangents}, {"bounds", scene.Dimensions}, {"mesh-boxes", scene.PartBoxes},
	{"skeleton", scene.Skeleton}, {"bone-names", scene.BoneNames}, {"bone-axes", scene.BoneAxes}, {"bone-boxes", scene.BoneBoxes}, {"tags", scene.Tags},
	{"shapes", scene.Shapes}, {"culling", scene.CullingBound}, {"cylinder", scene.Cylinder}, {"guides", scene.Guides},
	{"control-net", scene.ControlNet}, {"splines", scene.Splines}, {"anchors", scene.Anchors},
}

// SetUVSet picks the set of texture coordinates that the checker shows.
type SetUVSet struct{ Set int }

func (c SetUVSet) apply(v *Viewer) error {
	v.View.UVSet = c.Set
	return nil
}

// SetShading picks how surfaces are coloured.
type SetShading struct{ Shading scene.Shading }

func (c SetShading) apply(v *Viewer) error {
	v.View.Shading = c.Shading
	return nil
}

// SetOverlays picks all that is shown beside the model.
type SetOverlays struct{ Show scene.Overlays }

func (c SetOverlays) apply(v *Viewer) error {
	v.View.Show = c.Show
	return nil
}

// SetBackground picks what lies behind the model.
type SetBackground struct{ Background scene.Background }

func (c SetBackground) apply(v *Viewer) error {
	v.View.Background = c.Background
	return nil
}

// SetLighting replaces all the lights.
type SetLighting struct{ Lighting scene.Lighting }

func (c SetLighting) apply(v *Viewer) error {
	v.View.Lighting = c.Lighting
	return nil
}

// SetFlipGreen says which way the green of normal maps points.
type SetFlipGreen struct{ On bool }

func (c SetFlipGreen) apply(v *Viewer) error {
	v.View.FlipGreen = c.On
	return nil
}

// Lightings lists the presets, the default first. The game's is that of a room lit to 160 of 255.
var Lightings = []Choice[scene.Lighting]{{"studio", scene.StudioLighting()}, {"game", scene.GameLighting(160.0 / 255)}}

// SetFog replaces the fog.
type SetFog struct{ Fog scene.Fog }

func (c SetFog) apply(v *Viewer) error {
	v.View.Fog = c.Fog
	return nil
}
