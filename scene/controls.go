package scene

// A ClipEvent is an animation event: a moment at which the game does something, such as play a sound. It changes no pose.
type ClipEvent struct {
	Seconds float64
	Code    int
	Text    string
}

// A ClipBlend makes a clip the first of a grid of clips, which follow it row by row, and which two parameters mix.
// Its zero value is no blend.
type ClipBlend struct {
	// Axes run along a row, and from row to row.
	Axes [2]BlendAxis
}

// A BlendAxis is one parameter of a blend. Start and End are its values at the first and the last clip.
type BlendAxis struct {
	Clips      int
	Start, End float32
	Angle      bool // it is in degrees
}

// Clips returns how many clips the grid has.
func (b *ClipBlend) Clips() int { return b.Axes[0].Clips * b.Axes[1].Clips }

// A Controller is a bone controller: a value that the game adds to channels of bones, on top of any clip.
type Controller struct {
	Name string
	// Min and Max are the range of its first target, and Rest is where in that it starts, from 0 to 1.
	Min, Max, Rest float32
	Targets        []ControllerTarget
}

// A ControllerTarget is one channel that a controller drives, from Start to End.
type ControllerTarget struct {
	Node int
	Axis int // 0 to 2
	// Angle chooses an Euler angle in degrees, of the rotation Rz * Ry * Rx, and not a translation.
	Angle      bool
	Start, End float32
}

// A BodyPart shows one of its submodels at a time.
type BodyPart struct {
	Name string
	// Submodels are nodes, each of which carries the parts of one choice, if it has any.
	Submodels []int
}

// A Hitbox is a box that moves with a bone, and in which the game counts hits.
type Hitbox struct {
	Node  int
	Group int
	Box   Bounds // in the node's space
}
