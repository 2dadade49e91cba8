// Generate writes the demo models, the icons and the licence notices into the current folder.
// Run it with "go generate ./assets".
package main

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"log"
	"os"
	"path"
	"path/filepath"
)

// robotFolder also holds Info.dei, which is written by hand.
const robotFolder = "demo/org.plinth.demo.pack"

// steerableRobot has a sidecar, which is written by hand too.
const steerableRobot = "demo/steerable_pip"

func main() {
	files := map[string][]byte{
		"icon.svg": iconSVG(), "icon.png": encode(iconImage(iconSide)), "windows/icon.ico": iconICO(), "macos/icon.icns": iconICNS(),
		"demo/rigged_lamp.dmf": lampDMF(), "NOTICES.txt": notices(),
	}

	robot := newRobot()
	files[robotFolder+"/pip.md5mesh"] = robot.md5Mesh()
	for _, c := range clips {
		files[robotFolder+"/pip_"+c.name+".md5anim"] = robot.md5Anim(c)
	}
	files[steerableRobot+".md5mesh"] = bytes.ReplaceAll(robot.md5Mesh(), []byte(`shader "`), []byte(`shader "`+path.Base(robotFolder)+"/"))
	for _, c := range steerableClips {
		files[steerableRobot+"_"+c.name+".md5anim"] = robot.md5Anim(c)
	}
	for suffix, img := range robot.paint() {
		files[robotFolder+"/pip_"+suffix+".png"] = encode(img)
	}
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, content, 0o644)); err != nil {
			log.Fatal(err)
		}
	}
}

func encode(img image.Image) []byte {
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&encoded, img); err != nil {
		log.Fatal(err)
	}
	return encoded.Bytes()
}
