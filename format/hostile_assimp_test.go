//go:build linux && !noassimp

package format_test

import "testing"

func init() {
	const ply = "ply\nformat binary_little_endian 1.0\nelement vertex "
	hostiles = append(hostiles,
		written("PLY cut off in its header", "a.ply", "Assimp took far too long for its size", "ply\nformat ascii 1.0\nelement vertex 3\nproperty flo"),
		written("PLY of two billion vertices", "a.ply", "Assimp", ply, "2000000000\nproperty float x\nend_header\n0"),
		written("OFF of a hundred million faces", "a.off", "a count in it", "OFF\n100000000 100000000 0\n0 0 0\n"),
		written("a Collada node inside itself", "a.dae", "Assimp", `<?xml version="1.0"?><COLLADA version="1.4.1"><library_nodes><node id="a"><instance_node url="#a"/></node></library_nodes><library_visual_scenes><visual_scene id="s"><node><instance_node url="#a"/></node></visual_scene>`+
			`</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>`),
		single("3MF that unpacks without end", "a.3mf", "bytes unpacked from an archive", func(t testing.TB) string { return bomb(t, ' ', 1000, "_rels/.rels") }),
	)
}
