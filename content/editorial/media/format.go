package media

import (
	"mime"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/galley-cms/galley/content/base/fault"
)

// InvalidType is the code for a file of a type that is not taken, or that is
// not of the type it is said to be.
const InvalidType fault.Code = "INVALID_TYPE"

const (
	unknownType = "application/octet-stream"
	svgType     = "image/svg+xml"
)

// format is a type of file. The table is our own because the system's differs
// between machines, and a clone has to give the same answers.
type format struct {
	mimeType string
	// extensions has the usual one first.
	extensions []string
	// container is shared by the formats whose first bytes do not tell them apart.
	container string
}

func formatOf(mimeType, extensions, container string) format {
	return format{mimeType, strings.Fields(extensions), container}
}

// uploadable formats cannot run script in the origin that serves them, once an SVG has been checked.
var uploadable = []format{
	formatOf("image/png", ".png .apng", ""),
	formatOf("image/jpeg", ".jpg .jpeg .jfif", ""),
	formatOf("image/gif", ".gif", ""),
	formatOf("image/webp", ".webp", ""),
	formatOf("image/avif", ".avif", ""),
	formatOf("image/bmp", ".bmp", ""),
	formatOf("image/jxl", ".jxl", ""),
	formatOf(svgType, ".svg", ""),
	formatOf("application/pdf", ".pdf", ""),
	formatOf("video/mp4", ".mp4 .m4v", "iso"),
	formatOf("audio/mp4", ".m4a .m4b", "iso"),
	formatOf("video/quicktime", ".mov .mqv", "iso"),
	formatOf("video/3gpp", ".3gp", "iso"),
	formatOf("video/3gpp2", ".3g2", "iso"),
	formatOf("video/webm", ".webm", "matroska"),
	formatOf("audio/webm", ".weba", "matroska"),
	formatOf("video/x-matroska", ".mkv", "matroska"),
	formatOf("audio/ogg", ".ogg .oga .opus", "ogg"),
	formatOf("video/ogg", ".ogv", "ogg"),
	formatOf("video/mpeg", ".mpeg .mpg", ""),
	formatOf("video/x-msvideo", ".avi", ""),
	formatOf("video/x-flv", ".flv", ""),
	formatOf("video/x-ms-asf", ".wmv .asf .wma", ""),
	formatOf("audio/mpeg", ".mp3", ""),
	formatOf("audio/aac", ".aac", ""),
	formatOf("audio/flac", ".flac", ""),
	formatOf("audio/wav", ".wav", ""),
	formatOf("audio/aiff", ".aiff .aif", ""),
	formatOf("audio/amr", ".amr", ""),
	formatOf("audio/midi", ".midi .mid", ""),
	formatOf("audio/basic", ".au", ""),
}

// byHand are further formats that people keep in a media folder. Pages and
// scripts are left out, so that they are never served as such.
var byHand = []format{
	formatOf("image/x-icon", ".ico", ""),
	formatOf("image/tiff", ".tiff .tif", ""),
	formatOf("image/heic", ".heic", ""),
	formatOf("text/vtt", ".vtt", ""),
	formatOf("application/zip", ".zip", ""),
}

func withExtension(formats []format, extension string) *format {
	extension = strings.ToLower(extension)
	return first(formats, func(f format) bool { return slices.Contains(f.extensions, extension) })
}

func first(formats []format, fits func(format) bool) *format {
	if i := slices.IndexFunc(formats, fits); i >= 0 {
		return &formats[i]
	}
	return nil
}

// typeOfName goes by the extension, as the host of the built site will.
func typeOfName(name string) string {
	for _, formats := range [...][]format{uploadable, byHand} {
		if f := withExtension(formats, path.Ext(name)); f != nil {
			return f.mimeType
		}
	}
	return unknownType
}

func isPlayable(mimeType string) bool {
	return strings.HasPrefix(mimeType, "audio/") || strings.HasPrefix(mimeType, "video/")
}

// declaredFormat returns the format that a caller says a file has.
func declaredFormat(filename, contentType string) (*format, error) {
	declared, _, _ := mime.ParseMediaType(contentType) // bad parameters do no harm, and "" is no format
	if declared == "image/jpg" {
		declared = "image/jpeg"
	}
	found := first(uploadable, func(f format) bool { return f.mimeType == declared })
	if known := mimetype.Lookup(declared); found == nil && known != nil { // by another of its names
		found = withExtension(uploadable, known.Extension())
	}
	if byName := withExtension(uploadable, path.Ext(filename)); found == nil && byName != nil &&
		(declared == unknownType || isPlayable(declared) && isPlayable(byName.mimeType)) {
		found = byName
	}
	if found == nil {
		return nil, fault.New(InvalidType, "%.80q (%.80s) is not of a type that can be uploaded. Send PNG, JPEG, GIF, WebP, AVIF, BMP, JPEG XL, SVG, PDF, video or audio.", filename, contentType)
	}
	return found, nil
}

// check refuses a file whose first bytes are not those of the format.
func (f *format) check(sniffed *mimetype.MIME) error {
	found := withExtension(uploadable, sniffed.Extension())
	if found == f || found != nil && f.container != "" && found.container == f.container {
		return nil
	}
	return fault.New(InvalidType, "The bytes are %s, not %s. Send the file whole, with its true type.", sniffed, f.mimeType)
}
