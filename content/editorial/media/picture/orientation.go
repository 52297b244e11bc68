package picture

import (
	"io"

	"github.com/bep/imagemeta"
)

// orientation is EXIF's number, from 1 to 8, for how the stored pixels are to
// be turned and mirrored. Any other leaves them as they are.
type orientation uint16

func readOrientation(jpeg io.ReadSeeker) (o orientation) {
	_, _ = imagemeta.Decode(imagemeta.Options{ // browsers too ignore metadata that they cannot read
		R: jpeg, ImageFormat: imagemeta.JPEG, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == "Orientation" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			number, _ := tag.Value.(uint16)
			o = orientation(number)
			return imagemeta.ErrStopWalking
		},
	})
	return o
}

func (o orientation) swapsSides() bool { return o >= 5 && o <= 8 }

// stored returns where a point of the image as shown lies in the stored one.
// Coordinates run from 0 to 1.
func (o orientation) stored(x, y float64) (float64, float64) {
	if o.swapsSides() {
		x, y = y, x
	}
	if o == 2 || o == 3 || o == 7 || o == 8 {
		x = 1 - x
	}
	if o == 3 || o == 4 || o == 6 || o == 7 {
		y = 1 - y
	}
	return x, y
}
