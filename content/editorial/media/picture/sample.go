package picture

import (
	"fmt"
	"image"
	"image/color"
)

// sampleSide is how many points are taken along each side of an image.
const sampleSide = 64

// samples are evenly spaced pixels of an image as shown, by row.
type samples [sampleSide][sampleSide]color.NRGBA

// position is the middle of the nth cell along a side, from 0 to 1.
func position(n int) float64 { return (float64(n) + 0.5) / sampleSide }

func sample(img image.Image, o orientation) *samples {
	s, bounds := new(samples), img.Bounds()
	for row := range s {
		for column := range s[row] {
			x, y := o.stored(position(column), position(row))
			pixel := img.At(bounds.Min.X+int(x*float64(bounds.Dx())), bounds.Min.Y+int(y*float64(bounds.Dy())))
			s[row][column] = color.NRGBAModel.Convert(pixel).(color.NRGBA)
		}
	}
	return s
}

// dominantColor is the mean of the largest group of like colours, or "" if
// the image is transparent.
func (s *samples) dominantColor() string {
	type group struct{ r, g, b, count int }
	groups, largest := map[[3]uint8]group{}, group{}
	for row := range s {
		for _, c := range s[row] {
			if c.A < 128 {
				continue
			}
			like := [3]uint8{c.R >> 5, c.G >> 5, c.B >> 5}
			g := groups[like]
			g = group{g.r + int(c.R), g.g + int(c.G), g.b + int(c.B), g.count + 1}
			groups[like] = g
			if g.count > largest.count {
				largest = g
			}
		}
	}
	if largest.count == 0 {
		return ""
	}
	return fmt.Sprintf("rgb(%d,%d,%d)", largest.r/largest.count, largest.g/largest.count, largest.b/largest.count)
}
