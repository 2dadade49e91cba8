package anim

import (
	"math"
	"runtime"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Crowd is copies of a model that stand in a square, each at its own phase of a clip. It poses them on all cores, and
// allocates only when it is made.
type Crowd struct {
	posers []*Poser
	poses  []*scene.Pose
	places []mgl32.Vec3

	// What the shares are posing.
	leader  *Poser
	clip    int
	seconds float64
	shares  []crowdShare
	done    sync.WaitGroup
}

// A crowdShare is the copies that one core poses.
type crowdShare struct {
	crowd      *Crowd
	first, end int
}

// crowdWork feeds goroutines that all crowds share, since starting one allocates.
var crowdWork = sync.OnceValue(func() chan<- *crowdShare {
	work := make(chan *crowdShare, runtime.GOMAXPROCS(0))
	for range cap(work) {
		go func() {
			for share := range work {
				share.pose()
			}
		}()
	}
	return work
})

// NewCrowd returns that many copies, in rings around the place of the model itself, which is left free.
func NewCrowd(model *scene.Model, copies int, spacing float32) *Crowd {
	c := &Crowd{}
	first := NewPoser(model)
	x, z, stepX, stepZ := 0, 0, 0, -1
	for range copies {
		if x == z || x < 0 && x == -z || x > 0 && x == 1-z { // a corner of the spiral
			stepX, stepZ = -stepZ, stepX
		}
		x, z = x+stepX, z+stepZ
		poser := newPoser(model, first.root)
		c.posers, c.poses = append(c.posers, poser), append(c.poses, poser.Pose())
		c.places = append(c.places, mgl32.Vec3{float32(x), 0, -float32(z)}.Mul(spacing))
	}
	cores := runtime.GOMAXPROCS(0)
	for core := range cores {
		c.shares = append(c.shares, crowdShare{c, copies * core / cores, copies * (core + 1) / cores})
	}
	return c
}

// Places returns where each copy stands, from the model itself.
func (c *Crowd) Places() []mgl32.Vec3 { return c.places }

// Pose loops a clip, or with scene.None stands the copies at rest. They are placed as the leader is.
func (c *Crowd) Pose(leader *Poser, clip int, seconds float64) []*scene.Pose {
	c.leader, c.clip, c.seconds = leader, clip, seconds
	c.done.Add(len(c.shares))
	for i := 1; i < len(c.shares); i++ {
		crowdWork() <- &c.shares[i]
	}
	c.shares[0].pose()
	c.done.Wait()
	return c.poses
}

func (s *crowdShare) pose() {
	c := s.crowd
	defer c.done.Done()
	for i := s.first; i < s.end; i++ {
		poser := c.posers[i]
		poser.Placement, poser.LockRoot = mgl32.Translate3D(c.places[i].Elem()).Mul4(c.leader.Placement), c.leader.LockRoot
		if c.clip == scene.None {
			poser.Rest()
			continue
		}
		// Steps of the golden ratio keep any two phases apart.
		length := poser.model.Clips[c.clip].Duration
		poser.PlayClip(c.clip, wrap(c.seconds+length*float64(i+1)*(math.Phi-1), length), true)
	}
}
