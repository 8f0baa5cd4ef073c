package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

// browserPatience is far more than software WebGL needs on a loaded machine.
const browserPatience = 5 * time.Minute

// browser drives one tab of headless Chromium by the DevTools protocol, over a pair of pipes.
type browser struct {
	commands, replies *os.File
	reader            *bufio.Reader
	session           string
	lastID            int
	// faults and requests hold the errors and the addresses of the page that is open.
	faults, requests []string
}

type fields = map[string]any

func startBrowser(t *testing.T) *browser {
	program := testkit.Tool(t, "chromium")
	// Not t.TempDir, which fails the test if a last process of the browser still writes there.
	profile, err := os.MkdirTemp("", "mbs-browser")
	require.NoError(t, err)
	cmd := exec.Command(program, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile, "--window-size=760,400",
		"--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog", "--disable-hang-monitor", "--disable-dev-shm-usage",
		"--no-first-run", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--no-startup-window")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	in, commands, err := os.Pipe()
	require.NoError(t, err)
	replies, out, err := os.Pipe()
	require.NoError(t, err)
	cmd.ExtraFiles = []*os.File{in, out}
	require.NoError(t, cmd.Start())
	_, _ = in.Close(), out.Close()
	t.Cleanup(func() {
		_, _ = commands.WriteString(`{"id":0,"method":"Browser.close"}` + "\x00")
		_, _ = commands.Close(), replies.Close()
		timer := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
		_, _, _ = cmd.Wait(), timer.Stop(), os.RemoveAll(profile)
	})

	b := &browser{commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	var tab struct{ TargetID, SessionID string }
	require.NoError(t, b.call("Target.createTarget", fields{"url": "about:blank"}, &tab))
	require.NoError(t, b.call("Target.attachToTarget", fields{"targetId": tab.TargetID, "flatten": true}, &tab))
	b.session = tab.SessionID
	for _, domain := range []string{"Runtime", "Log", "Network"} {
		require.NoError(t, b.call(domain+".enable", fields{}, &struct{}{}))
	}
	return b
}

// call sends a command, and notes the events that come before its reply.
func (b *browser) call(method string, params fields, result any) error {
	b.lastID++
	command := fields{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	text, err := json.Marshal(command)
	if err == nil {
		_ = b.replies.SetReadDeadline(time.Now().Add(browserPatience)) // some systems have none for pipes
		_, err = b.commands.Write(append(text, 0))
	}
	for err == nil {
		if text, err = b.reader.ReadBytes(0); err != nil {
			break
		}
		var message struct {
			ID            int
			Method        string
			Result, Error json.RawMessage
			Params        struct {
				Type    string
				Entry   struct{ Level string }
				Request struct{ URL string }
			}
		}
		switch err = json.Unmarshal(text[:len(text)-1], &message); {
		case message.ID == b.lastID && message.Error != nil:
			return fmt.Errorf("%s: %s", method, message.Error)
		case message.ID == b.lastID:
			return json.Unmarshal(message.Result, result)
		case message.Method == "Runtime.exceptionThrown", message.Params.Type == "error", message.Params.Entry.Level == "error":
			b.faults = append(b.faults, string(text))
		case message.Method == "Network.requestWillBeSent" && !strings.HasPrefix(message.Params.Request.URL, "data:"):
			b.requests = append(b.requests, message.Params.Request.URL)
		}
	}
	return fmt.Errorf("%s: %w", method, err)
}

// try evaluates JavaScript, and awaits it.
func (b *browser) try(script string, value any) error {
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails json.RawMessage
	}
	if err := b.call("Runtime.evaluate", fields{"expression": script, "awaitPromise": true, "returnByValue": true}, &reply); err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return fmt.Errorf("%s: %s", script, reply.ExceptionDetails)
	}
	return json.Unmarshal(reply.Result.Value, value)
}

// evaluate runs statements, lets the page draw, and returns an expression's value.
func evaluate[T any](t *testing.T, b *browser, statements, expression string) (value T) {
	t.Helper()
	require.NoError(t, b.try(`(async () => { `+statements+`; await new Promise(requestAnimationFrame); return `+expression+` })()`, &value), b.faults)
	return value
}

// open loads a file, and returns its address without the fragment.
func (b *browser) open(t *testing.T, path, fragment string) string {
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	b.faults, b.requests = nil, nil
	require.NoError(t, b.call("Page.navigate", fields{"url": address + "#" + fragment}, &struct{}{}))
	ready := fmt.Sprintf(`location.pathname.endsWith(%q) && document.readyState === "complete"`, filepath.Base(path))
	for start, loaded := time.Now(), false; ; time.Sleep(50 * time.Millisecond) {
		err := b.try(ready, &loaded) // it may fail while one document replaces the other
		if loaded {
			return address
		}
		require.Less(t, time.Since(start), browserPatience, "the page did not load: %v", err)
	}
}
