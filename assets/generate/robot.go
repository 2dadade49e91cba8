package main

import (
	"image"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// The robot is built in the viewer's space, about 1.8 tall, facing +Z with its left at +X.

type bone struct {
	name, parent string
	at           vec
}

// A piece is one shape of the robot, and its place on the texture.
type piece struct {
	shape
	columns, rows int
	tile          image.Rectangle
	paint         painter
	// bones move it. With several, each takes over from the one before at even steps down the shape.
	bones []string
	// mirror marks a right-hand piece, which shares the UVs of the left-hand one.
	mirror bool
	// flexible pieces make a mesh of their own, for Info.dei to give a Flex.
	flexible bool
}

type robot struct {
	bones  []bone
	pieces []piece
}

// Where the legs' joints stand at rest.
const (
	hipHeight   = 0.50
	kneeHeight  = 0.32
	ankleHeight = 0.14
	legApart    = 0.15
)

var (
	headCenter  = vec{0, 1.26, 0.01}
	chestCenter = vec{0, 0.745, 0}
	handCenter  = vec{0.47, 0.475, 0.045}
	bootCenter  = vec{legApart + 0.01, 0.088, 0.04}
	earCenter   = vec{0.395, 1.26, -0.01}
	packCenter  = vec{0, 0.78, -0.235}
)

func newRobot() *robot {
	r := &robot{bones: []bone{
		{"root", "", vec{}},
		{"hips", "root", vec{0, 0.53, 0}},
		{"chest", "hips", vec{0, 0.60, 0}},
		{"head", "chest", vec{0, 0.99, 0}},
		{"antenna", "head", vec{0.16, 1.56, -0.04}},
		{"shoulder.L", "chest", vec{0.31, 0.85, 0}},
		{"elbow.L", "shoulder.L", vec{0.42, 0.69, -0.01}},
		{"hand.L", "elbow.L", vec{0.465, 0.55, 0.03}},
		{"thigh.L", "hips", vec{legApart, hipHeight, 0}},
		{"knee.L", "thigh.L", vec{legApart, kneeHeight, 0}},
		{"foot.L", "knee.L", vec{legApart, ankleHeight, 0}},
		{"tail1", "hips", vec{0, 0.52, -0.12}},
		{"tail2", "tail1", vec{0, 0.445, -0.29}},
		{"tail3", "tail2", vec{0, 0.455, -0.44}},
		{"tail4", "tail3", vec{0, 0.55, -0.56}},
	}}
	identity := mgl64.QuatIdent()
	tile := func(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }
	add := func(s shape, columns, rows int, place image.Rectangle, paint painter, bones ...string) {
		r.pieces = append(r.pieces, piece{shape: s, columns: columns, rows: rows, tile: place, paint: paint, bones: bones})
	}
	add(superellipsoid(headCenter, vec{0.41, 0.305, 0.33}, 3.2, 3.2, identity), 48, 24, tile(0, 0, 1024, 384), paintHead, "head")
	add(superellipsoid(chestCenter, vec{0.285, 0.235, 0.22}, 2.8, 2.8, identity), 36, 18, tile(0, 384, 704, 288), paintChest, "chest")
	add(superellipsoid(packCenter, vec{0.19, 0.16, 0.085}, 4, 4, identity), 24, 12, tile(704, 384, 320, 160), paintPack, "chest")
	add(superellipsoid(vec{0, 0.525, 0}, vec{0.215, 0.085, 0.15}, 2.6, 2.6, identity), 20, 8, tile(704, 544, 160, 128), plain(steel), "hips")
	add(tube(vec{0, 1.02, 0}, vec{0, 0.97, 0}, vec{0, 0.92, 0}, 0.115), 16, 2, tile(864, 544, 160, 128), ribbed(4), "head", "chest")
	add(tube(vec{0.215, 1.77, -0.06}, vec{0.17, 1.66, -0.05}, vec{0.16, 1.53, -0.04}, 0.012), 8, 10, tile(0, 896, 64, 128), plain(steel), "antenna", "head")
	add(superellipsoid(vec{0.215, 1.78, -0.06}, vec{0.048, 0.048, 0.048}, 2, 2, identity), 12, 8, tile(64, 896, 64, 128), plain(amberLamp), "antenna")
	r.pieces[len(r.pieces)-2].flexible = true
	r.pieces[len(r.pieces)-1].flexible = true
	add(tube(vec{0, 0.52, -0.1}, vec{0, 0.33, -0.45}, vec{0, 0.62, -0.61}, 0.024), 8, 28, tile(128, 896, 128, 128), ribbed(14),
		"tail1", "tail2", "tail3", "tail4")
	add(superellipsoid(vec{0, 0.65, -0.626}, vec{0.05, 0.065, 0.05}, 2, 3.5, euler(-29, 0, 0)), 12, 10, tile(256, 896, 128, 128), paintPlug, "tail4")

	left := len(r.pieces)
	add(superellipsoid(earCenter, vec{0.135, 0.06, 0.135}, 2, 4, euler(0, 0, -90)), 20, 10, tile(0, 672, 224, 224), paintEar, "head")
	add(superellipsoid(vec{0.315, 0.85, 0}, vec{0.098, 0.092, 0.1}, 2.2, 2.2, identity), 16, 10, tile(384, 896, 160, 128), plain(cream), "shoulder.L")
	add(tube(vec{0.32, 0.85, 0}, vec{0.45, 0.70, -0.03}, vec{0.467, 0.53, 0.035}, 0.047), 10, 8, tile(544, 896, 128, 128), ribbed(9),
		"shoulder.L", "elbow.L")
	add(superellipsoid(handCenter, vec{0.098, 0.122, 0.108}, 2.4, 2.8, identity), 20, 12, tile(224, 672, 352, 224), paintHand, "hand.L")
	add(superellipsoid(vec{0.415, 0.46, 0.145}, vec{0.04, 0.056, 0.04}, 2, 2.4, euler(-30, 0, -15)), 10, 6, tile(800, 896, 128, 128), plain(cream), "hand.L")
	add(tube(vec{legApart - 0.02, 0.53, 0}, vec{legApart, kneeHeight, 0}, vec{legApart, 0.12, 0}, 0.058), 12, 10, tile(672, 896, 128, 128), ribbed(9),
		"thigh.L", "knee.L")
	add(superellipsoid(bootCenter, vec{0.122, 0.088, 0.185}, 2.8, 3.2, identity), 24, 12, tile(576, 672, 448, 224), paintBoot, "foot.L")
	r.mirrorFrom(left)
	return r
}

// mirrorFrom gives the robot its right side: the left bones, and the pieces from that index on.
func (r *robot) mirrorFrom(first int) {
	right := strings.NewReplacer(".L", ".R").Replace
	for _, b := range r.bones {
		if strings.HasSuffix(b.name, ".L") {
			r.bones = append(r.bones, bone{right(b.name), right(b.parent), vec{-b.at[0], b.at[1], b.at[2]}})
		}
	}
	for _, p := range r.pieces[first:] {
		p.shape = p.mirrored()
		p.mirror = true
		p.bones = strings.Fields(right(strings.Join(p.bones, " ")))
		r.pieces = append(r.pieces, p)
	}
}

// boneIndex returns -1 for no bone.
func (r *robot) boneIndex(name string) int {
	return slices.IndexFunc(r.bones, func(b bone) bool { return b.name == name })
}

type influence struct {
	bone   string
	weight float64
}

func (p *piece) influences(v float64) []influence {
	place := mgl64.Clamp(v*float64(len(p.bones))-0.5, 0, float64(len(p.bones)-1))
	first := int(place)
	share := smoothstep(0, 1, place-float64(first))
	if share == 0 {
		return []influence{{p.bones[first], 1}}
	}
	return []influence{{p.bones[first], 1 - share}, {p.bones[first+1], share}}
}
