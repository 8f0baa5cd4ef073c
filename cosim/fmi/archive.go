package fmi

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

const (
	mostEntries          = 100_000
	mostNameBytes        = 1024
	mostUnpackedBytes    = 4 << 30
	mostDescriptionBytes = 256 << 20

	descriptionFile = "modelDescription.xml"
)

// archive holds the files of an FMU by their clean paths. None leads out of its folder.
type archive map[string]*zip.File

// readArchive checks every entry of a zip file, and unpacks nothing.
func readArchive(r io.ReaderAt, size int64) (archive, error) {
	reader, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // paths are judged below
		return nil, fmt.Errorf("not an FMU, which is a zip archive: %w", err)
	}
	if len(reader.File) > mostEntries {
		return nil, fmt.Errorf("the archive has %d entries, and the limit is %d", len(reader.File), mostEntries)
	}
	files, room := archive{}, uint64(mostUnpackedBytes)
	for _, file := range reader.File {
		name, isFolder, err := entryPath(file)
		switch {
		case err != nil:
			return nil, fmt.Errorf("entry %.200q %w", file.Name, err)
		case isFolder:
			continue
		case files[name] != nil:
			return nil, fmt.Errorf("entry %q appears twice", name)
		case file.UncompressedSize64 > room: // archive/zip refuses to read past this size
			return nil, fmt.Errorf("the archive unpacks to more than the limit of %d GiB", mostUnpackedBytes>>30)
		}
		files[name], room = file, room-file.UncompressedSize64
	}
	return files, nil
}

// entryPath tolerates the backslashes and "./" that some exporters write.
func entryPath(file *zip.File) (name string, isFolder bool, err error) {
	name = strings.ReplaceAll(file.Name, `\`, "/")
	switch {
	case len(name) > mostNameBytes:
		return "", false, fmt.Errorf("has a name of more than %d bytes", mostNameBytes)
	case path.IsAbs(name) || len(name) > 1 && name[1] == ':' || slices.Contains(strings.Split(name, "/"), ".."):
		return "", false, errors.New("leads out of the FMU's folder")
	case file.Mode().Type()&^fs.ModeDir != 0:
		return "", false, errors.New("is a link or a device, which an FMU must not hold")
	}
	isFolder = file.Mode().IsDir() || strings.HasSuffix(name, "/")
	if name = path.Clean(name); !isFolder && (name == "." || strings.Contains(name, "\x00")) {
		return "", false, errors.New("has no valid name")
	}
	return name, isFolder, nil
}

func (a archive) description() (*description, error) {
	file := a[descriptionFile]
	if file == nil {
		return nil, errors.New("the archive has no " + descriptionFile + " at its root; an FMU holds a folder's contents, not the folder")
	}
	if file.UncompressedSize64 > mostDescriptionBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", descriptionFile, mostDescriptionBytes>>20)
	}
	text, err := readEntry(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", descriptionFile, err)
	}
	return parseDescription(text)
}

func readEntry(file *zip.File) ([]byte, error) {
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return io.ReadAll(r)
}

// unpack writes the files into an empty folder.
func (a archive) unpack(folder string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for name, file := range a {
		if err := unpackEntry(root, name, file); err != nil {
			return fmt.Errorf("unpacking %q: %w", name, err)
		}
	}
	return nil
}

func unpackEntry(root *os.Root, name string, file *zip.File) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	r, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	// Some FMUs run programs from their resources, and few archives record the permission.
	w, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, r)
	return errors.Join(err, w.Close())
}

// binary returns the path of the shared library for a platform, in Go's names.
func (a archive) binary(d *description, system, processor string) (string, error) {
	suffix := map[string]string{"linux": ".so", "darwin": ".dylib", "windows": ".dll"}[system]
	// FMI 2 has no name for arm64. Its exporters use the 64-bit folder, or FMI 3's.
	folders := []string{map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[processor] + "-" + system}
	if d.version == 2 {
		folders = append(folders, strings.Replace(system, "windows", "win", 1)+"64")
	}
	var wanted string
	for _, folder := range folders {
		if wanted = "binaries/" + folder + "/" + d.identifier + suffix; a[wanted] != nil {
			return wanted, nil
		}
	}
	var others []string
	for name := range a {
		if parts := strings.Split(name, "/"); len(parts) == 3 && parts[0] == "binaries" {
			others = append(others, parts[1])
		}
	}
	slices.Sort(others)
	has := "it has no binaries"
	if len(others) > 0 {
		has = fmt.Sprintf("it has binaries for %.200s", strings.Join(slices.Compact(others), ", "))
	}
	return "", fmt.Errorf("the FMU lacks %s (%s); export it for this platform, or build its sources with \"fmpy compile\"", wanted, has)
}
