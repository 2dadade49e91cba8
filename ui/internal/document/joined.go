package document

import "slices"

// SetJoined takes the files that a load has joined. Unsaved edits may need one that did not load this time, so it stays.
func (d *Document) SetJoined(files []string) {
	var joined []string
	if d.Unsaved() {
		joined = slices.Clone(d.Joined)
	}
	for _, file := range files {
		if !slices.Contains(joined, file) {
			joined = append(joined, file)
		}
	}
	d.Joined = slices.DeleteFunc(joined, func(file string) bool {
		path, err := d.relativePath(file)
		return err == nil && slices.Contains(d.Setup.Animations, path)
	})
	d.added = slices.DeleteFunc(slices.Clone(d.added), func(file string) bool {
		_, err := d.relativePath(file)
		return err != nil || !slices.Contains(d.Joined, file)
	})
}

// AddJoined takes files whose clips the artist has added to the open model. That is an edit, unlike opening them with it.
func (d *Document) AddJoined(files []string) {
	files = without(files, d.Joined)
	if len(files) > 0 {
		d.added = slices.Concat(d.added, files)
		d.copied = nil
		d.SetJoined(files)
	}
}

func (d *Document) dropJoined(files []string) {
	if len(files) > 0 {
		d.Joined, d.added = without(d.Joined, files), without(d.added, files)
		d.Rejoins++
	}
}

func without(files, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return slices.Contains(unwanted, file) })
}
