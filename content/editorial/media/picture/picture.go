// Package picture measures images: their size as shown, and what a page can
// show in their place while they load.
package picture

import (
	"bufio"
	"context"
	"errors"
	"image"
	_ "image/gif" // these register their decoders
	"image/jpeg"
	_ "image/png"
	"io"

	"github.com/bep/imagemeta"
	"golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"
)

// MaxPixels is the size of the largest image that gets a placeholder. Decoding
// takes up to eight bytes a pixel, however small the file is.
const MaxPixels = 40_000_000

// ErrNoImage means that a file does not have the header of its type.
var ErrNoImage = errors.New("not an image")

// decoding bounds how many images are in memory at once.
var decoding = make(chan struct{}, 2)

// Header is what the start of an image file says. It is zero for a file that
// is sound but whose size cannot be read.
type Header struct {
	// Width and Height are as shown: after the rotation that the file asks for.
	Width, Height int
	orientation   orientation
}

// sizedByMetadata are the types that have no decoder.
var sizedByMetadata = map[string]imagemeta.ImageFormat{"image/avif": imagemeta.AVIF, "image/jxl": imagemeta.JXL}

// ReadHeader reads no more of a file than it takes to learn its size.
func ReadHeader(file io.ReadSeeker, mimeType string) (Header, error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return Header{}, err
	}
	if format, listed := sizedByMetadata[mimeType]; listed {
		result, _ := imagemeta.Decode(imagemeta.Options{R: file, ImageFormat: format, Sources: imagemeta.CONFIG}) // zero if unknown
		return Header{Width: result.ImageConfig.Width, Height: result.ImageConfig.Height}, nil
	}
	config, format, err := image.DecodeConfig(file)
	if _, rare := errors.AsType[jpeg.UnsupportedError](err); rare || errors.Is(err, bmp.ErrUnsupported) {
		return Header{}, nil
	} else if err != nil {
		return Header{}, errors.Join(ErrNoImage, err)
	}
	h := Header{Width: config.Width, Height: config.Height}
	if format == "jpeg" {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return Header{}, err
		}
		h.orientation = readOrientation(file)
	}
	if h.orientation.swapsSides() {
		h.Width, h.Height = h.Height, h.Width
	}
	return h, nil
}

// Placeholder stands in for an image that has not loaded yet.
type Placeholder struct {
	Blurhash string `json:"blurhash,omitzero"`
	// DominantColor is as in "rgb(40,120,60)".
	DominantColor string `json:"dominantColor,omitzero"`
}

// Placeholder decodes the file that h is the header of. The result is zero if
// the image is over MaxPixels or cannot be decoded.
func (h Header) Placeholder(ctx context.Context, file io.ReadSeeker) (placeholder Placeholder, err error) {
	err = h.decode(ctx, file, func(decoded image.Image) {
		small := sample(decoded, h.orientation)
		placeholder = Placeholder{small.blurhash(), small.dominantColor()}
	})
	return placeholder, err
}

// decode calls use, unless the image is over MaxPixels or cannot be decoded.
func (h Header) decode(ctx context.Context, file io.ReadSeeker, use func(image.Image)) error {
	if h.Width <= 0 || h.Height <= 0 || h.Width > MaxPixels/h.Height {
		return nil
	}
	select {
	case decoding <- struct{}{}:
		defer func() { <-decoding }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	decoded, _, err := image.Decode(bufio.NewReader(file))
	if err == nil { // browsers show more than these decoders do, such as animated WebP
		use(decoded)
	}
	return nil
}
