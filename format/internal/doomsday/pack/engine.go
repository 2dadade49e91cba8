package pack

import (
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/reading"
	"plinth/scene"
)

// What the engine's skinning holds.
const engineBones, engineWeights = 64, 4

var (
	tooManyBones   = reading.Warning("engine-bones", "Weight the meshes to fewer bones.")
	tooManyWeights = reading.Warning("engine-weights", "Limit the weights of each vertex to 4 when exporting.")
	layered        = reading.Warning("engine-layers", "Play every sequence from the root, with a clip for each mix that is needed.")
	morphing       = reading.Warning("engine-morphs", "Animate it with bones.")
	rigid          = reading.Warning("engine-rigid-mesh", "Weight it to a bone, or apply its transform. Converting the model to a .pack does so.")
	absentMap      = reading.Warning("engine-map-absent", "Give it a tiny image (black, or 127 127 255 for normals), or a shader that needs no such map.")
	imageKind      = reading.Warning("engine-image", "Save it as a PNG.")
	mapOrder       = reading.Warning("engine-texture-mapping", "Make each shader's textureMapping the beginning of the longest one.")
	notInherited   = reading.Warning("material-not-inherited", "Name the material in the pass.")
	unusedVariable = reading.Warning("variable-unknown", "Use a name that the shader's definition declares.")
	foreignFormat  = reading.Problem{Severity: scene.Note, Code: "engine-format", Remedy: "Converting the model to a .pack makes an MD5 of it."}
)

// An engineChecker reports where an asset relies on what Plinth does and the game does not.
type engineChecker struct{ *assetLoader }

// checkNodes reports what flatten is about to take away.
func (c engineChecker) checkNodes() {
	model := c.model
	placed := make([]bool, 1+len(model.Nodes)) // by 1 + node
	for _, clip := range model.Clips {
		for _, channel := range clip.Channels {
			placed[1+channel.Node] = placed[1+channel.Node] || channel.Property <= scene.Scale && changes(&channel)
		}
	}
	worlds := slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, len(placed))
	for i, node := range model.Nodes {
		worlds[1+i] = worlds[1+node.Parent].Mul4(node.Matrix)
		placed[1+i] = placed[1+i] || placed[1+node.Parent]
	}
	uses := make([]int, len(model.Meshes))
	for _, part := range model.Parts {
		uses[part.Mesh]++
		name := model.MeshName(part.Mesh)
		switch {
		case len(model.Meshes[part.Mesh].Targets) > 0 && uses[part.Mesh] == 1:
			c.job.Add(morphing, c.job.At(""), "the mesh %q has morph targets or vertex frames, and the game plays neither", name)
		case part.Skin != scene.None:
		case placed[1+part.Node]:
			c.job.Add(rigid, c.job.At(""), "the mesh %q has no bones, so the game does not move it with its node %q", name, model.Nodes[part.Node].Name)
		case uses[part.Mesh] > 1:
			c.job.Add(rigid, c.job.At(""), "the mesh %q is used several times, and the game draws it once", name)
		case worlds[1+part.Node].Col(3).Vec3().Len() > 1e-3*scene.BoundsOf(model.Meshes[part.Mesh].Positions).Radius():
			c.job.Add(rigid, c.job.At(""), "the mesh %q has no bones, so the game draws it at the origin, and not where its node %q is", name, model.Nodes[part.Node].Name)
		}
	}
}

func changes(c *scene.Channel) bool {
	key := len(c.Values) / len(c.Times)
	for i, value := range c.Values[key:] {
		if mgl32.Abs(value-c.Values[i%key]) > 1e-4 {
			return true
		}
	}
	return false
}

// check takes the finished model.
func (c engineChecker) check() {
	c.checkSkinning()
	c.checkPasses()
	c.checkUndrawn()
	for _, state := range c.model.States {
		for _, s := range state.Sequences {
			if node := c.model.FindNode(s.Node); s.Node != "" && node > 0 {
				c.job.Add(layered, s.Origin.String(), "%s plays from the node %q; the game does not combine layers, and shows only the one that began last", s.Clip, s.Node)
			}
		}
	}
	if format := c.model.Format; format != "fbx" && format != "md5" {
		c.job.Add(foreignFormat, c.top.whereIs("path"), "the game is known to read FBX and MD5 models, and this one is %s", strings.ToUpper(format))
	}
}

func (c engineChecker) checkSkinning() {
	bones := map[int]bool{} // meshes without bones share one, as scene.None
	for _, part := range c.model.Parts {
		mesh, heavy := &c.model.Meshes[part.Mesh], 0
		if part.Skin == scene.None {
			bones[scene.None] = true
			continue
		}
		for v := range mesh.Positions {
			count := 0
			for _, set := range mesh.Weights {
				for k, weight := range set.Weights[v] {
					if weight > 0 {
						bones[c.model.Skins[part.Skin].Joints[set.Joints[v][k]].Node], count = true, count+1
					}
				}
			}
			if count > engineWeights {
				heavy++
			}
		}
		if heavy > 0 {
			c.job.Add(tooManyWeights, c.job.At(""), "%d vertices of the mesh %q have more than %d weights, and the game drops the rest", heavy, c.model.MeshName(part.Mesh), engineWeights)
		}
	}
	if len(bones) > engineBones {
		c.job.Add(tooManyBones, c.job.At(""), "the meshes use %d bones, and the game has room for %d", len(bones), engineBones)
	}
}

