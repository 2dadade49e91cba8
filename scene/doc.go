// Package scene holds the plain data that the rest of Plinth passes around.
//
// A reader builds a [Model], and nothing changes it afterwards. Package anim turns a model and a time into a
// [Pose] and a [MaterialState]; package renderer draws those in a [View]:
//
//	model, _ := catalog.Load(ctx, "")
//	poser := anim.NewPoser(model)
//	poser.PlayClip(0, 1.5, false)
//	instance := renderer.Instance{Model: uploaded, Pose: poser.Pose(), Materials: anim.NewMaterialState(model)}
//
// The viewer's space, or world space, is right-handed with Y up. Models face +Z, front faces wind
// counter-clockwise, and the origin of a texture is its top left corner.
package scene
