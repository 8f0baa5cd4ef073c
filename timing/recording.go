package timing

import "slices"

// Recording keeps a trace in memory, and so grows with the run.
type Recording struct {
	world *World
	rows  []Row // by the tracks' ids
}

// Row is what one track was told, in the order of time.
type Row struct {
	Group, Name string
	Spans       []Span
	Marks       []Mark
	Samples     []Sample
}

// Record keeps all tracks in memory from now on.
func (w *World) Record() *Recording {
	r := &Recording{world: w}
	w.addSink(r)
	return r
}

// Rows returns a row for each track, in the order in which they were made. A span that is still open ends at the present,
// as do the curves of plants' inputs, batteries and servers.
func (r *Recording) Rows() []Row {
	rows := make([]Row, len(r.world.tracks))
	for i, t := range r.world.tracks {
		rows[i] = r.snapshot(t)
	}
	return rows
}

// Group returns the rows of one group, such as a kernel or a network.
func (r *Recording) Group(group string) (rows []Row) {
	for _, t := range r.world.tracks {
		if t.group == group {
			rows = append(rows, r.snapshot(t))
		}
	}
	return rows
}

// Row returns the row of one track. It is empty if there is no such track.
func (r *Recording) Row(group, name string) Row {
	if t := r.world.trackNamed[[2]string{group, name}]; t != nil {
		return r.snapshot(t)
	}
	return Row{Group: group, Name: name}
}

func (r *Recording) snapshot(t *Track) Row {
	kept := r.row(t)
	row := Row{t.group, t.name, slices.Clip(kept.Spans), slices.Clip(kept.Marks), slices.Clip(kept.Samples)}
	if now := r.world.now; t.state != "" && now > t.since {
		row.Spans = append(row.Spans, Span{t.since, now, t.state})
	}
	if s, fresh := t.unnoted(); fresh {
		row.Samples = append(row.Samples, s)
	}
	return row
}

func (r *Recording) row(t *Track) *Row {
	for len(r.rows) <= t.id {
		r.rows = append(r.rows, Row{})
	}
	return &r.rows[t.id]
}

func (r *Recording) span(t *Track, s Span) {
	row := r.row(t)
	row.Spans = append(row.Spans, s)
}

func (r *Recording) mark(t *Track, m Mark) {
	row := r.row(t)
	row.Marks = append(row.Marks, m)
}

func (r *Recording) value(t *Track, s Sample) {
	row := r.row(t)
	row.Samples = append(row.Samples, s)
}
