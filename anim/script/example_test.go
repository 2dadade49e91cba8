package script_test

import (
	"fmt"
	"log"

	"plinth/anim/script"
)

// A script reads and writes only the record that it is given.
func Example() {
	program, err := script.Parse("wounded = health < 20\nprint 'health is', health", script.Place{File: "Info.dei", Line: 12})
	if err != nil {
		log.Fatal(err)
	}
	globals := &script.Record{}
	globals.Set("health", script.Number(15))
	machine := script.Machine{Print: func(line string) { fmt.Println(line) }}
	if _, err := machine.Run(program, globals, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println("wounded:", script.Truth(globals.Get("wounded")))
	// Output:
	// health is 15
	// wounded: true
}
