package imagecodec

import (
	"bytes"
	"image"
	"image/png"
)

const (
	// pngStart is all that comes before the size, which the depth and the colour type follow.
	pngStart               = "\x89PNG\r\n\x1a\n\x00\x00\x00\x0dIHDR"
	pngDepthAt, pngColorAt = 24, 25
)

func isPNG(data []byte) bool { return bytes.HasPrefix(data, []byte("\x89PNG")) }

func pngSize(data []byte) (width, height int, err error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && !bytes.HasPrefix(data, []byte(pngStart)) {
		err = png.FormatError("it does not begin with its header")
	}
	return config.Width, config.Height, err
}

// decodePNG first refuses more pixels than the file can inflate to, which the library would allocate unseen.
func decodePNG(data []byte) (image.Image, error) {
	width, height, err := pngSize(data)
	if err != nil {
		return nil, err
	}
	channels := map[byte]int{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[data[pngColorAt]]
	if width/8*channels*int(data[pngDepthAt]) > maxInflation*len(data)/max(1, height) {
		return nil, errTooShort
	}
	return png.Decode(bytes.NewReader(data))
}