// mapsOf returns those that a pass's shader samples, in the order of their slots.
func mapsOf(pass *scene.Pass) []scene.MapKind {
	if pass.Custom != nil {
		return pass.Custom.Maps
	}
	count := [...]int{scene.GenericShader: 4, scene.OpaqueShader: 4, scene.NonEmissiveShader: 3, scene.MatteShader: 2, scene.UnlitShader: 1}[pass.Shader]
	return []scene.MapKind{scene.DiffuseMap, scene.NormalMap, scene.SpecularMap, scene.EmissionMap}[:count]
}

// uniformsOf returns the names that a pass's shader declares, and false if the shader is not at hand.
func (c engineChecker) uniformsOf(pass *scene.Pass) ([]string, bool) {
	definition := c.shaders.definition(pass.ShaderName)
	if definition.Record == nil {
		return nil, false
	}
	return reading.NamesOf(definition.ofKind("variable"), func(b block) string { return b.name }), true
}

func (c engineChecker) checkPasses() {
	render := c.top.inner("render")
	var longest []scene.MapKind
	var shared []string
	allKnown := true
	for i := range c.model.Passes {
		pass := &c.model.Passes[i]
		b, maps := render.inner(pass.Name), mapsOf(pass)
		c.checkBoundUniforms(pass, render, b)
		uniforms, known := c.uniformsOf(pass)
		shared = append(shared, uniforms...)
		allKnown = allKnown && known
		if !known {
			continue
		}
		if common := min(len(maps), len(longest)); !slices.Equal(maps[:common], longest[:common]) {
			c.job.Add(mapOrder, pass.Origin.String(), "the shader %s has its maps in another order than the asset's other shaders", pass.ShaderName)
		} else if len(maps) > common {
			longest = maps
		}
		if b.Record == nil {
			continue
		}
		c.checkVariables(b, uniforms, pass.ShaderName)
		if material := render.text("material", defaultVariant); material != defaultVariant && b.Member("material") == nil {
			c.job.Add(notInherited, b.where(), "the pass %q uses the material default, since it does not inherit %q from the render block", pass.Name, material)
		}
	}
	if allKnown && render.Record != nil {
		c.checkVariables(render, shared, "any of the asset's shaders")
	}
}

func (c engineChecker) checkVariables(b block, uniforms []string, shader string) {
	for _, variable := range b.ofKind("variable") {
		if !slices.Contains(uniforms, variable.name) && !slices.Contains(boundUniforms, variable.name) {
			c.job.Add(unusedVariable, variable.where(), "%q is not declared by %s, so in the game it does nothing%s", variable.name, shader, reading.DidYouMean(variable.name, uniforms))
		}
	}
}

// CheckMaps reports the images that the game will not have for a package's passes, once the textures have been found.
func CheckMaps(report *reading.Report, model *scene.Model) {
	readable := strings.Fields(".png .jpg .jpeg .tga .pcx .gif .tif .tiff .ico")
	var groups []absentMaps
	for i := range model.Passes {
		pass := &model.Passes[i]
		where := model.Game.Origin.String()
		if pass.Name != "" {
			where = pass.Origin.String()
		}
		if _, builtin := builtinShaders[pass.ShaderName]; !builtin && pass.Custom == nil {
			continue // nobody knows what a missing shader samples
		}
		for _, mesh := range pass.Meshes {
			var absent []string
			for _, kind := range mapsOf(pass) {
				image := model.MaterialOf(mesh, pass.Variant).Maps[kind].Image
				if image == nil && kind != scene.DiffuseMap && mapHasEffect(model, pass, kind) {
					absent = append(absent, kind.String())
				} else if image == nil || image.Source == "" {
					continue
				} else if ext := strings.ToLower(path.Ext(image.Source)); slices.Contains(imagecodec.Extensions, ext) && !slices.Contains(readable, ext) {
					report.Add(imageKind, image.Source, "the game cannot read %s images", ext)
				}
			}
			if len(absent) > 0 {
				groups = addAbsent(groups, absentMaps{where, strings.Join(absent, " or "), []string{model.MeshName(mesh)}, []string{model.Variants[pass.Variant].Name}})
			}
		}
	}
	for _, group := range groups {
		subject := "the mesh %s has"
		if len(group.meshes) > 1 {
			subject = "the meshes %s have"
		}
		report.Add(absentMap, group.where, subject+" no %s map in the material %s; the game samples an arbitrary colour instead",
			quotedList(group.meshes), group.kinds, quotedList(group.materials))
	}
}

// absentMaps lists the meshes of an asset that lack the same kinds of map.
type absentMaps struct {
	where, kinds      string
	meshes, materials []string
}

func addAbsent(groups []absentMaps, one absentMaps) []absentMaps {
	i := slices.IndexFunc(groups, func(g absentMaps) bool { return g.kinds == one.kinds })
	if i < 0 {
		return append(groups, one)
	}
	if !slices.Contains(groups[i].meshes, one.meshes[0]) {
		groups[i].meshes = append(groups[i].meshes, one.meshes[0])
	}
	if !slices.Contains(groups[i].materials, one.materials[0]) {
		groups[i].materials = append(groups[i].materials, one.materials[0])
	}
	return groups
}

// mapHasEffect is false for a map whose variable is 0, and which no script turns up.
func mapHasEffect(model *scene.Model, pass *scene.Pass, kind scene.MapKind) bool {
	name := map[scene.MapKind]string{scene.SpecularMap: "uSpecular", scene.EmissionMap: "uEmission"}[kind]
	variable, declared := find(slices.Concat(pass.Variables, model.Game.Variables), func(v scene.Variable) bool { return v.Name == name })
	if !declared {
		return kind != scene.EmissionMap // whose default is 0
	}
	return variable.Value[0] != 0 || strings.Contains(model.Declaration, name+".set")
}
