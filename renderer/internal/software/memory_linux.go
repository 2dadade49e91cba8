package software

import "syscall"

// TextureBudget returns how many bytes of textures the computer can hold beside the decoded images: half its memory.
// Linux grants any allocation, and kills the process when that is used.
func TextureBudget() int {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return 0
	}
	return int(info.Totalram) * int(info.Unit) / 2
}
