package accounts

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"go.etcd.io/bbolt"
)

// table is a bucket of JSON records. It comes into being with its first record.
type table[T any] string

const (
	principals table[accountRecord] = "principals" // by keyOf the name, which keeps names unique
	tokens     table[tokenRecord]   = "tokens"     // by id
	grants     table[grantRecord]   = "grants"     // by id
	clients    table[Client]        = "clients"    // by id
	sessions   table[pass]          = "sessions"   // by digest
	links      table[pass]          = "links"      // by digest
)

// get returns nil if there is no such record.
func (t table[T]) get(tx *bbolt.Tx, key string) (*T, error) {
	bucket := tx.Bucket([]byte(t))
	if bucket == nil {
		return nil, nil
	}
	data := bucket.Get([]byte(key))
	if data == nil {
		return nil, nil
	}
	return t.decode(key, data)
}

func (t table[T]) all(tx *bbolt.Tx) (map[string]*T, error) {
	records := map[string]*T{}
	bucket := tx.Bucket([]byte(t))
	if bucket == nil {
		return records, nil
	}
	err := bucket.ForEach(func(key, data []byte) (err error) {
		records[string(key)], err = t.decode(string(key), data)
		return err
	})
	return records, err
}

func (t table[T]) decode(key string, data []byte) (*T, error) {
	record := new(T)
	if err := json.Unmarshal(data, record); err != nil {
		return nil, fmt.Errorf("%s, record %s: %w", string(t), key, err)
	}
	return record, nil
}

func (t table[T]) put(tx *bbolt.Tx, key string, record *T) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	bucket, err := tx.CreateBucketIfNotExists([]byte(t))
	if err != nil {
		return err
	}
	return bucket.Put([]byte(key), data)
}

// remove takes the key of a record that exists.
func (t table[T]) remove(tx *bbolt.Tx, key string) error {
	return tx.Bucket([]byte(t)).Delete([]byte(key))
}

func (t table[T]) removeWhere(tx *bbolt.Tx, unwanted func(*T) bool) error {
	records, err := t.all(tx)
	for key, record := range records {
		if err == nil && unwanted(record) {
			err = t.remove(tx, key)
		}
	}
	return err
}

// makeRoom removes the oldest of the records that count, if there are limit of them.
func (t table[T]) makeRoom(tx *bbolt.Tx, limit int, age func(*T) (since time.Time, counts bool)) error {
	records, err := t.all(tx)
	count, oldestKey, oldest := 0, "", time.Time{}
	for key, record := range records {
		if since, counts := age(record); counts {
			count++
			if count == 1 || since.Before(oldest) {
				oldestKey, oldest = key, since
			}
		}
	}
	if err != nil || count < limit {
		return err
	}
	return t.remove(tx, oldestKey)
}
