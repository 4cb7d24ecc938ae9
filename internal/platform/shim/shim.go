// Package shim holds the OpenCL library that programs load under `climage run`, ready-built from
// c/shim.c. It serves both as a driver, for a program that brings its own ICD loader, and in place of
// the loader, which would follow a garbage handle and which a machine without drivers may lack.
package shim

//go:generate go run gen.go

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
)

//go:embed linux-amd64.so linux-arm64.so
var built embed.FS

// Architectures are those that there is a library for, by Go's names.
var Architectures = []string{"amd64", "arm64"}

// MaxSocketPath is the longest path of a Unix socket, in bytes.
const MaxSocketPath = 107

// placeholder is what shim.c has in place of the socket's path.
const placeholder = "<the path of the socket>"

// Library returns the library for an architecture, set to connect to a socket.
func Library(architecture, socket string) ([]byte, error) {
	if len(socket) > MaxSocketPath {
		return nil, fmt.Errorf("the socket's path, %s, is longer than %d bytes", socket, MaxSocketPath)
	}
	library, err := built.ReadFile("linux-" + architecture + ".so")
	if err != nil {
		return nil, err
	}
	before, _, _ := bytes.Cut(library, []byte(placeholder))
	copy(library[len(before):], socket+"\x00")
	return library, nil
}

// Digest identifies the sources of a library: shim.c, which is given, and the entries.
func Digest(source []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(bytes.Clone(source), Entries)))
}
