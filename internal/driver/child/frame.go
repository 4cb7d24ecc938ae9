package child

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// A frame is a header of four little-endian words and then its payload:
//
//	magic | payload length | checksum of the payload | checksum of the header
//
// The header's checksum covers the frame's number in the stream too, so a lost or repeated frame shows.
// It is apart from the payload's so that a damaged length is never waited for.
const (
	frameMagic = 0x6d696c63 // "clim"
	headerSize = 16
	maxPayload = 1 << 20
)

// errGarbled marks bytes that the other side's frameWriter did not write.
var errGarbled = errors.New("garbled message")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func headerSum(header []byte, number uint32) uint32 {
	return crc32.Update(number, castagnoli, header[:headerSize-4])
}

// frameWriter cuts a stream into frames.
type frameWriter struct {
	w      io.Writer
	number uint32
	buf    []byte
}

func (f *frameWriter) Write(p []byte) (int, error) {
	for done := 0; done < len(p); {
		payload := p[done:min(len(p), done+maxPayload)]
		b := binary.LittleEndian.AppendUint32(f.buf[:0], frameMagic)
		b = binary.LittleEndian.AppendUint32(b, uint32(len(payload)))
		b = binary.LittleEndian.AppendUint32(b, crc32.Checksum(payload, castagnoli))
		b = binary.LittleEndian.AppendUint32(b, headerSum(b, f.number))
		b = append(b, payload...)
		f.buf = b
		f.number++
		if _, err := f.w.Write(f.buf); err != nil {
			return done, err
		}
		done += len(payload)
	}
	return len(p), nil
}

// frameReader joins frames into a stream. It hands over no byte of a frame before all of it is checked.
type frameReader struct {
	r      io.Reader
	number uint32
	buf    []byte
	unread []byte
}

func (f *frameReader) Read(p []byte) (int, error) {
	if len(f.unread) == 0 {
		if err := f.next(); err != nil {
			return 0, err
		}
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

func (f *frameReader) next() error {
	var header [headerSize]byte
	if _, err := io.ReadFull(f.r, header[:]); err != nil {
		return err
	}
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(header[4*i:]) }
	if word(0) != frameMagic || word(3) != headerSum(header[:], f.number) {
		return fmt.Errorf("%w: frame %d begins %q", errGarbled, f.number, header[:])
	}
	if word(1) == 0 || word(1) > maxPayload {
		return fmt.Errorf("%w: frame %d claims %d bytes, and the limit is %d", errGarbled, f.number, word(1), maxPayload)
	}
	size := int(word(1))
	if size > cap(f.buf) {
		f.buf = make([]byte, size)
	}
	payload := f.buf[:size]
	if _, err := io.ReadFull(f.r, payload); err != nil {
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		}
		return err
	}
	if crc32.Checksum(payload, castagnoli) != word(2) {
		return fmt.Errorf("%w: frame %d fails its checksum", errGarbled, f.number)
	}
	f.number++
	f.unread = payload
	return nil
}
