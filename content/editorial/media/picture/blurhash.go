package picture

import (
	"image/color"
	"math"
)

// How many cosine components a blurhash has each way.
const across, down = 4, 3

const base83 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz#$%*+,-.:;=?@[]^_{|}~"

// blurhash encodes the samples in the format of https://blurha.sh: the number
// of components, the scale of their amplitudes, the mean colour, the amplitudes.
func (s *samples) blurhash() string {
	components := s.components()
	mean, waves := components[0], components[1:]
	highest := 0.0
	for _, wave := range waves {
		highest = max(highest, math.Abs(wave[0]), math.Abs(wave[1]), math.Abs(wave[2]))
	}
	scale := quantise(highest*166-0.5, 82)
	hash := appendBase83(nil, (across-1)+(down-1)*9, 1)
	hash = appendBase83(hash, scale, 1)
	hash = appendBase83(hash, toSRGB(mean[0])<<16|toSRGB(mean[1])<<8|toSRGB(mean[2]), 4)
	for _, wave := range waves {
		packed := 0
		for _, amplitude := range wave {
			relative := amplitude * 166 / float64(scale+1)
			packed = packed*19 + quantise(math.Copysign(math.Sqrt(math.Abs(relative)), relative)*9+9.5, 18)
		}
		hash = appendBase83(hash, packed, 2)
	}
	return string(hash)
}

// components is the cosine transform of the samples, in linear light.
func (s *samples) components() (components [across * down][3]float64) {
	var cosines [max(across, down)][sampleSide]float64
	for frequency := range cosines {
		for n := range sampleSide {
			cosines[frequency][n] = math.Cos(math.Pi * float64(frequency) * position(n))
		}
	}
	for row := range s {
		for column, c := range s[row] {
			light := linearOnWhite(c)
			for i := range components {
				weight := cosines[i%across][column] * cosines[i/across][row] / (sampleSide * sampleSide)
				if i > 0 {
					weight *= 2
				}
				for channel := range light {
					components[i][channel] += weight * light[channel]
				}
			}
		}
	}
	return components
}

func linearOnWhite(c color.NRGBA) (light [3]float64) {
	opacity := float64(c.A) / 255
	for i, channel := range [...]uint8{c.R, c.G, c.B} {
		v := float64(channel) / 255
		light[i] = v / 12.92
		if v > 0.04045 {
			light[i] = math.Pow((v+0.055)/1.055, 2.4)
		}
		light[i] = light[i]*opacity + 1 - opacity
	}
	return light
}

func toSRGB(light float64) int {
	if light <= 0.0031308 {
		return quantise(light*12.92*255+0.5, 255)
	}
	return quantise((1.055*math.Pow(light, 1/2.4)-0.055)*255+0.5, 255)
}

func quantise(v float64, highest int) int { return max(0, min(highest, int(math.Floor(v)))) }

func appendBase83(hash []byte, n, digits int) []byte {
	if digits > 1 {
		hash = appendBase83(hash, n/len(base83), digits-1)
	}
	return append(hash, base83[n%len(base83)])
}
