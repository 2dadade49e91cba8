package alloc

import "golang.org/x/sys/unix"

func preferLargePages(memory []byte) {
	if len(memory) > 0 {
		_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only a hint
	}
}
