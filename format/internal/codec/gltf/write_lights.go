package gltf

import (
	"encoding/json"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/writing"
	"plinth/scene"
)

type outLight struct {
	Name      string          `json:"name,omitempty"`
	Type      string          `json:"type"`
	Color     mgl32.Vec3      `json:"color"`
	Intensity float32         `json:"intensity"`
	Range     float32         `json:"range,omitempty"`
	Spot      *outSpot        `json:"spot,omitempty"`
	Extras    json.RawMessage `json:"extras,omitempty"`
}

type outSpot struct {
	Inner float32 `json:"innerConeAngle"`
	Outer float64 `json:"outerConeAngle"` // float32 rounds a right angle up, past the limit
}

type outLightUse struct {
	Light int `json:"light"`
}

type outCamera struct {
	Name         string           `json:"name,omitempty"`
	Type         string           `json:"type"`
	Perspective  *outPerspective  `json:"perspective,omitempty"`
	Orthographic *outOrthographic `json:"orthographic,omitempty"`
	Extras       json.RawMessage  `json:"extras,omitempty"`
}

type outPerspective struct {
	FieldOfView float32 `json:"yfov"`
	AspectRatio float32 `json:"aspectRatio,omitempty"`
	Near        float32 `json:"znear"`
	Far         float32 `json:"zfar,omitempty"`
}

type outOrthographic struct {
	HalfWidth  float32 `json:"xmag"`
	HalfHeight float32 `json:"ymag"`
	Near       float32 `json:"znear"`
	Far        float32 `json:"zfar"`
}

// addLights keeps their numbers. A node has at most one, as in the file that they came from.
func (w *writer) addLights() {
	for i, light := range w.model.Lights {
		w.uses(lightsExtension)
		out := outLight{
			Name: light.Name, Type: lightTypes[light.Kind], Color: writing.Clamped(light.Color.Vec4(1)).Vec3(),
			Intensity: max(light.Intensity, 0), Range: light.Range, Extras: json.RawMessage(light.Extras),
		}
		if light.Kind == scene.SpotLight {
			outer := min(max(float64(light.OuterCone), 1e-4), math.Pi/2)
			out.Spot = &outSpot{Inner: mgl32.Clamp(light.InnerCone, 0, float32(outer)*0.9999), Outer: outer}
		}
		w.Extensions.Lights.Lights = append(w.Extensions.Lights.Lights, out)
		w.Nodes[light.Node].Extensions.Light = &outLightUse{i}
	}
}

// addCameras keeps their numbers too.
func (w *writer) addCameras() {
	const least = 1e-6
	for i, c := range w.model.Cameras {
		out := outCamera{Name: c.Name, Extras: json.RawMessage(c.Extras)}
		if c.Orthographic {
			near := max(c.Near, 0)
			out.Type = "orthographic"
			out.Orthographic = &outOrthographic{max(mgl32.Abs(c.HalfWidth), least), max(mgl32.Abs(c.HalfHeight), least), near, max(c.Far, near*1.001+least)}
		} else {
			out.Type = "perspective"
			out.Perspective = &outPerspective{FieldOfView: c.FieldOfView, AspectRatio: max(c.AspectRatio, 0), Near: max(c.Near, least)}
			if c.Far > out.Perspective.Near {
				out.Perspective.Far = c.Far
			}
		}
		w.Cameras = append(w.Cameras, out)
		w.Nodes[c.Node].Camera = &i
	}
}
