package foreign

import (
	"bufio"
	"fmt"
	"io"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/internal/gitcommand"
	"github.com/galley-cms/galley/repo/odb"
)

// catFile is a running `git cat-file --batch`.
type catFile struct {
	cmd     *gitcommand.Command
	ids     io.WriteCloser
	output  io.Closer
	objects *bufio.Reader
}

func startCatFile(cmd *gitcommand.Command) (*catFile, error) {
	ids, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &catFile{cmd, ids, output, bufio.NewReaderSize(output, 64<<10)}, nil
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
	var name string
	var size int64
	if _, err := fmt.Sscan(header, &id, &name, &size); err != nil {
		return fmt.Errorf("this clone lacks %s, and could not fetch it", id)
	}
	kind, err := plumbing.ParseObjectType(name)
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
