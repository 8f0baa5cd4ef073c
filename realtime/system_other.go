//go:build !linux

package realtime

import "time"

func calibrate() (start time.Time, origin time.Duration) { return time.Now(), 0 }

func sleepUntil(t time.Duration) { time.Sleep(t - SystemClock{}.Now()) }

func acquire(o Options, report *Report) (release func() error) {
	refuse := func(asked bool) Grant {
		if !asked {
			return Grant{}
		}
		return Grant{Asked: true, Detail: "it needs Linux"}
	}
	report.Priority, report.Memory, report.Affinity = refuse(o.Priority > 0), refuse(o.LockMemory), refuse(len(o.CPUs) > 0)
	return func() error { return nil }
}
