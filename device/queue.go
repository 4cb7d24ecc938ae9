package device

// A Queue decides when commands run. It is for building an OpenCL runtime on a device.
type Queue interface {
	// Enqueue takes the work of a command whose arguments have been accepted. The work returns
	// what the command would have returned. Two that use one memory object must not run at once.
	Enqueue(work func() error)
	// Caller returns the line that findings should name for the call in progress.
	Caller() (file string, line int)
}

// WithQueue makes each command check its arguments, hand its work to q, and return. Host memory,
// and the Data of a [Mapping], are in use until that work has run.
func WithQueue(q Queue) Option { return Option{func(d *Device) { d.queue = q }} }

// submit runs a command's work, now or when the queue decides.
func (d *Device) submit(work func() error) error {
	if d.queue == nil {
		return work()
	}
	d.queue.Enqueue(work)
	return nil
}

// caller returns the line of the user's code that made the call in progress.
func (d *Device) caller() place {
	if d.queue == nil {
		return callerPlace()
	}
	file, line := d.queue.Caller()
	return place{file, line}
}
