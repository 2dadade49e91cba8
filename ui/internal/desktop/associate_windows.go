package desktop

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	classes     = `Software\Classes\`
	programID   = "Plinth.Model"
	application = `Applications\plinth.exe`
	// previousDefault names the value that keeps an extension's default from before Plinth.
	previousDefault = programID + "_backup"
)

var shell32 = windows.NewLazySystemDLL("shell32.dll")

// Associate makes a double-click open Plinth's own formats with that executable, for this user.
func Associate(_ context.Context, executable string) (warnings []string, err error) {
	defer notifyExplorer()
	command := `"` + executable + `" "%1"`
	err = errors.Join(
		setValue(programID, "", "3D model"),
		setValue(programID+`\DefaultIcon`, "", `"`+executable+`",0`),
		setValue(programID+`\shell\open\command`, "", command),
		setValue(application, "FriendlyAppName", "Plinth"),
		setValue(application+`\shell\open\command`, "", command),
	)
	for _, ext := range Extensions() {
		err = errors.Join(err, setValue(ext+`\OpenWithProgids`, programID, ""))
	}
	for _, ext := range ownExtensions {
		if earlier := value(classes+ext, ""); earlier != "" && earlier != programID {
			err = errors.Join(err, setValue(ext, previousDefault, earlier))
		}
		err = errors.Join(err, setValue(ext, "", programID))
		// Only the user can change this one.
		chosen := value(`Software\Microsoft\Windows\CurrentVersion\Explorer\FileExts\`+ext+`\UserChoice`, "ProgId")
		if chosen != "" && chosen != programID && chosen != application {
			warnings = append(warnings, fmt.Sprintf(`you have chosen another program for %s files; change that under "Open with"`, ext))
		}
	}
	return warnings, err
}

// Dissociate undoes Associate. The programs that were the defaults before it are so again.
func Dissociate(context.Context) (warnings []string, err error) {
	defer notifyExplorer()
	for _, ext := range Extensions() {
		err = errors.Join(err, deleteValue(ext+`\OpenWithProgids`, programID))
	}
	for _, ext := range ownExtensions {
		switch earlier := value(classes+ext, previousDefault); {
		case value(classes+ext, "") != programID:
		case earlier != "":
			err = errors.Join(err, setValue(ext, "", earlier))
		default:
			err = errors.Join(err, deleteValue(ext, ""))
		}
		err = errors.Join(err, deleteValue(ext, previousDefault))
	}
	err = errors.Join(err, deleteKey(programID+`\DefaultIcon`))
	for _, key := range []string{programID, application} {
		for _, below := range []string{`\shell\open\command`, `\shell\open`, `\shell`, ""} {
			err = errors.Join(err, deleteKey(key+below))
		}
	}
	return nil, err
}

// value returns "" for one that is absent.
func value(path, name string) string {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer func() { _ = key.Close() }()
	text, _, _ := key.GetStringValue(name)
	return text
}

func setValue(class, name, text string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, classes+class, registry.SET_VALUE)
	if err == nil {
		err = errors.Join(key.SetStringValue(name, text), key.Close())
	}
	return registryError(class, err)
}

func deleteValue(class, name string) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, classes+class, registry.SET_VALUE)
	if err == nil {
		err = errors.Join(key.DeleteValue(name), key.Close())
	}
	return registryError(class, err)
}

func deleteKey(class string) error {
	return registryError(class, registry.DeleteKey(registry.CURRENT_USER, classes+class))
}

func registryError(class string, err error) error {
	if err == nil || errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return fmt.Errorf(`HKEY_CURRENT_USER\%s%s: %w`, classes, class, err)
}

func notifyExplorer() {
	const associationsChanged = 0x08000000
	_, _, _ = shell32.NewProc("SHChangeNotify").Call(associationsChanged, 0, 0, 0)
}
