package app

// A Question waits for the artist. Replying with nothing cancels.
type Question struct {
	Text    string
	Answers []Answer
	// NoCancel says that the first answer changes nothing, so that no Cancel button is needed.
	NoCancel bool
	// FileName, in the place of answers, suggests a file to write. Named makes the reply for the one that is chosen.
	FileName string
	Named    func(name string) Reply
}

// An Answer is a button, and what it does.
type Answer struct {
	Label string
	Reply Reply
}

func answer(label string, commands ...Command) Answer { return Answer{label, Reply{commands}} }

// Reply closes the question, and applies some commands.
type Reply struct{ Commands []Command }

func (c Reply) apply(a *App) error {
	a.Question = nil
	return a.Do(c.Commands...)
}

// ask opens a question that another one leads to.
type ask struct{ question *Question }

func (c ask) apply(a *App) error {
	a.Question = c.question
	return nil
}
