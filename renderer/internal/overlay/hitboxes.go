package overlay

import "plinth/scene"

// addHitboxes gives each group its own colour. They lie partly inside the model, so they are not dimmed behind it.
func (b *Builder) addHitboxes(model *scene.Model, pose *scene.Pose) {
	if !b.shows(scene.Shapes) {
		return
	}
	before := len(b.DepthTestedLines)
	for _, hitbox := range model.Hitboxes {
		b.addBox(hitbox.Box, pose.NodeMatrix(hitbox.Node), scene.BoneColor(hitbox.Group&0xff).Vec4(1))
	}
	b.BackLines = append(b.BackLines, b.DepthTestedLines[before:]...)
	b.DepthTestedLines = b.DepthTestedLines[:before]
}
