package distribution

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/klauspost/compress/zstd"

	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
)

// listingMagic ends in the format's number.
const listingMagic = "SHCLIST\x01"

// MaxObjectSize bounds a listing or pack, which is read into memory. It is room for a game
// of several million entries.
const MaxObjectSize = 1 << 30

var le = binary.LittleEndian

// A Listing changes a set of entries: it removes some, then adds others. It also ranks the
// pipelines anew.
type Listing struct {
	Removed, Added []cachefile.Link
	// Packs says where to get each blob of Added that the set did not have before.
	Packs     map[contract.ID]*Object
	Reranking Reranking
}

const (
	idSize      = len(contract.ID{})
	packRefSize = idSize + 8
	linkSize    = idSize + int(cachefile.PartCount)*(idSize+4)
)

// Encode returns the listing's object.
func (l *Listing) Encode() ([]byte, error) {
	var packs, links []byte
	numbers := map[Object]uint32{}
	for i, list := range [][]cachefile.Link{l.Removed, l.Added} {
		for _, link := range list {
			links = append(links, link.Shader[:]...)
			for _, id := range link.Parts {
				var number uint32
				if pack := l.Packs[id]; pack != nil && i == 1 {
					if number = numbers[*pack]; number == 0 {
						number = uint32(len(numbers) + 1)
						numbers[*pack], packs = number, le.AppendUint64(append(packs, pack.ID[:]...), uint64(pack.Size))
					}
				}
				links = le.AppendUint32(append(links, id[:]...), number)
			}
		}
	}
	head := append(le.AppendUint32(le.AppendUint32(nil, uint32(len(numbers))), uint32(len(l.Removed))), packs...)
	if head = l.Reranking.appendTo(head); len(head)+len(links) > MaxObjectSize {
		return nil, fmt.Errorf("%d entries are too many for one listing", len(l.Removed)+len(l.Added))
	}
	return compress(listingMagic, append(head, links...), zstd.SpeedDefault)
}

var errListing = errors.New("a listing is malformed")

// DecodeListing reads a listing's object.
func DecodeListing(object []byte) (*Listing, error) {
	frame, ok := bytes.CutPrefix(object, []byte(listingMagic))
	if !ok {
		return nil, errListing
	}
	data, err := decompress(frame)
	if err != nil {
		return nil, errListing
	}
	return decodeListing(data)
}

func decodeListing(data []byte) (*Listing, error) {
	if len(data) < 8 || uint64(le.Uint32(data))*uint64(packRefSize) > uint64(len(data)-8) {
		return nil, errListing
	}
	packs, removed := make([]Object, le.Uint32(data)), le.Uint32(data[4:])
	data = data[8:]
	for i := range packs {
		packs[i], data = Object{contract.ID(data), int64(le.Uint64(data[idSize:]))}, data[packRefSize:]
	}
	var reranking Reranking
	data, ok := reranking.read(data)
	links := make([]cachefile.Link, len(data)/linkSize)
	if !ok || len(data)%linkSize != 0 || uint64(removed) > uint64(len(links)) {
		return nil, errListing
	}
	l := &Listing{Removed: links[:removed], Added: links[removed:], Packs: map[contract.ID]*Object{}, Reranking: reranking}
	for i := range links {
		links[i].Shader, data = contract.ID(data), data[idSize:]
		for part := range cachefile.PartCount {
			id, number := contract.ID(data), le.Uint32(data[idSize:])
			if uint64(number) > uint64(len(packs)) {
				return nil, errListing
			} else if number != 0 {
				l.Packs[id] = &packs[number-1]
			}
			links[i].Parts[part], data = id, data[idSize+4:]
		}
	}
	return l, nil
}
