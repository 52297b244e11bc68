package picture

import (
	"context"
	"image"
	"io"

	"golang.org/x/image/draw"
)

// Thumbnail returns the file that h is the header of, upright and scaled to fit a square.
// It is nil if the image fits already, is over MaxPixels or cannot be decoded.
func (h Header) Thumbnail(ctx context.Context, file io.ReadSeeker, side int) (thumbnail *image.RGBA, err error) {
	longest := max(h.Width, h.Height)
	if longest <= side {
		return nil, nil
	}
	err = h.decode(ctx, file, func(decoded image.Image) {
		size := decoded.Bounds().Size().Mul(side).Div(longest)
		small := image.NewRGBA(image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)))
		draw.BiLinear.Scale(small, small.Rect, decoded, decoded.Bounds(), draw.Src, nil)
		thumbnail = h.orientation.upright(small)
	})
	return thumbnail, err
}

func (o orientation) upright(stored *image.RGBA) *image.RGBA {
	from := stored.Rect.Size()
	to := from
	if o.swapsSides() {
		to = image.Pt(from.Y, from.X)
	}
	shown := image.NewRGBA(image.Rectangle{Max: to})
	for row := range to.Y {
		for column := range to.X {
			x, y := o.stored((float64(column)+0.5)/float64(to.X), (float64(row)+0.5)/float64(to.Y))
			shown.SetRGBA(column, row, stored.RGBAAt(int(x*float64(from.X)), int(y*float64(from.Y))))
		}
	}
	return shown
}
