// Console is plinth.com, which lies beside plinth.exe. A Windows shell does not wait for a program with a window,
// but it takes a .com first, and this one waits and passes the exit code on.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
)

func main() {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the program gets Ctrl+C too, and decides
	own, err := os.Executable()
	if err == nil {
		program := exec.Command(filepath.Join(filepath.Dir(own), "plinth.exe"), os.Args[1:]...)
		program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
		err = program.Run()
	}
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "plinth:", err)
		os.Exit(1)
	}
}
