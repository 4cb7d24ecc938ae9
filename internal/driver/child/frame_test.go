package child

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
)

func framed(t testing.TB, writes ...[]byte) []byte {
	var stream bytes.Buffer
	w := &frameWriter{w: &stream}
	for _, p := range writes {
		if n, err := w.Write(p); n != len(p) || err != nil {
			t.Fatalf("Write of %d bytes = %d, %v", len(p), n, err)
		}
	}
	return stream.Bytes()
}

func unframed(stream []byte) ([]byte, error) {
	return io.ReadAll(&frameReader{r: bytes.NewReader(stream)})
}

func TestFramesCarryAnySize(t *testing.T) {
	for _, n := range []int{0, 1, maxPayload - 1, maxPayload, maxPayload + 1, 2*maxPayload + 7} {
		want := make([]byte, n)
		_, _ = rand.NewChaCha8([32]byte{}).Read(want)
		if got, err := unframed(framed(t, want)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%d bytes came back as %d, with error %v", n, len(got), err)
		}
	}
}

func TestEveryFlippedBitIsCaught(t *testing.T) {
	stream := framed(t, []byte("first"), []byte("second"))
	for bit := range 8 * len(stream) {
		damaged := bytes.Clone(stream)
		damaged[bit/8] ^= 1 << (bit % 8)
		if got, err := unframed(damaged); !errors.Is(err, errGarbled) || len(got) > 0 && string(got) != "first" {
			t.Fatalf("bit %d: read %q, %v", bit, got, err)
		}
	}
}

func TestLostRepeatedAndCutFramesAreCaught(t *testing.T) {
	stream := framed(t, []byte("a"), []byte("b"))
	first, second := stream[:len(stream)/2], stream[len(stream)/2:]
	for name, test := range map[string]struct {
		stream []byte
		want   error
	}{
		"lost":             {second, errGarbled},
		"repeated":         {bytes.Repeat(first, 2), errGarbled},
		"cut in header":    {first[:5], io.ErrUnexpectedEOF},
		"cut after header": {first[:headerSize], io.ErrUnexpectedEOF},
	} {
		if _, err := unframed(test.stream); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

// FuzzFrames puts junk into a stream. Whatever is then read must be a start of what was written, and all of
// it unless there is an error.
func FuzzFrames(f *testing.F) {
	f.Add([]byte("request"), []byte("reply"), []byte("warning: from the driver\n"), uint16(23))
	f.Add([]byte{0}, []byte{}, []byte("clim\xff\xff\xff\x7f01234567"), uint16(0))
	f.Fuzz(func(t *testing.T, a, b, junk []byte, at uint16) {
		if _, err := unframed(junk); err == nil && len(junk) > 0 {
			t.Skip("the junk is a stream itself")
		}
		stream, want := framed(t, a, b), bytes.Join([][]byte{a, b}, nil)
		cut := int(at) % (len(stream) + 1)
		reader := &frameReader{r: bytes.NewReader(bytes.Join([][]byte{stream[:cut], junk, stream[cut:]}, nil))}
		got, err := io.ReadAll(reader)
		if !bytes.HasPrefix(want, got) || (err == nil) != (len(junk) == 0) || err == nil && len(got) != len(want) {
			t.Errorf("wrote %q and read %q, %v", want, got, err)
		}
		if cap(reader.buf) > maxPayload {
			t.Errorf("allocated %d bytes", cap(reader.buf))
		}
	})
}
