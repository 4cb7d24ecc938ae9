package driver

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/text"
)

// libraries turns what users give for --icd into libraries to load: each is a library's path or bare name, an
// .icd file, or a folder of .icd files.
func libraries(icds []string) ([]string, error) {
	var all []string
	seen := map[string]bool{}
	for _, icd := range icds {
		found, err := librariesOf(icd)
		if err != nil {
			return nil, fmt.Errorf("OpenCL driver %s: %w", text.Quote(icd), err)
		}
		for _, library := range found {
			if !seen[library] {
				seen[library] = true
				all = append(all, library)
			}
		}
	}
	return all, nil
}

// registeredLibraries lists the drivers that the loaders of Linux look for, and the .icd files that name none.
// Other systems keep no such files.
func registeredLibraries() (names, problems []string) {
	if runtime.GOOS != "linux" {
		return nil, nil
	}
	entries := filepath.SplitList(os.Getenv("OCL_ICD_FILENAMES"))
	folder := cmp.Or(os.Getenv("OPENCL_VENDOR_PATH"), "/etc/OpenCL/vendors")
	chosen := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), folder)
	files, err := os.ReadDir(chosen)
	switch {
	case err == nil:
		for _, file := range files {
			if isICDFile(file.Name()) {
				entries = append(entries, filepath.Join(chosen, file.Name()))
			}
		}
	case chosen == folder:
	case isICDFile(chosen) && chosen == filepath.Base(chosen) && exists(filepath.Join(folder, chosen)):
		entries = append(entries, filepath.Join(folder, chosen))
	default:
		entries = append(entries, chosen)
	}
	for _, entry := range entries {
		found, err := librariesOf(entry)
		switch {
		case err != nil:
			problems = append(problems, fmt.Sprintf("the registered OpenCL driver %s: %v", entry, err))
		case !slices.Contains(names, found[0]):
			names = append(names, found[0])
		}
	}
	return names, problems
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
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
