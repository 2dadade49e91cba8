// Package viewer is the state of the program, and the commands that change it. It knows neither OpenGL nor ImGui,
// so the window, the headless commands and the tests all drive the same thing:
//
//	v := viewer.New(viewer.Config{})
//	defer v.Close()
//	err := v.Do(viewer.Open{Paths: []string{"bat.pack"}})
//	err = v.Wait(ctx)
//	err = v.Do(viewer.Trigger{State: "BAT_DIE1"})
//	v.Advance(0.5)
//
// Only one goroutine may use a viewer. Its fields are for reading.
package viewer

import (
	"context"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// Config is what a viewer is made with.
type Config struct {
	Options format.Options
	// Interactive makes a model play when it opens, and keeps the animator's log from growing for ever.
	Interactive bool
	// Watch reloads the model on view when its files change.
	Watch bool
	// Prepare, if set, gets each model on the goroutine that loaded it. The function that it returns is called on
	// the viewer's own, and may find problems with the model or refuse it.
	Prepare func(*scene.Model) (adopt func() ([]scene.Diagnostic, error))
	// Wake, if set, is called from any goroutine when Poll has something to do.
	Wake func()
}

// A Viewer holds the open files, the model on view and how it is looked at.
type Viewer struct {
	Library      []*Entry
	Subject      *Subject // nil until something has loaded
	View         scene.View
	Up           Axis
	RootMotion   RootMotion
	Onion        OnionSkin
	Tessellation anim.Tessellation
	// Failures are why the latest files did not open.
	Failures  []error
	Question  *Question // nil if none is open
	Quitting  bool
	Exporting *Exporting // nil if there is none to show

	config Config
	aspect float32
	// framed says that the camera has not been moved by hand, so it keeps the model in view as the picture resizes.
	framed bool
	// The root's travel when the model was surveyed, and how far the camera has followed it since.
	surveyedAt, followed mgl32.Vec3

	drafts           []*Draft
	relinked         map[draftKey]map[string]string // image files, by texture
	notice           string
	tour             tour
	watcher          *watcher
	changedMeanwhile bool // files did, while something was loading

	context context.Context
	stop    context.CancelFunc
	loads   []*load
	events  chan func()
	workers sync.WaitGroup
}

// An Entry is an open file or folder.
type Entry struct {
	Path    string // empty for the demo
	Catalog *format.Catalog
}

// A Command is one change to a viewer.
type Command interface{ apply(v *Viewer) error }

// New returns a viewer with nothing open.
func New(config Config) *Viewer {
	v := &Viewer{config: config, aspect: 1, framed: true, events: make(chan func(), 16)}
	v.View = scene.View{Camera: scene.NewCamera(), Lighting: scene.StudioLighting()}
	v.Tessellation.Divisions = anim.DefaultDivisions
	v.context, v.stop = context.WithCancel(context.Background())
	return v
}

// Close cancels what is loading, and waits for it to end.
func (v *Viewer) Close() {
	v.stop()
	v.workers.Wait()
}

// Do applies commands in order, as far as the first that fails.
func (v *Viewer) Do(commands ...Command) error {
	for _, command := range commands {
		if err := command.apply(v); err != nil {
			return err
		}
		v.place()
	}
	return nil
}

// Fail shows an error where the reasons for files that did not open are shown.
type Fail struct{ Err error }

func (c Fail) apply(v *Viewer) error {
	// A fault in drawing comes again with every frame.
	if !slices.ContainsFunc(v.Failures, func(err error) bool { return err.Error() == c.Err.Error() }) {
		v.Failures = append(v.Failures, c.Err)
	}
	return nil
}

// Dismiss forgets the failures.
type Dismiss struct{}

func (Dismiss) apply(v *Viewer) error {
	v.Failures = nil
	return nil
}
