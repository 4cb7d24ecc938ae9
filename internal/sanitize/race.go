package sanitize

// Kind is what an access does to memory.
type Kind uint8

// The kinds of access.
const (
	Read Kind = iota
	Write
	// Update is an atomic that always writes.
	Update
	// Exchange is an atomic that may not: a comparison and exchange, or a load. It races only with
	// plain writes, since nearly every loop around one takes its first guess from a plain read.
	Exchange
	kinds
)

// racesWith lists the kinds that each kind races with, those that write first.
var racesWith = [kinds][]Kind{
	Read:     {Write, Update},
	Write:    {Write, Update, Exchange, Read},
	Update:   {Write, Read},
	Exchange: {Write},
}

// stamp is an access, as a shadow remembers it. From the top it holds the work-item's number, the
// clock of its block, the site, and two flags. It is never 0, since clocks start at 1.
type stamp uint64

const (
	siteShift  = 2
	clockShift = 14
	itemShift  = 32

	// maxSite stands for every site that has no room in a stamp.
	maxSite  = 1<<(clockShift-siteShift) - 1
	maxClock = 1<<(itemShift-clockShift) - 1

	// sameValue marks a write whose value another work-item has stored there too.
	sameValue stamp = 1
	// async marks an access of an asynchronous copy, which is not ordered with the work-item's own.
	async stamp = 2
)

func newStamp(item int64, clock uint32, site Site) stamp {
	return stamp(item)<<itemShift | stamp(clock)<<clockShift | stamp(min(site, maxSite))<<siteShift
}

func (s stamp) item() int64   { return int64(s >> itemShift) }
func (s stamp) clock() uint32 { return uint32(s>>clockShift) & maxClock }
func (s stamp) site() Site    { return Site(s>>siteShift) & maxSite }

// actor is a work-item at one access. Accesses are ordered within a work-item, and within a group
// by a barrier. Nothing orders those of two groups.
type actor struct {
	me stamp
	// The group has the stamps from group on, and below group+span.
	group, span stamp
	// fenced is the clock since which no barrier has ordered this memory.
	fenced uint32
	// local is set for local memory, where other groups' stamps are only left over.
	local bool
}

func (a *actor) isMine(s stamp) bool    { return s.item() == a.me.item() && (s|a.me)&async == 0 }
func (a *actor) isForeign(s stamp) bool { return s-a.group >= a.span }

// racesWith reports whether nothing orders an earlier access before this one.
func (a *actor) racesWith(s stamp) bool {
	switch {
	case s == 0 || a.isMine(s):
		return false
	case a.isForeign(s):
		return !a.local
	}
	return s.clock() >= a.fenced
}

// displaces reports whether the last access to a cell should become the second that is remembered.
// That is another work-item's, and of another group if there ever was one.
func (a *actor) displaces(last, second stamp) bool {
	return last != 0 && !a.isMine(last) && (a.local || second == 0 || !a.isForeign(second) || a.isForeign(last))
}

// rivals are the earlier accesses that one races with.
type rivals struct {
	writer, reader stamp
	// atomic is set if the writer is an atomic, and foreign if some rival is of another group.
	atomic, foreign bool
}

func (r *rivals) any() bool { return r.writer|r.reader != 0 }

func (r *rivals) add(kind Kind, s stamp, foreign bool) {
	r.foreign = r.foreign || foreign
	switch {
	case kind == Read && r.reader == 0:
		r.reader = s
	case kind != Read && r.writer == 0:
		r.writer, r.atomic = s, kind != Write
	}
}

// enter notes an access to a slot, and adds what it races with to r.
func (p *page) enter(slot int, kind Kind, a *actor, r *rivals) {
	if writes := p.stamps[Write][0]; kind == Write && slot < len(writes) && writes[slot] == 0 && p.onlyWritten() {
		writes[slot] = a.me
		return
	}
	for _, other := range racesWith[kind] {
		for _, plane := range &p.stamps[other] {
			if slot >= len(plane) {
				break
			}
			if s := plane[slot]; a.racesWith(s) {
				r.add(other, s, a.isForeign(s))
			}
		}
	}
	last := p.get(kind, 0, slot)
	switch {
	case kind == Write && a.racesWith(last):
		return // The first of the writers stays, so that each later access finds its race.
	case kind != Write && a.displaces(last, p.get(kind, 1, slot)):
		p.set(kind, 1, slot, last)
	}
	p.set(kind, 0, slot, a.me)
}

// onlyWritten reports whether the page has had no access but plain writes.
func (p *page) onlyWritten() bool { return p.stamps[Read][0] == nil && !p.hasAtomics() }

func (p *page) hasAtomics() bool { return p.stamps[Update][0] != nil || p.stamps[Exchange][0] != nil }

// verdict returns the rule that an access with rivals breaks, the rival to name, and what that did.
func (r *rivals) verdict(kind Kind) (rule Rule, rival stamp, verb string) {
	switch {
	case r.writer == 0:
		return StaleRead, r.reader, "reads"
	case kind == Read:
		return StaleRead, r.writer, "writes"
	}
	return WriteRace, r.writer, "writes"
}
