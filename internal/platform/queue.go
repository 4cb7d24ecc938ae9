package platform

import (
	"slices"

	"github.com/climage/climage/internal/base/clerr"
)

// queueFlags is a cl_command_queue_properties.
type queueFlags uint64

const (
	outOfOrder queueFlags = 1 << iota
	profiling
	onDevice
	onDeviceDefault
)

// clQueue is a command queue. One that is out of order still runs each command as soon as it can,
// but waiting for a command does not wait for the earlier ones.
type clQueue struct {
	named
	context    *clContext
	flags      queueFlags
	properties properties
	// barrier is the last command that all later ones wait for, which in order is every command.
	barrier *clEvent
	// open holds the commands that no later one is known to wait for.
	open []*clEvent
}

func (*clQueue) kind() kind { return queueKind }

func (c *call) createQueue(x *clContext, _ *clDevice, flags queueFlags) (*clQueue, error) {
	if flags&^(outOfOrder|profiling) != 0 {
		return nil, clerr.Errorf(clerr.InvalidValue, "the properties %#x have an unknown bit", uint64(flags))
	}
	q := &clQueue{context: x, flags: flags}
	c.register(q, x)
	return q, nil
}

func (c *call) createQueueWithProperties(x *clContext, d *clDevice, list address) (*clQueue, error) {
	const flagsName, sizeName = 0x1093, 0x1094
	given, err := c.loadProperties(list, clerr.InvalidValue, flagsName, sizeName)
	if err != nil {
		return nil, err
	}
	flags := queueFlags(given.or(flagsName, 0))
	if valid := onDevice | outOfOrder; flags&valid == valid && flags < 2*onDeviceDefault {
		return nil, clerr.Errorf(clerr.InvalidQueueProperties, "the device does not support device-side queues")
	}
	if _, sized := given.get(sizeName); sized {
		return nil, clerr.Errorf(clerr.InvalidValue, "CL_QUEUE_SIZE is only for device-side queues")
	}
	q, err := c.createQueue(x, d, flags)
	if err == nil {
		q.properties = given
	}
	return q, err
}

func (c *call) getQueueInfo(q *clQueue, asked query) error {
	const size = 0x1094
	if asked.Name == size {
		return clerr.Errorf(clerr.InvalidCommandQueue, "only a device-side queue has a CL_QUEUE_SIZE")
	}
	return c.answer(asked, answers{
		0x1090: words(q.context.handle), // CONTEXT
		0x1091: words(c.host.Device),    // DEVICE
		0x1092: c.references(q),         // REFERENCE_COUNT
		0x1093: words(q.flags),          // PROPERTIES
		0x1095: words(0),                // DEVICE_DEFAULT
		0x1098: words(q.properties...),  // PROPERTIES_ARRAY
	})
}

// append puts a command at the end of the queue, and returns the earlier ones that it must follow.
func (q *clQueue) append(e *clEvent) (earlier []*clEvent) {
	inOrder := q.flags&outOfOrder == 0
	isBarrier := e.commandType == commandBarrier
	followsAll := (isBarrier || e.commandType == commandMarker) && len(e.after) == 0
	switch {
	case inOrder || followsAll:
		earlier, q.open = q.open, nil
	case q.barrier != nil:
		earlier = []*clEvent{q.barrier}
	}
	if inOrder || isBarrier {
		q.barrier = e
	}
	if len(q.open) == cap(q.open) {
		q.open = slices.DeleteFunc(q.open, func(old *clEvent) bool { return old.settled })
	}
	q.open = append(q.open, e)
	return earlier
}

func (c *call) finish(q *clQueue) error {
	c.wait(slices.Clone(q.open)...)
	return nil
}

func (c *call) enqueueMarkerWithWaitList(q *clQueue, ev events) error {
	return c.enqueue(q, ev, &command{commandType: commandMarker}, nil)
}

func (c *call) enqueueMarker(q *clQueue, event address) error {
	if event == 0 {
		return isNull("event")
	}
	return c.enqueueMarkerWithWaitList(q, events{Event: event})
}

func (c *call) enqueueBarrier(q *clQueue, ev events) error {
	return c.enqueue(q, ev, &command{commandType: commandBarrier}, nil)
}

func (c *call) enqueueWaitForEvents(q *clQueue, count uint32, list address) error {
	if count == 0 || list == 0 {
		return clerr.Errorf(clerr.InvalidValue, "the list of events is empty")
	}
	err := c.enqueueBarrier(q, events{Count: count, WaitList: list})
	return clerr.Replace(err, clerr.InvalidEventWaitList, clerr.InvalidEvent)
}
