package builtin

// Memory returns the bytes of an object, for accesses that the sanitizer need not see. For local and
// private memory it also returns where each lane's copy starts.
func (w *Worker) Memory(number int) (data []byte, bases []int) {
	m := w.memory(number)
	if m == nil {
		return nil, nil
	}
	return m.data, m.bases
}
