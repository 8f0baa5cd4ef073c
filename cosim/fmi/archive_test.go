package fmi

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type entry struct {
	name, content string
	mode          fs.FileMode
}

func zipOf(t testing.TB, entries ...entry) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name}
		header.SetMode(e.mode | 0o644)
		file, err := w.CreateHeader(header)
		require.NoError(t, err)
		_, err = file.Write([]byte(e.content))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return data.Bytes()
}

func save(t testing.TB, data []byte) string {
	path := filepath.Join(t.TempDir(), "part.fmu")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

// watchTemporaryFolder moves the importer's folders to one with an awkward name, which must end empty.
func watchTemporaryFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "50% #1")
	require.NoError(t, os.Mkdir(folder, 0o700))
	t.Setenv("TMPDIR", folder)
	t.Cleanup(func() {
		left, err := os.ReadDir(folder)
		require.NoError(t, err)
		require.Empty(t, left)
	})
}

func TestBadArchives(t *testing.T) {
	watchTemporaryFolder(t)
	good := entry{name: descriptionFile, content: mockDescription(3, "")}
	described := func(old, new string) []byte {
		return zipOf(t, entry{name: descriptionFile, content: strings.ReplaceAll(good.content, old, new)})
	}
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	for _, name := range []string{"a", "b"} {
		_, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: 3 << 30})
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	crowd := make([]entry, mostEntries+1)
	for i := range crowd {
		crowd[i].name = fmt.Sprint(i)
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{[]byte("text"), "not an FMU"},
		{zipOf(t, good, entry{name: "../x"}), `"../x" leads out`},
		{zipOf(t, good, entry{name: `a\..\..\x`}), "leads out"},
		{zipOf(t, good, entry{name: "/x"}), "leads out"},
		{zipOf(t, good, entry{name: `C:\x`}), "leads out"},
		{zipOf(t, good, entry{name: "link", content: "..", mode: fs.ModeSymlink}), "is a link"},
		{zipOf(t, good, entry{name: "./" + descriptionFile}), "appears twice"},
		{zipOf(t, good, entry{name: strings.Repeat("a/", 600)}), "more than 1024 bytes"},
		{bomb.Bytes(), "limit of 4 GiB"},
		{zipOf(t, crowd...), "the limit is 100000"},
		{zipOf(t, entry{name: "folder/" + descriptionFile}), "no modelDescription.xml at its root"},
		{zipOf(t, good), "it has no binaries"},
		{zipOf(t, good, entry{name: "binaries/ppc32-vxworks/mock.out"}), "it has binaries for ppc32-vxworks"},
		{zipOf(t, good, entry{name: mockBinary(3), content: "text"}), "cannot load binaries/"},
		{zipOf(t, good, entry{name: mockBinary(3)}, entry{name: "binaries"}), "unpacking"},
		{described("CoSimulation", "ModelExchange"), "export it for Co-Simulation"},
		{described(`"3.0"`, `"1.0"`), `FMI version "1.0"`},
		{described(`"mock"`, `"../mock"`), "is not an identifier"},
		{described(`"steps"`, `"y"`), `modelDescription.xml:7: the variable name "y" is empty or used twice`},
		{described(`valueReference="1"`, `valueReference="-1"`), `variable "y": valueReference "-1"`},
		{described("</fmiModelDescription>", ""), "unexpected EOF"},
	} {
		path := save(t, c.data)
		_, err := Open(path, Options{})
		require.ErrorContains(t, err, c.want)
		require.ErrorContains(t, err, path)
	}
	_, err := Open(filepath.Join(t.TempDir(), "absent.fmu"), Options{})
	require.ErrorIs(t, err, fs.ErrNotExist)
	_, err = Open(t.TempDir(), Options{})
	require.ErrorContains(t, err, "not a file")
}

func TestUntidyArchiveIsTolerated(t *testing.T) {
	text := `<?xml version="1.0" encoding="ISO-8859-1"?>` + "\r\n" + strings.Replace(mockDescription(2, ""), `"y"`, "\"\xb5\"", 1)
	data := zipOf(t, entry{name: "./"}, entry{name: "./" + descriptionFile, content: text}, entry{name: `resources\`}, entry{name: `resources\a.txt`, content: "a"})
	files, err := readArchive(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	d, err := files.description()
	require.NoError(t, err)
	require.Contains(t, d.byName, "µ")
	folder := t.TempDir()
	require.NoError(t, files.unpack(folder))
	require.FileExists(t, filepath.Join(folder, "resources", "a.txt"))
}

func TestArraysAreLeftOutAndAliasesFound(t *testing.T) {
	d, err := parseDescription([]byte(strings.Replace(mockDescription(3, ""), "<ModelVariables>", `<ModelVariables>
		<Float64 name="row" valueReference="8" causality="output"><Dimension start="3"/></Float64>
		<Int8 name="gear" valueReference="9" causality="output"><Alias name="speed"/></Int8>`, 1)))
	require.NoError(t, err)
	all := func(*variable) bool { return true }
	require.Equal(t, []string{"gear", "u", "y", "fault", "steps"}, d.names(all))
	_, err = d.find([]string{"speed", "row"}, "output", all)
	require.ErrorContains(t, err, `output "row" is a string, an array`)
}

func FuzzArchive(f *testing.F) {
	f.Add(zipOf(f, entry{name: descriptionFile, content: mockDescription(2, "")}, entry{name: `.\a/b`}))
	f.Add(zipOf(f, entry{name: "a/../b"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		files, err := readArchive(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		for name := range files {
			require.True(t, filepath.IsLocal(name) && !strings.Contains(name, `\`), name)
		}
		_, _ = files.description()
	})
}

func FuzzDescription(f *testing.F) {
	f.Add([]byte(mockDescription(2, variableStep)))
	f.Add([]byte(mockDescription(3, "")))
	f.Fuzz(func(t *testing.T, text []byte) {
		d, err := parseDescription(text)
		if err != nil {
			return
		}
		require.Contains(t, []int{2, 3}, d.version)
		require.Equal(t, filepath.Base(d.identifier), d.identifier)
		all := func(*variable) bool { return true }
		_, err = d.find(d.names(all), "output", all)
		require.NoError(t, err)
	})
}
