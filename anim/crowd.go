package anim

import (
	"math"
	"runtime"
	"sync"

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

	// What the batches are posing.
	leader  *Poser
	clip    int
	seconds float64
	batches []crowdBatch
	done    sync.WaitGroup
}

// A crowdBatch is the copies that one core poses.
type crowdBatch struct {
	crowd      *Crowd
	first, end int
	panicked   any // what recover gave, for the caller to raise again
}

// crowdWork feeds goroutines that all crowds share, since starting one allocates.
var crowdWork = sync.OnceValue(func() chan<- *crowdBatch {
	work := make(chan *crowdBatch, runtime.GOMAXPROCS(0))
	for range cap(work) {
		go func() {
			for batch := range work {
				batch.pose()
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
	cores := runtime.GOMAXPROCS(0)
	for core := range cores {
		c.batches = append(c.batches, crowdBatch{crowd: c, first: copies * core / cores, end: copies * (core + 1) / cores})
	}
	return c
}

// Places returns each copy's position, relative to the model itself.
func (c *Crowd) Places() []mgl32.Vec3 { return c.positions }

// Pose loops a clip, or with scene.None stands the copies at rest. They are placed as the leader is.
func (c *Crowd) Pose(leader *Poser, clip int, seconds float64) []*scene.Pose {
	c.leader = leader
	c.clip = clip
	c.seconds = seconds
	c.done.Add(len(c.batches))
	for i := 1; i < len(c.batches); i++ {
		crowdWork() <- &c.batches[i]
	}
	c.batches[0].pose()
	c.done.Wait()
	for i := range c.batches {
		if cause := c.batches[i].panicked; cause != nil {
			panic(cause)
		}
	}
	return c.poses
}

func (b *crowdBatch) pose() {
	c := b.crowd
	defer c.done.Done()
	defer func() { b.panicked = recover() }()
	for i := b.first; i < b.end; i++ {
		poser := c.posers[i]
		poser.Placement = mgl32.Translate3D(c.positions[i].Elem()).Mul4(c.leader.Placement)
		poser.LockRoot = c.leader.LockRoot
		if c.clip == scene.None {
			poser.Rest()
			continue
		}
		// Steps of the golden ratio keep any two phases apart.
		length := poser.model.Clips[c.clip].Duration
		poser.PlayClip(c.clip, vecmath.Wrap(c.seconds+length*float64(i+1)*(math.Phi-1), length), true)
	}
}
