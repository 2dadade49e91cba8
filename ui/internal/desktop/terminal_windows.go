package desktop

import (
	"os"

	"golang.org/x/sys/windows"
)

// JoinTerminal lets a program that has no console of its own print in the one that it was started from.
func JoinTerminal() {
	const parentProcess = ^uint32(0)
	if joined, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(uintptr(parentProcess)); joined == 0 {
		return
	}
	for _, stream := range []**os.File{&os.Stdout, &os.Stderr} {
		var mode uint32
		if isConnected(*stream) && windows.GetConsoleMode(windows.Handle((*stream).Fd()), &mode) != nil {
			continue // it is redirected
		}
		if console, err := os.OpenFile("CONOUT$", os.O_RDWR, 0); err == nil {
			*stream = console
		}
	}
}

func isConnected(stream *os.File) bool {
	kind, err := windows.GetFileType(windows.Handle(stream.Fd()))
	return err == nil && kind != windows.FILE_TYPE_UNKNOWN
}

// Alert shows a message in a box, unless standard error can be read.
func Alert(message string) {
	text, err := windows.UTF16PtrFromString(message)
	if err == nil && !isConnected(os.Stderr) {
		_, _ = windows.MessageBox(0, text, windows.StringToUTF16Ptr("Plinth"), windows.MB_ICONERROR)
	}
}
