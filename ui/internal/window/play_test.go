//go:build linux

package window

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/panels"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/world"
)

func stateNamed(s snapshot, name string) scene.State {
	return s.States[slices.IndexFunc(s.States, func(state scene.State) bool { return state.Name == name })]
}

func TestFromClipsToASteeredCharacterAndAReplay(t *testing.T) {
	d := newDesk(t)
	model := filepath.Join(filepath.Dir(d.demoCopy()), "steerable_pip.md5mesh")
	d.must(os.Remove(model + ".dei"))
	d.launch(model)
	d.click("tab Blend space")
	d.click("Make a blend space")
	d.awaitPlaying("idle")
	d.press("space")
	run := stateNamed(d.now(), scene.MovementState).Sequences[2].Velocity
	d.drag("point run", 1, 0, 30)
	d.await("the run at a lower speed, still in line", func(s snapshot) bool {
		moved := stateNamed(s, scene.MovementState).Sequences[2].Velocity
		return moved[0] == 0 && moved[1] < run[1] && moved[1] > 0.6*run[1]
	})

	d.click("tab States")
	d.choose("Add a state…", "attack")
	d.choose("Add a state…", "death")
	d.click("sequence ATTACK 0")
	d.click("Upper body only")
	d.click("its state")
	d.choose("play key", "J")
	d.click("tab Graph")
	d.point("node ATTACK", 0.5)
	at := d.now().Landmarks
	d.drag("node DEATH", 1, at["node ATTACK"].Min.X-at["node DEATH"].Min.X, 0)
	d.click("connect ends")
	d.await("the edge", func(s snapshot) bool { return fmt.Sprint(stateNamed(s, "ATTACK").EndedBy) == "[DEATH]" })

	d.press("p")
	d.point("play legend", 0.5)
	d.xdotool("keydown", "w")
	d.awaitPlaying("walk")
	d.xdotool("keydown", "Shift_L")
	d.awaitPlaying("run")
	d.xdotool("key", "j")
	attacked := d.await("the attack", func(s snapshot) bool { return playing(s) == "run attack" }).Time
	d.await("a little of it", func(s snapshot) bool { return s.Time > attacked+0.1 && s.View.Floor.Scroll[1] != 0 })
	d.xdotool("key", "1")
	d.awaitPlaying("death")
	d.xdotool("keyup", "w", "keyup", "Shift_L", "key", "j")
	d.settle()
	d.press("Escape")
	if s := d.await("the end of play mode", func(s snapshot) bool { return !s.Playing }); playing(s) != "death" {
		t.Errorf("after the death, %s plays", playing(s))
	}

	d.click("Runs…")
	d.point("run name", 0.5)
	d.xdotool("type", "duel")
	d.press("Return")
	d.click("Revive")
	d.awaitPlaying("idle")
	d.press("ctrl+s")
	d.await("the saved run", func(snapshot) bool {
		text, _ := os.ReadFile(model + ".dei")
		return strings.Contains(string(text), "scenario duel")
	})
	d.click("Runs…")
	d.click("replay duel")
	d.awaitPlaying("run attack")
	d.awaitPlaying("death")
}

func TestAGamepadsAxesAndButtons(t *testing.T) {
	var state glfw.GamepadState
	state.Axes = [6]float32{glfw.AxisLeftX: 0.5, glfw.AxisLeftY: -1, glfw.AxisRightX: -0.25, glfw.AxisRightY: 1, glfw.AxisLeftTrigger: -1, glfw.AxisRightTrigger: 0.5}
	state.Buttons[glfw.ButtonX] = glfw.Press
	if got, want := fmt.Sprint(gamepadOf(&state)), "{[0.5 1] [-0.25 -1] [X Right trigger]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAGamepadSteersAndTriggers(t *testing.T) {
	w := newBareWindow(t)
	w.panels = panels.New(w.app, func(command app.Command) { w.must(w.app.Do(command)) }, settings.Settings{})
	var pad panels.Gamepad
	w.panels.Graphics = &w.viewport
	w.panels.Gamepad = func() (panels.Gamepad, bool) { return pad, true }
	w.open("../../../assets/demo/steerable_pip.md5mesh")
	w.must(w.app.Do(app.InWorld(world.SetSteering{On: true})))
	for _, pad = range []panels.Gamepad{
		{Left: [2]float64{0.1, -0.1}}, // within the dead zone
		{Left: [2]float64{0, 0.575}, Held: []string{"A"}},
		{Left: [2]float64{0, 0.58}, Held: []string{"A"}},
		{Right: [2]float64{-1, 0}, Held: []string{"Y", "Start"}},
	} {
		w.frames(2)
		w.app.World.Advance(0.2)
	}
	got := strings.Join(w.app.World.Active().Playback.Run.Scenario("", 0).Inputs, ", ")
	// The stick is half way from the dead zone to its end, and the run is at 61.
	if want := "0.2 velocity 0 30.5, 0.2 trigger ATTACK, 0.6 velocity 0 0, 0.6 turn 150, 0.6 trigger DEATH, 0.6 reset"; got != want {
		t.Errorf("the log is\n%s, and not\n%s", got, want)
	}
}
