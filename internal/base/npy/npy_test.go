package npy

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
)

func file(dictionary, data string) string {
	return Signature + "\x01\x00" + string([]byte{byte(len(dictionary)), 0}) + dictionary + data
}

var fortranBigEndian = file("{'descr': '>u2', 'fortran_order': True, 'shape': (2, 3), }", "\x00\x01\x00\x04\x00\x02\x00\x05\x00\x03\x00\x06")

func TestReadGivesCOrderAndLittleEndian(t *testing.T) {
	a, err := Read(strings.NewReader(fortranBigEndian), 12)
	if err != nil || !bytes.Equal(a.Data, []byte{1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0}) || !slices.Equal(a.Shape, []int{2, 3}) {
		t.Errorf("got %+v and %v", a, err)
	}
}

func TestReadRefuses(t *testing.T) {
	if _, err := Read(strings.NewReader(fortranBigEndian), 11); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := Read(strings.NewReader(fortranBigEndian[:len(fortranBigEndian)-1]), 12); !errors.Is(err, ErrDamaged) {
		t.Errorf("cut short: %v", err)
	}
	if _, err := Read(strings.NewReader(fortranBigEndian+"x"), 12); err == nil {
		t.Error("a byte after the array was accepted")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fortranBigEndian)
	f.Fuzz(func(t *testing.T, content string) {
		a, err := Read(strings.NewReader(content), 1<<20)
		if err != nil || len(a.Shape) > 32 {
			return
		}
		var written bytes.Buffer
		if err := a.Write(&written); err != nil {
			t.Fatal(err)
		}
		again, err := Read(&written, 1<<20)
		if err != nil || !bytes.Equal(again.Data, a.Data) || !slices.Equal(again.Shape, a.Shape) {
			t.Errorf("%+v comes back as %+v and %v", a, again, err)
		}
	})
}
