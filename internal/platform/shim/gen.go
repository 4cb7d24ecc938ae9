//go:build ignore

// This program builds the libraries from shim.c. It needs Debian's clang-14 and lld-14, with which
// the same sources give the same bytes.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/platform/shim"
)

var targets = map[string][]string{
	"amd64": {"--target=x86_64-linux-gnu"},
	"arm64": {"--target=aarch64-linux-gnu", "-mno-outline-atomics"},
}

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	source, err := os.ReadFile("c/shim.c")
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "shim")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	for name, content := range map[string]string{"entries.h": entries(), "versions": versions()} {
		if err := os.WriteFile(filepath.Join(work, name), []byte(content), 0o666); err != nil {
			return err
		}
	}
	for _, architecture := range shim.Architectures {
		library := "linux-" + architecture + ".so"
		clang := exec.Command("clang-14", slices.Concat(targets[architecture], []string{
			"-std=gnu11", "-Os", "-Wall", "-Wextra", "-Werror", "-ffreestanding", "-fno-stack-protector", "-fno-strict-aliasing",
			"-fasynchronous-unwind-tables", "-fno-ident", "-fPIC", "-shared", "-nostdlib", "-s", "-fuse-ld=lld-14",
			"-I", work, fmt.Sprintf("-DDIGEST=%q", shim.Digest(source)),
			"-Wl,-soname,libOpenCL.so.1,-Bsymbolic,--no-undefined,--build-id=none,--hash-style=both,-z,nodelete,-z,noexecstack",
			"-Xlinker", "--version-script=" + filepath.Join(work, "versions"),
			"-o", library, "c/shim.c",
		})...)
		clang.Stderr = os.Stderr
		if err := clang.Run(); err != nil {
			return fmt.Errorf("building %s: %w", library, err)
		}
		if err := os.Chmod(library, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func entries() string {
	var b strings.Builder
	for slot, entry := range shim.Entries {
		failure := clerr.OutOfResources
		if entry.ReturnsPointer() {
			failure = 0
		}
		fmt.Fprintf(&b, "ENTRY(%d, %s, %d)\n", slot, entry.Name, int(failure))
	}
	return b.String()
}

// versions returns the linker's script of symbol versions, which programs that were linked with a loader ask for.
func versions() string {
	names := map[string][]string{}
	for _, entry := range shim.Entries {
		names[entry.Version] = append(names[entry.Version], entry.Name)
	}
	var b strings.Builder
	for _, version := range slices.Sorted(maps.Keys(names)) {
		fmt.Fprintf(&b, "%s { global: %s; };\n", version, strings.Join(names[version], "; "))
	}
	return b.String()
}
