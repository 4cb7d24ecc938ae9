package platform

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc"
)

// binaryType is a cl_program_binary_type.
type binaryType uint32

const (
	noBinary         binaryType = 0
	objectBinary     binaryType = 1
	libraryBinary    binaryType = 2
	executableBinary binaryType = 4
)

// programBinary is a program's binary: its sources, with their options and headers. Findings in a
// program that comes from a cache thus still have their lines.
type programBinary struct {
	Type        binaryType
	Units       []clc.Source
	LinkOptions string
}

const binaryVersion = 1

// storedBinary is a binary as JSON. Texts are bytes, since a source need not be UTF-8.
type storedBinary struct {
	Version     int          `json:"climage_binary"`
	Type        binaryType   `json:"type"`
	Units       []storedUnit `json:"units"`
	LinkOptions string       `json:"link_options"`
}

type storedUnit struct {
	Name    string            `json:"name"`
	Dir     string            `json:"dir"`
	Options []byte            `json:"options"`
	Text    []byte            `json:"text"`
	Headers map[string][]byte `json:"headers"`
	Files   map[string][]byte `json:"files"`
}

// convertTexts never returns nil, which as [clc.Source.Files] would let a binary read the disk.
func convertTexts[To, From string | []byte](texts map[string]From) map[string]To {
	converted := map[string]To{}
	for name, content := range texts {
		converted[name] = To(content)
	}
	return converted
}

func (b programBinary) bytes() []byte {
	if b.Type == noBinary {
		return nil
	}
	stored := storedBinary{Version: binaryVersion, Type: b.Type, LinkOptions: b.LinkOptions}
	for _, u := range b.Units {
		stored.Units = append(stored.Units, storedUnit{
			u.Name, u.Dir, []byte(u.Options), []byte(u.Text), convertTexts[[]byte](u.Headers), convertTexts[[]byte](u.Files),
		})
	}
	data, _ := json.Marshal(stored) // Numbers, strings and bytes cannot fail.
	return data
}

func parseBinary(data []byte) (programBinary, error) {
	var stored storedBinary
	err := json.Unmarshal(bytes.TrimRight(data, "\x00"), &stored)
	knownType := slices.Contains([]binaryType{objectBinary, libraryBinary, executableBinary}, stored.Type)
	switch {
	case stored.Version > binaryVersion:
		return programBinary{}, clerr.Errorf(clerr.InvalidBinary, "the binary: %v", text.NewerVersion(stored.Version, binaryVersion))
	case err != nil || stored.Version < 1 || !knownType || len(stored.Units) == 0:
		return programBinary{}, clerr.Errorf(clerr.InvalidBinary, "the binary is damaged, or is not one of climage's")
	}
	b := programBinary{Type: stored.Type, LinkOptions: stored.LinkOptions}
	for _, u := range stored.Units {
		b.Units = append(b.Units, clc.Source{
			Name: u.Name, Dir: u.Dir, Options: string(u.Options), Text: string(u.Text),
			Headers: convertTexts[string](u.Headers), Files: convertTexts[string](u.Files),
		})
	}
	return b, nil
}
