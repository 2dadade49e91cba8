//go:build linux && !noassimp

package format_test

import "testing"

func init() {
	hostiles = append(hostiles,
		written("OFF of a hundred million faces", "a.off", "a count in it", "OFF\n100000000 100000000 0\n0 0 0\n"),
		written("a Collada node inside itself", "a.dae", "Assimp", `<?xml version="1.0"?><COLLADA version="1.4.1"><library_nodes><node id="a"><instance_node url="#a"/></node></library_nodes><library_visual_scenes><visual_scene id="s"><node><instance_node url="#a"/></node></visual_scene>`+
			`</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>`),
		single("3MF that unpacks without end", "a.3mf", "bytes unpacked from an archive", func(t testing.TB) string { return bomb(t, ' ', 1000, "_rels/.rels") }),
	)
}
