package anim

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/pose"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// A Crowd is instances of a model that stand in a square, each at its own phase of a clip. It poses them on all cores, and
// allocates only when it is made.
type Crowd struct {
	posers    []*Poser
	poses     []*scene.Pose
	positions []mgl32.Vec3

	// What the workers are posing.
	leader  *Poser
	clip    int
	seconds float64
	taken   atomic.Int64 // how many copies they have taken on
	workers []crowdWorker
	done    sync.WaitGroup
}

// A crowdWorker is one core's part in posing a crowd. It takes a batch of copies at a time, so that a core that wakes late
// or runs slowly holds up no other.
type crowdWorker struct {
	crowd    *Crowd
	panicked any // what recover gave, for the caller to raise again
}

const crowdBatchSize = 16

// crowdWork feeds goroutines that all crowds share, since starting one allocates.
var crowdWork = sync.OnceValue(func() chan<- *crowdWorker {
	work := make(chan *crowdWorker, runtime.GOMAXPROCS(0))
	for range cap(work) {
		go func() {
			for worker := range work {
				worker.run()
			}
		}()
	}
	return work
})

// NewCrowd returns that many copies, in rings around the place of the model itself, which is left free.
func NewCrowd(model *scene.Model, copies int, spacing float32) *Crowd {
	c := &Crowd{}
	motionRoot := pose.FindMotionRoot(model)
	x, z, stepX, stepZ := 0, 0, 0, -1
	for range copies {
		if x == z || x < 0 && x == -z || x > 0 && x == 1-z { // a corner of the spiral
			stepX, stepZ = -stepZ, stepX
		}
		x += stepX
		z += stepZ
		poser := newPoser(model, motionRoot)
		c.posers = append(c.posers, poser)
		c.poses = append(c.poses, poser.Pose())
		c.positions = append(c.positions, mgl32.Vec3{float32(x), 0, -float32(z)}.Mul(spacing))
	}
	c.workers = slices.Repeat([]crowdWorker{{crowd: c}}, min(runtime.GOMAXPROCS(0), 1+copies/crowdBatchSize))
	return c
}

// Places returns each copy's position, relative to the model itself.
func (c *Crowd) Places() []mgl32.Vec3 { return c.positions }

// Pose loops a clip, or with scene.None stands the copies at rest. They are placed as the leader is.
func (c *Crowd) Pose(leader *Poser, clip int, seconds float64) []*scene.Pose {
	c.leader = leader
	c.clip = clip
	c.seconds = seconds
	c.taken.Store(0)
	c.done.Add(len(c.workers))
	for i := 1; i < len(c.workers); i++ {
		crowdWork() <- &c.workers[i]
	}
	c.workers[0].run()
	c.done.Wait()
	for i := range c.workers {
		if cause := c.workers[i].panicked; cause != nil {
			panic(cause)
		}
	}
	return c.poses
}

func (w *crowdWorker) run() {
	c := w.crowd
	defer c.done.Done()
	defer func() { w.panicked = recover() }()
	for {
		first := int(c.taken.Add(crowdBatchSize)) - crowdBatchSize
		if first >= len(c.posers) {
			return
		}
		for i := first; i < min(first+crowdBatchSize, len(c.posers)); i++ {
			c.poseCopy(i)
		}
	}
}

func (c *Crowd) poseCopy(i int) {
	poser := c.posers[i]
	poser.Placement = mgl32.Translate3D(c.positions[i].Elem()).Mul4(c.leader.Placement)
	poser.LockRoot = c.leader.LockRoot
	if c.clip == scene.None {
		poser.Rest()
		return
	}
	// Steps of the golden ratio keep any two phases apart.
	length := poser.model.Clips[c.clip].Duration
	poser.PlayClip(c.clip, vecmath.Wrap(c.seconds+length*float64(i+1)*(math.Phi-1), length), true)
}
