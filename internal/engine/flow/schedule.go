package flow

const (
	issueRate     = 3  // operations that may start in a cycle
	sustainedRate = 2  // operations a cycle over a whole block
	lookahead     = 32 // nodes past the oldest that may fill a wait
)

// Scheduler orders the nodes of blocks.
//
// It plays a processor that starts a few operations a cycle. It prefers the
// kernel's own order, which keeps few values alive, and departs from it for two
// reasons: to fill the wait for a result with work from a little further on,
// and to start a chain that would otherwise outlast all the remaining work.
type Scheduler struct {
	nodes []Node
	tasks []task
	users []Value // of all values, one after another
	order []Value

	byRank            []Value // tallest first
	counts            []int32
	earliest, tallest queue // the values that can start now, and their ranks
	// wheel[c % len] heads the list of values that can start at cycle c.
	wheel [32]Value
	cycle int32
}

type task struct {
	height   int32 // cycles from its start to the end of the block; 0 if it is not needed
	rank     int32
	firstUse int32 // index into users
	waits    int32 // for how many operands; −1 once it has started
	start    int32 // the first cycle at which its operands are ready
	next     Value // on the wheel
}

// Schedule returns the nodes that need instructions, in order, and about how
// many cycles they take. The order is valid until the next call.
func (s *Scheduler) Schedule(b *Block) (order []Value, cycles int) {
	s.nodes = b.Nodes
	total, height := s.measure()
	s.rank(height)
	s.order = Resized(s.order, total)[:0]
	s.earliest.reset(len(s.nodes))
	s.tallest.reset(len(s.nodes))
	s.cycle = 0
	for i := range s.wheel {
		s.wheel[i] = None
	}
	for v := range Value(len(s.nodes)) {
		if t := &s.tasks[v]; t.height > 0 && t.waits == 0 {
			s.release(v)
		}
	}
	var oldest Value // no value before it has yet to start
	for started := 0; len(s.order) < total; started++ {
		if started == issueRate {
			started = 0
			s.tick()
		}
		for s.tasks[oldest].waits < 0 || s.tasks[oldest].height == 0 {
			oldest++
		}
		v := s.pick(oldest, total-len(s.order))
		if v == None {
			started = issueRate - 1
			continue
		}
		s.earliest.remove(int32(v))
		s.tallest.remove(s.tasks[v].rank)
		s.begin(v)
	}
	return s.order, max(total/sustainedRate, int(height))
}

// pick returns the value to start now, or None to wait.
func (s *Scheduler) pick(oldest Value, remaining int) Value {
	v := Value(s.earliest.least())
	if v == None {
		return None
	}
	if tallest := s.byRank[s.tallest.least()]; int(s.tasks[tallest].height)*sustainedRate >= remaining {
		return tallest
	}
	if int(v-oldest) > lookahead {
		return None
	}
	return v
}

// measure finds the nodes that stores need, their heights and their users.
func (s *Scheduler) measure() (needed int, tallest int32) {
	s.tasks = Resized(s.tasks, len(s.nodes)+1)
	for v := len(s.nodes) - 1; v >= 0; v-- {
		n, t := &s.nodes[v], &s.tasks[v]
		if n.Op == Store {
			t.height = max(t.height, 1)
		}
		if t.height == 0 {
			continue
		}
		needed++
		t.height += latency(n.Op)
		tallest = max(tallest, t.height)
		for _, operand := range n.Operands {
			if operand != None && !s.nodes[operand].IsLeaf() {
				o := &s.tasks[operand]
				o.height = max(o.height, t.height)
				o.firstUse++
				t.waits++
			}
		}
	}
	var uses int32
	for v := range s.tasks {
		uses += s.tasks[v].firstUse
		s.tasks[v].firstUse = uses
	}
	s.users = Resized(s.users, int(uses))
	for v := len(s.nodes) - 1; v >= 0; v-- {
		if s.tasks[v].waits == 0 {
			continue
		}
		for _, operand := range s.nodes[v].Operands {
			if operand != None && s.tasks[operand].height > 0 {
				s.tasks[operand].firstUse--
				s.users[s.tasks[operand].firstUse] = Value(v)
			}
		}
	}
	return needed, tallest
}

// rank sorts the values by height, by counting.
func (s *Scheduler) rank(tallest int32) {
	s.counts = Resized(s.counts, int(tallest)+2)
	for v := range s.nodes {
		s.counts[tallest-s.tasks[v].height+1]++
	}
	for i := 1; i < len(s.counts); i++ {
		s.counts[i] += s.counts[i-1]
	}
	s.byRank = Resized(s.byRank, len(s.nodes))
	for v := range s.nodes {
		t := &s.tasks[v]
		next := &s.counts[tallest-t.height]
		t.rank, s.byRank[*next] = *next, Value(v)
		*next++
	}
}

// begin appends a value to the order, and releases those that waited only for it.
func (s *Scheduler) begin(v Value) {
	s.order = append(s.order, v)
	s.tasks[v].waits = -1
	done := s.cycle + latency(s.nodes[v].Op)
	for _, user := range s.users[s.tasks[v].firstUse:s.tasks[v+1].firstUse] {
		t := &s.tasks[user]
		t.start = max(t.start, done)
		if t.waits--; t.waits == 0 {
			s.release(user)
		}
	}
}

// release offers a value whose operands have all started. A store goes at once,
// as it frees a register, unless it is one of a chain of Shared accesses.
func (s *Scheduler) release(v Value) {
	switch n, t := &s.nodes[v], &s.tasks[v]; {
	case n.Op == Store && n.Operands[3] == None && len(s.order) > 0:
		s.begin(v)
	case t.start <= s.cycle:
		s.earliest.insert(int32(v))
		s.tallest.insert(t.rank)
	default:
		head := &s.wheel[int(t.start)%len(s.wheel)]
		t.next, *head = *head, v
	}
}

func (s *Scheduler) tick() {
	s.cycle++
	head := &s.wheel[int(s.cycle)%len(s.wheel)]
	for v := *head; v != None; v = s.tasks[v].next {
		s.release(v)
	}
	*head = None
}
