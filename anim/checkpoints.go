package anim

import (
	"slices"
	"sort"

	"plinth/anim/internal/animator"
)

const (
	// checkpointTics is the most that going back replays, until the checkpoints have been thinned.
	checkpointTics = 64
	// maxCheckpoints is about two hours' worth. Beyond it, every other one goes.
	maxCheckpoints = 4096
	// valuesPerTic spaces the checkpoints of a package with many values, so that saving them costs no more than playing.
	valuesPerTic = 8
	// historyTics is how far a trimmed history reaches back at least, unless it is full before.
	historyTics = 30 * TicsPerSecond
)

// A checkpoint is a run at the start of a tic, before that tic's inputs.
type checkpoint struct {
	*animator.Checkpoint
	applied int
	history historyMark
}

// checkpoints are in the order of their tics. The first is at 0.
type checkpoints struct {
	list    []checkpoint
	spacing int
}

// before returns the latest one at or before a tic.
func (c *checkpoints) before(tic int) *checkpoint {
	after := sort.Search(len(c.list), func(i int) bool { return c.list[i].Tic() > tic })
	return &c.list[max(0, after-1)]
}

func (c *checkpoints) dropAfter(tic int) {
	after := sort.Search(len(c.list), func(i int) bool { return c.list[i].Tic() > tic })
	c.list = slices.Delete(c.list, after, len(c.list))
}

func (c *checkpoints) due(tic int) bool {
	last := c.list[len(c.list)-1]
	return tic-last.Tic() >= max(c.spacing, last.Size()/valuesPerTic)
}

func (c *checkpoints) add(made checkpoint) {
	if len(c.list) == maxCheckpoints {
		for i := range maxCheckpoints / 2 {
			c.list[i] = c.list[2*i]
		}
		c.list = slices.Delete(c.list, maxCheckpoints/2, maxCheckpoints)
		c.spacing *= 2
	}
	c.list = append(c.list, made)
}

func (r *Run) saveCheckpoint() {
	r.checkpoints.add(checkpoint{r.animator.Checkpoint(), r.applied, r.history.mark()})
}

// restore goes to the latest checkpoint at or before a tic. Where the history of the time before that has been trimmed,
// it goes further back, so that playing on writes it again.
func (r *Run) restore(tic int) {
	saved := r.checkpoints.before(tic)
	if !r.history.covers(r.checkpoints.before(saved.Tic()-historyTics).history, saved.history) {
		saved = r.checkpoints.before(saved.Tic() - 2*historyTics)
		r.history.restartAt(saved.history)
	}
	r.history.returnTo(saved.history)
	r.animator.Restore(saved.Checkpoint)
	r.applied = saved.applied
}

// logChanged forgets what the run has done from a tic on. A Seek must follow.
func (r *Run) logChanged(tic int) {
	r.version++
	r.checkpoints.dropAfter(tic)
	if tic <= r.animator.Tic() {
		r.restore(tic)
	}
}

// A journal is a list of which only a stretch is kept. After going back, the items that lie ahead stay, unseen, so that a
// later checkpoint can show them again. Playing on writes over them.
type journal[T any] struct {
	items []T
	// first and end count from the start of the run: the items that were trimmed, and those that have happened.
	first, end int
}

func (j *journal[T]) visible() []T { return slices.Clip(j.items[:j.end-j.first]) }

func (j *journal[T]) add(item T) {
	if i := j.end - j.first; i < len(j.items) {
		j.items[i] = item
	} else {
		j.items = append(j.items, item)
	}
	j.end++
}

// covers reports whether it has the items between two counts.
func (j *journal[T]) covers(from, to int) bool { return j.first <= from && to <= j.first+len(j.items) }

func (j *journal[T]) restartAt(count int) {
	*j = journal[T]{items: j.items[:0], first: count, end: count}
}

// trim keeps at least that many of the latest items; 0 keeps all.
func (j *journal[T]) trim(keep int) {
	if count := j.end - j.first; keep > 0 && count > 2*keep {
		j.items = slices.Delete(j.items, 0, count-keep)
		j.first += count - keep
	}
}
