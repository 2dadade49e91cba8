package desktop

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

const maxPath = 32768

var (
	comdlg32 = windows.NewLazySystemDLL("comdlg32.dll")
	user32   = windows.NewLazySystemDLL("user32.dll")

	// Callbacks are never freed, so there is one for all dialogs.
	closeWindow = windows.NewCallback(func(window, _ uintptr) uintptr {
		const closeMessage = 0x10
		_, _, _ = user32.NewProc("PostMessageW").Call(window, closeMessage, 0, 0)
		return 1
	})
)

// openFileName is OPENFILENAMEW.
type openFileName struct {
	size                         uint32
	owner, instance              uintptr
	filter, customFilter         *uint16
	maxCustomFilter, filterIndex uint32
	file                         *uint16
	maxFile                      uint32
	fileTitle                    *uint16
	maxFileTitle                 uint32
	initialFolder, title         *uint16
	flags                        uint32
	fileOffset, extensionOffset  uint16
	defaultExtension             *uint16
	_                            [4]uintptr
	_                            [2]uint32
}

// browseInfo is BROWSEINFOW.
type browseInfo struct {
	owner, root        uintptr
	displayName, title *uint16
	flags              uint32
	_                  [3]uintptr
}

// Ask shows the dialog, and waits for the path. That is empty if the dialog is cancelled.
func (d Dialog) Ask(ctx context.Context) (string, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED) == nil {
		defer windows.CoUninitialize()
	}
	thread := windows.GetCurrentThreadId()
	defer context.AfterFunc(ctx, func() { _, _, _ = user32.NewProc("EnumThreadWindows").Call(uintptr(thread), closeWindow, 0) })()
	path := make([]uint16, maxPath)
	if d.Purpose == ReadFolder {
		return d.askForFolder(path), nil
	}
	return d.askForFile(path)
}

// wide keeps the zeros inside a text, which part a dialog's filters.
func wide(text string) *uint16 { return &utf16.Encode([]rune(text + "\x00"))[0] }

func (d Dialog) askForFile(path []uint16) (string, error) {
	const askBeforeReplacing, hideReadOnly, keepWorkingFolder, folderMustExist, fileMustExist = 0x2, 0x4, 0x8, 0x800, 0x1000
	copy(path[:len(path)-1], utf16.Encode([]rune(d.Name)))
	request := openFileName{
		owner: d.Owner, file: &path[0], maxFile: maxPath, initialFolder: wide(d.Folder), title: wide(d.Title),
		filter: wide(d.Kind + "\x00*" + strings.Join(d.Extensions, ";*") + "\x00All files\x00*.*\x00"),
		flags:  hideReadOnly | keepWorkingFolder | folderMustExist,
	}
	request.size = uint32(unsafe.Sizeof(request))
	call := "GetOpenFileNameW"
	if d.Purpose == WriteFile {
		call = "GetSaveFileNameW"
		request.defaultExtension = wide(strings.TrimPrefix(d.Extensions[0], "."))
		request.flags |= askBeforeReplacing
	} else {
		request.flags |= fileMustExist
	}
	if chosen, _, _ := comdlg32.NewProc(call).Call(uintptr(unsafe.Pointer(&request))); chosen != 0 {
		return windows.UTF16ToString(path), nil
	}
	if code, _, _ := comdlg32.NewProc("CommDlgExtendedError").Call(); code != 0 {
		return "", fmt.Errorf("%s failed with code %#x", call, code)
	}
	return "", nil
}

func (d Dialog) askForFolder(path []uint16) string {
	const onlyRealFolders, withTextField, resizable = 0x1, 0x10, 0x40
	request := browseInfo{owner: d.Owner, displayName: &path[0], title: wide(d.Title), flags: onlyRealFolders | withTextField | resizable}
	item, _, _ := shell32.NewProc("SHBrowseForFolderW").Call(uintptr(unsafe.Pointer(&request)))
	if item == 0 {
		return ""
	}
	_, _, _ = shell32.NewProc("SHGetPathFromIDListW").Call(item, uintptr(unsafe.Pointer(&path[0])))
	_, _, _ = shell32.NewProc("ILFree").Call(item)
	return windows.UTF16ToString(path)
}
