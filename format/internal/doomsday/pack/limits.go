package pack

import "plinth/format/internal/reading"

// A few bytes of an asset can ask for a whole file, or for something on every mesh.
const maxFiles, maxPasses = 256, 256

var tooMany = reading.Error("over-limit", "Use fewer, or open it with --no-limits.")

// within returns the first items, and reports if that leaves any out.
func within[T any](l *assetLoader, items []T, most int, things string) []T {
	if err := l.job.Limits.CheckExpansion(int64(len(items)), int64(most), things); err != nil {
		l.job.Add(tooMany, l.top.where(), "%v; the rest are left out", err)
		return items[:most]
	}
	return items
}
