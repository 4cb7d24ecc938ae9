package shim

import (
	"bytes"
	"debug/elf"
	"os"
	"strings"
	"testing"
)

// CI also builds the libraries again, and compares their bytes.
func TestTheLibrariesAreCurrentAndFreestanding(t *testing.T) {
	source, err := os.ReadFile("c/shim.c")
	if err != nil {
		t.Fatal(err)
	}
	for architecture, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		library, err := Library(architecture, "/run/socket")
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Contains(library, []byte(Digest(source))) {
			t.Errorf("the library for %s is older than its sources: run go generate", architecture)
		}
		if !bytes.Contains(library, []byte("/run/socket\x00")) {
			t.Errorf("the library for %s lacks the socket's path", architecture)
		}
		file, err := elf.NewFile(bytes.NewReader(library))
		if err != nil {
			t.Fatal(err)
		}
		needed, err := file.ImportedLibraries()
		if err != nil || len(needed) > 0 || file.Machine != machine {
			t.Errorf("the library for %s is for %v, and needs %q (%v)", architecture, file.Machine, needed, err)
		}
	}
}

func TestALongSocketPathIsRefused(t *testing.T) {
	if _, err := Library("amd64", strings.Repeat("x", MaxSocketPath+1)); err == nil {
		t.Error("a path that does not fit was accepted")
	}
}
