package platform

import (
	"bytes"
	"errors"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
)

// commandType is a cl_command_type.
type commandType uint32

const (
	commandKernel commandType = 0x11F0 + iota
	commandTask
	_
	commandReadBuffer
	commandWriteBuffer
	commandCopyBuffer
	commandReadImage
	commandWriteImage
	commandCopyImage
	commandCopyImageToBuffer
	commandCopyBufferToImage
	commandMapBuffer
	commandMapImage
	commandUnmap
	commandMarker
	_
	_
	commandReadBufferRect
	commandWriteBufferRect
	commandCopyBufferRect
	commandUser
	commandBarrier
	commandMigrate
	commandFillBuffer
	commandFillImage
)

var imageCommands = []commandType{
	commandReadImage, commandWriteImage, commandCopyImage, commandCopyImageToBuffer, commandCopyBufferToImage, commandMapImage, commandFillImage,
}

// command is what an event does.
type command struct {
	commandType commandType
	blocking    bool
	// uses holds the memory objects that must outlive it.
	uses []*clMem
	// work is what the device has accepted.
	work func() error
	// around, unless it is nil, runs the work with whatever must come before and after.
	around func(work func() error) error

	// arrival and departure are its dealings with host memory, and cleanUp follows them.
	arrival   *arrival
	departure *departure
	cleanUp   func(*call)
}

// events is the last three arguments of every command.
type events struct {
	Count           uint32
	WaitList, Event address
}

// enqueue puts a command into a queue if accept, which calls the device and may be nil, has no objection.
func (c *call) enqueue(q *clQueue, ev events, cmd *command, accept func(*device.Device) error) error {
	waits, err := c.waitList(q.context, ev)
	if err != nil {
		return err
	}
	if accept != nil {
		cmd.work, err = c.onDevice(q.context, accept)
		if err != nil {
			return err
		}
	}
	e := &clEvent{command: *cmd, context: q.context, queue: q, host: c.host, site: c.site, status: queued, after: waits, explicit: len(waits)}
	if ev.Event != 0 {
		c.register(e, q)
		c.store(ev.Event, words(e.handle), "event")
	}
	c.schedule(e)
	if !cmd.blocking {
		return nil
	}
	return c.waitForSuccess(e)
}

func (c *call) waitList(x *clContext, ev events) ([]*clEvent, error) {
	if (ev.Count == 0) != (ev.WaitList == 0) {
		return nil, clerr.Errorf(clerr.InvalidEventWaitList, "num_events_in_wait_list is %d, but event_wait_list is %v", ev.Count, ev.WaitList)
	}
	waits, err := c.loadEvents(x, ev.Count, ev.WaitList)
	return waits, clerr.Replace(err, clerr.InvalidEvent, clerr.InvalidEventWaitList)
}

// schedule runs a new command, or leaves it to the last of the events that it waits for.
func (c *call) schedule(e *clEvent) {
	c.events++
	e.number, e.times.queued = c.events, c.now()
	e.after = append(e.after, e.queue.append(e)...)
	for _, m := range e.uses {
		c.host.hold(m)
	}
	if e.owes() {
		c.host.owed = append(c.host.owed, e)
	}
	for _, earlier := range e.after {
		if earlier.status > complete {
			earlier.dependents = append(earlier.dependents, e)
			e.waiting++
		}
	}
	if e.waiting == 0 {
		c.run(e)
	}
}

// run executes commands that wait for nothing, and then those that waited only for them.
func (c *call) run(ready ...*clEvent) {
	for len(ready) > 0 {
		e := ready[0]
		ready = append(ready[1:], c.conclude(e, c.execute(e))...)
	}
}

// execute returns the status that a command ends with.
func (c *call) execute(e *clEvent) status {
	if slices.ContainsFunc(e.after[:e.explicit], (*clEvent).failed) {
		return status(clerr.ExecStatusErrorForEventsInWaitList)
	}
	e.times.submitted = c.now()
	x := e.context
	defer c.take(&x.turn)()
	x.site, e.status, e.times.started = e.site, running, c.now()
	if d := e.departure; d != nil {
		d.catchUp()
		if d.call != c && e.host == c.host {
			c.reread(d)
		}
	}
	err := c.work(e.perform)
	if x.printed.Len() > 0 {
		text := bytes.Clone(x.printed.Bytes())
		x.printed.Reset()
		e.host.due = append(e.host.due, func(c *call) { c.ask(func() error { return c.conn.Print(text) }) })
	}
	switch {
	case errors.Is(err, errProgramEnded):
		c.log.Note(err.Error())
	case err != nil:
		c.log.Trouble(e.site.function + ": " + err.Error())
	case slices.Contains(imageCommands, e.commandType):
		c.log.CountImageCommand()
	}
	if err != nil {
		return status(clerr.OutOfResources)
	}
	return complete
}

func (cmd *command) perform() error {
	switch {
	case cmd.around != nil:
		return cmd.around(cmd.work)
	case cmd.work != nil:
		return cmd.work()
	}
	return nil
}

// conclude gives an event its last status, and returns the commands that can now run.
func (c *call) conclude(e *clEvent, s status) (ready []*clEvent) {
	e.status, e.times.ended = s, c.now()
	e.work, e.around = nil, nil
	if e.departure != nil {
		// Until the program waits, the digest will do.
		e.departure.data = nil
	}
	e.noteSettled()
	e.notify()
	for _, m := range e.uses {
		e.host.drop(m)
	}
	if !e.owes() {
		e.uses = nil
	}
	for _, dependent := range e.dependents {
		dependent.waiting--
		if dependent.waiting == 0 {
			ready = append(ready, dependent)
		}
	}
	e.dependents = nil
	c.changed.Broadcast()
	return ready
}
