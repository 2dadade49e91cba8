package animator

const (
	// TicsPerSecond is the rate at which the game steps.
	TicsPerSecond = 35
	// TicSeconds is the length of one step.
	TicSeconds = 1.0 / TicsPerSecond
	// Epsilon lets a sum of tics reach a duration that it equals on paper.
	Epsilon = 1e-6
)

// A clock counts an animator's tics.
type clock struct{ tic int }

// Tic returns how many tics have been stepped.
func (c *clock) Tic() int { return c.tic }

// Now returns the time of the latest tic, in seconds.
func (c *clock) Now() float64 { return float64(c.tic) * TicSeconds }

func (c *clock) sinceTic(seconds float64) float64 { return max(0, seconds-c.Now()) }
