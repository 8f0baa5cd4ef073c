// Package textfile reads text as editors and spreadsheets save it.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file's text as [Decode] does. It refuses a file of more than
// limit bytes without reading it all. Errors name the file.
func Read(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		if info.Size() > int64(limit) {
			return nil, fmt.Errorf("%s: %w", path, tooLarge(limit))
		}
		data.Grow(int(info.Size()) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(file, int64(limit)+1)); err != nil {
		return nil, err
	}
	text, err := Decode(data.Bytes(), limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Decode returns data as UTF-8 with no byte order mark and "\n" for every line
// end. It takes UTF-8, UTF-16 with a byte order mark, and Windows-1252, of at
// most limit bytes. The result may share memory with data, which is not changed.
func Decode(data []byte, limit int) ([]byte, error) {
	if len(data) > limit {
		return nil, tooLarge(limit)
	}
	if !utf8.Valid(data) {
		var err error
		if data, _, err = transform.Bytes(unicode.BOMOverride(charmap.Windows1252.NewDecoder()), data); err != nil {
			return nil, err
		}
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file holds zero bytes, so it is not text; save it as UTF-8")
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return data, nil
}

func tooLarge(limit int) error {
	if limit%(1<<20) == 0 {
		return fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	}
	return fmt.Errorf("the file is larger than the limit of %d bytes", limit)
}
