package distribution

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// A signedKind is a kind of file with three lines: its kind, format and signer; JSON; and the
// signature of those two. The first line keeps a file of one kind from passing for another.
type signedKind struct {
	name    string
	maxSize int
}

var (
	manifestKind = signedKind{"manifest", MaxManifestSize}
	listKind     = signedKind{"list", MaxListSize}
)

func (k signedKind) magic() string { return "shadercache-" + k.name }

func sign[T Manifest | List](k signedKind, content *T, key ed25519.PrivateKey) ([]byte, error) {
	body, err := json.Marshal(content)
	signed := fmt.Appendf(nil, "%s %d %x\n%s\n", k.magic(), Format, key.Public(), body)
	signed = fmt.Appendf(signed, "%x\n", ed25519.Sign(key, signed))
	if len(signed) > k.maxSize {
		return nil, fmt.Errorf("the %s would have more than %d bytes", k.name, k.maxSize)
	}
	return signed, err
}

// A WrongKeyError says that a file is intact, but not from the trusted publisher.
type WrongKeyError struct {
	Signer, Trusted ed25519.PublicKey
	kind            string
}

func (e *WrongKeyError) Error() string {
	return fmt.Sprintf("the %s is signed by the key %s, not by %s", e.kind, Fingerprint(e.Signer), Fingerprint(e.Trusted))
}

// open returns a file's JSON and whoever signed it.
func (k signedKind) open(file []byte) (body []byte, signer ed25519.PublicKey, err error) {
	var format int
	header, _, _ := bytes.Cut(file[:min(len(file), 256)], []byte("\n"))
	if _, err := fmt.Sscanf(string(header), k.magic()+" %d %x", &format, (*[]byte)(&signer)); err != nil {
		return nil, nil, fmt.Errorf("the %s is %w, or the server sent something else: it does not start as one", k.name, ErrDamaged)
	}
	if format != Format {
		return nil, nil, fmt.Errorf("the %s has format version %d, and this program knows version %d", k.name, format, Format)
	}
	end := max(0, len(file)-2*ed25519.SignatureSize-1)
	signature, _ := hex.AppendDecode(nil, file[end:len(file)-1]) // a short result fails below
	if end <= len(header) || len(signer) != ed25519.PublicKeySize || fmt.Sprintf("%x\n", signature) != string(file[end:]) ||
		!ed25519.Verify(signer, file[:end], signature) {
		return nil, nil, fmt.Errorf("the %s is %w: its signature does not match", k.name, ErrDamaged)
	}
	return file[len(header):end], signer, nil
}

func verify[T Manifest | List](k signedKind, file []byte, trusted ed25519.PublicKey) (*T, error) {
	body, signer, err := k.open(file)
	if err != nil {
		return nil, err
	}
	if !trusted.Equal(signer) {
		return nil, &WrongKeyError{signer, trusted, k.name}
	}
	content := new(T)
	if err := json.Unmarshal(body, content); err != nil {
		return nil, fmt.Errorf("the %s is malformed: %w", k.name, err)
	}
	return content, nil
}
