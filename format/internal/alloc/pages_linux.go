package alloc

import "golang.org/x/sys/unix"

func adviseHugePages(memory []byte) {
	if len(memory) > 0 {
		_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only a hint
	}
}
