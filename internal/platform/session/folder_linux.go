//go:build amd64 || arm64

package session

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/climage/climage/internal/platform/shim"
)

// folder holds a run's sockets and libraries. Only the user can open it.
type folder string

// The names in a folder. There is also one for each architecture, which holds its library.
const (
	platformSocket = "platform"
	keeperSocket   = "keeper"
	vendors        = "vendors"
	library        = "libOpenCL.so.1"
)

func (f folder) path(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

// remove has no one to tell of an error, and is done by both climage and the keeper.
func (f folder) remove() { _ = os.RemoveAll(string(f)) }

// newFolder takes the first place that will do, since many systems forbid code in /tmp.
func newFolder() (folder, error) {
	cache, _ := os.UserCacheDir() // It is "" if there is none.
	problems := []error{errors.New("found no place for the OpenCL library; set TMPDIR to one")}
	for _, place := range slices.Compact([]string{os.TempDir(), "/tmp", os.Getenv("XDG_RUNTIME_DIR"), "/var/tmp", cache}) {
		if place == "" {
			continue
		}
		f, err := newFolderIn(place)
		if err == nil {
			return f, nil
		}
		problems = append(problems, fmt.Errorf("%s: %w", place, err))
	}
	return "", errors.Join(problems...)
}

func newFolderIn(place string) (folder, error) {
	place, err := filepath.Abs(place)
	if err != nil {
		return "", err
	}
	var mount unix.Statfs_t
	if unix.Statfs(place, &mount) == nil && mount.Flags&unix.ST_NOEXEC != 0 {
		return "", errors.New("it is mounted with noexec")
	}
	if strings.ContainsAny(place, ":;$") {
		return "", errors.New("its path cannot stand in LD_LIBRARY_PATH")
	}
	path, err := os.MkdirTemp(place, "climage-run-")
	if err != nil {
		return "", err
	}
	f := folder(path)
	if err := f.fill(); err != nil {
		f.remove()
		return "", err
	}
	return f, nil
}

func (f folder) fill() error {
	// The dynamic linker skips a library of another architecture, so a program under an emulator works too.
	for _, architecture := range shim.Architectures {
		code, err := shim.Library(architecture, f.path(platformSocket))
		if err != nil {
			return err
		}
		err = errors.Join(f.write(architecture, library, code), os.Symlink(library, f.path(architecture, "libOpenCL.so")))
		if err != nil {
			return err
		}
	}
	return f.write(vendors, "climage.icd", []byte(f.path(runtime.GOARCH, library)+"\n"))
}

func (f folder) write(subfolder, name string, content []byte) error {
	if err := os.Mkdir(f.path(subfolder), 0o700); err != nil {
		return err
	}
	return os.WriteFile(f.path(subfolder, name), content, 0o600)
}

// environment returns this process's, changed so that every kind of loader finds the platform alone.
func (f folder) environment() []string {
	var search []string
	for _, architecture := range shim.Architectures {
		search = append(search, f.path(architecture))
	}
	if old := os.Getenv("LD_LIBRARY_PATH"); old != "" {
		search = append(search, old)
	}
	changes := map[string]string{
		keeperMarker:      "",
		"LD_LIBRARY_PATH": strings.Join(search, ":"),
		"OCL_ICD_VENDORS": f.path(vendors),
		// CUDA's loader reads only this one. Those that read both list a library once.
		"OCL_ICD_FILENAMES": f.path(runtime.GOARCH, library),
	}
	all := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		_, changed := changes[name]
		return changed
	})
	for name, value := range changes {
		if value != "" {
			all = append(all, name+"="+value)
		}
	}
	return all
}
