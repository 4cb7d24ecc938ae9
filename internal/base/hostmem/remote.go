package hostmem

// Remote is host memory in another process. It may stand wherever a host slice does.
type Remote interface {
	// Address is where the memory starts in that process.
	Address() uint64
	// Stage returns local bytes that stand for a box at that address, packed tight and aligned as
	// its first byte is. A command calls it once, after it has accepted its other arguments.
	Stage(Box) ([]byte, error)
}

// Box is rows of bytes, of which row y of slice z starts at Offset + y·RowStep + z·SliceStep.
type Box struct{ RowBytes, Rows, Slices, Offset, RowStep, SliceStep int }

// Run returns the box of n bytes in a row.
func Run(n int) Box { return Box{RowBytes: n, Rows: 1, Slices: 1} }

// Bytes counts the bytes in the box's rows.
func (b Box) Bytes() int { return b.RowBytes * b.Rows * b.Slices }

// Start returns the offset of row i, counting through all slices.
func (b Box) Start(i int) int { return b.Offset + i%b.Rows*b.RowStep + i/b.Rows*b.SliceStep }

// End returns the offset that follows the box's last byte.
func (b Box) End() int { return b.Start(b.Rows*b.Slices-1) + b.RowBytes }
