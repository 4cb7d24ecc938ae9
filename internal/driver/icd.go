package driver

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/climage/climage/internal/base/text"
)

// libraries turns what users give for --icd into libraries to load: each is a library's path or bare name, an
// .icd file, or a folder of .icd files. With none it returns "", which stands for the registered drivers.
func libraries(icds []string) ([]string, error) {
	if len(icds) == 0 {
		return []string{""}, nil
	}
	var all []string
	seen := map[string]bool{}
	for _, icd := range icds {
		found, err := librariesOf(icd)
		if err != nil {
			return nil, fmt.Errorf("OpenCL driver %s: %w", text.Quote(icd), err)
		}
		for _, library := range found {
			if !seen[library] {
				all, seen[library] = append(all, library), true
			}
		}
	}
	return all, nil
}

func librariesOf(path string) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && path == filepath.Base(path) && !isICDFile(path):
		return []string{path}, nil // for the system to search
	case err != nil:
		return nil, errors.Unwrap(err)
	case info.IsDir():
		return librariesIn(path)
	case isICDFile(path):
		library, err := readICDFile(path)
		return []string{library}, err
	}
	// A path without a slash would be searched for instead.
	path, err = filepath.Abs(path)
	return []string{path}, err
}

func isICDFile(path string) bool { return strings.EqualFold(filepath.Ext(path), ".icd") }

func librariesIn(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, entry := range entries {
		if isICDFile(entry.Name()) {
			library, err := readICDFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", text.Quote(entry.Name()), err)
			}
			all = append(all, library)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("the folder holds no .icd file")
	}
	return all, nil
}

// readICDFile returns the library that an .icd file names on its first line.
func readICDFile(path string) (string, error) {
	const longestPath = 4096
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	content, err := io.ReadAll(io.LimitReader(text.Decode(f), longestPath))
	if err != nil {
		return "", err
	}
	line, _, _ := strings.Cut(strings.TrimSpace(string(content)), "\n")
	line = strings.TrimSpace(line)
	if line == "" || strings.ContainsRune(line, 0) {
		return "", errors.New("an .icd file holds the name of a library, and this one does not")
	}
	return line, nil
}
