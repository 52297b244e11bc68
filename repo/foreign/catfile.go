package foreign

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/odb"
)

// catFile is a running `git cat-file --batch`.
type catFile struct {
	cmd     *exec.Cmd
	ids     io.WriteCloser
	output  io.Closer
	objects *bufio.Reader
	// complaints may be read after close.
	complaints bytes.Buffer
}

func startCatFile(cmd *exec.Cmd) (*catFile, error) {
	ids, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c := &catFile{cmd: cmd, ids: ids, output: output, objects: bufio.NewReaderSize(output, 64<<10)}
	cmd.Stderr = &c.complaints
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return c, nil
}

// read gives an object to use, which must read all of it.
func (c *catFile) read(id string, use func(plumbing.ObjectType, *odb.Blob) error) error {
	if _, err := io.WriteString(c.ids, id+"\n"); err != nil {
		return err
	}
	header, err := c.objects.ReadString('\n')
	if err != nil {
		return err
	}
	fields := strings.Fields(header) // id, type and size
	if len(fields) != 3 {
		return fmt.Errorf("this clone lacks %s, and could not fetch it", id)
	}
	kind, err := plumbing.ParseObjectType(fields[1])
	if err != nil {
		return err
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err == nil {
		err = use(kind, &odb.Blob{Reader: io.LimitReader(c.objects, size), Size: size})
	}
	if err == nil {
		_, err = c.objects.Discard(len("\n"))
	}
	return err
}

// close ignores errors: the process has only read, and ends when either pipe does.
func (c *catFile) close() {
	_ = c.ids.Close()
	_ = c.output.Close()
	_ = c.cmd.Wait()
}
