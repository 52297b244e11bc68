package config

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"

	"github.com/galley-cms/galley/schema"
)

const (
	// DefaultBucket is the one that every site has.
	DefaultBucket = "default"
	// PublishedDir holds what consumers read: page trees, publications and public keys.
	PublishedDir = Dir + "/published"
	// DocumentSchemasDir holds one file for each collection of documents.
	DocumentSchemasDir = Dir + "/schema/documents"
)

// Bucket is a folder of objects.
type Bucket struct {
	// PublicURL is where the site's owner has made the objects public, if anywhere.
	PublicURL string `json:"publicURL,omitzero"`
}

// Components are the settings of dynamic components.
type Components struct {
	// FetchOrigins are those that bridge.fetch may reach, as in https://api.example.org.
	FetchOrigins []string `json:"fetchOrigins,omitzero"`
}

// BucketNames lists the buckets in order.
func (c Config) BucketNames() []string {
	names := append(slices.Collect(maps.Keys(c.Buckets)), DefaultBucket)
	slices.Sort(names)
	return slices.Compact(names)
}

var bucketName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,62}$`)

func (c Config) checkBuckets() error {
	for _, name := range c.BucketNames() {
		if !bucketName.MatchString(name) || schema.CheckFolder(name) != nil {
			return fmt.Errorf("buckets: %q cannot be a bucket's name: use lower-case letters, digits and hyphens", name)
		}
		if address := c.Buckets[name].PublicURL; address != "" && Origin(address) == "" {
			return fmt.Errorf("buckets.%s.publicURL: %q is not an http or https URL", name, address)
		}
	}
	return nil
}

func (c Components) check() error {
	for _, origin := range c.FetchOrigins {
		if origin == "" || Origin(origin) != origin {
			return fmt.Errorf("components.fetchOrigins: %q is not an origin: give a scheme and host alone, as in https://api.example.org", origin)
		}
	}
	return nil
}

// Origin returns the scheme and host of an http or https URL, and "" for any other text.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return ""
	}
	return u.Scheme + "://" + u.Host
}
