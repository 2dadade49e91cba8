// Package assets holds the files that are built into Plinth. The demo, the icons and the licence
// notices are made by ./generate.
package assets

import "embed"

//go:generate go run ./generate

// DemoFolder is the folder of Demo that holds the models.
const DemoFolder = "demo"

var (
	// Demo holds a package with an animated character, and a rigged DMF.
	//go:embed demo
	Demo embed.FS

	// Version is the release's number, and a line break.
	//go:embed version.txt
	Version string

	// IconPNG is the program's icon, 128 pixels a side.
	//go:embed icon.png
	IconPNG []byte

	// IconSVG is the program's icon at any size.
	//go:embed icon.svg
	IconSVG []byte

	// DesktopEntry is the freedesktop.org entry for a program that is on the PATH.
	//go:embed plinth.desktop
	DesktopEntry []byte

	// MIMETypes declares the file types that desktops do not know.
	//go:embed plinth.xml
	MIMETypes []byte
)
