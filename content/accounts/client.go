package accounts

import (
	"crypto/rand"
	"errors"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/base/access"
)

// maxUnusedClients bounds what strangers can store by registering. A new client
// then displaces the oldest that nobody has ever approved.
const maxUnusedClients = 500

// Client is an OAuth client. All that it says of itself is unverified.
type Client struct {
	ID           string   `json:"id"`
	Name         string   `json:"name"`
	RedirectURIs []string `json:"redirectURIs"`
	// Scopes limit what it can be granted; none is no limit.
	Scopes    []access.Scope `json:"scopes,omitzero"`
	CreatedAt time.Time      `json:"createdAt"`
	// Approved clients are kept, since they hold on to their ids for good.
	Approved bool `json:"approved,omitzero"`
}

// RegisterClient stores a client under a new id.
func (s *Store) RegisterClient(client Client) (Client, error) {
	client.ID, client.CreatedAt = rand.Text(), s.now()
	return client, s.db.Update(func(tx *bbolt.Tx) error {
		return errors.Join(
			clients.makeRoom(tx, maxUnusedClients, func(c *Client) (time.Time, bool) { return c.CreatedAt, !c.Approved }),
			clients.put(tx, client.ID, &client))
	})
}

// Client returns a registered client, or nil.
func (s *Store) Client(id string) (client *Client, err error) {
	err = s.db.View(func(tx *bbolt.Tx) (err error) {
		client, err = clients.get(tx, id)
		return err
	})
	return client, err
}
