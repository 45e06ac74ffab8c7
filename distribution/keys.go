package distribution

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// Keys are in PEM, as `openssl genpkey -algorithm ed25519` writes them.
const (
	privateBlock = "PRIVATE KEY"
	publicBlock  = "PUBLIC KEY"
)

// PublicSuffix, added to a private key's path, names its public half.
const PublicSuffix = ".pub"

// fingerprintSize is enough that nobody can make a second key with the same fingerprint.
const fingerprintSize = 16

// Fingerprint is the start of a key, for people to compare and to type.
func Fingerprint(key ed25519.PublicKey) string { return hex.EncodeToString(key[:fingerprintSize]) }

// IsFingerprint reports whether text has the form of one, in either case.
func IsFingerprint(text string) bool {
	start, err := hex.DecodeString(text)
	return err == nil && len(start) == fingerprintSize
}

// GenerateKey writes a new key to path, and its public half beside it. It replaces neither.
func GenerateKey(path string) (ed25519.PublicKey, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return nil, err
	}
	if err := writeNew(path, pem.EncodeToMemory(&pem.Block{Type: privateBlock, Bytes: der}), 0o600); err != nil {
		return nil, err
	}
	if err := writeNew(path+PublicSuffix, EncodePublicKey(public), 0o666); err != nil {
		os.Remove(path)
		return nil, err
	}
	return public, nil
}

func writeNew(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and a key is never replaced", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		os.Remove(path)
	}
	return err
}

// EncodePublicKey returns the content of a public key's file.
func EncodePublicKey(key ed25519.PublicKey) []byte {
	der, _ := x509.MarshalPKIXPublicKey(key) // it fails only for a type that it does not know
	return pem.EncodeToMemory(&pem.Block{Type: publicBlock, Bytes: der})
}

// ReadPrivateKey reads the key that signs.
func ReadPrivateKey(path string) (ed25519.PrivateKey, error) {
	return readKey[ed25519.PrivateKey](path, privateBlock, x509.ParsePKCS8PrivateKey)
}

// IsPrivateKey reports whether a file holds one.
func IsPrivateKey(path string) bool {
	const maxKeyFile = 64 << 10 // so that a large cache is not read
	info, err := os.Stat(path)
	if err != nil || info.Size() > maxKeyFile {
		return false
	}
	_, err = ReadPrivateKey(path)
	return err == nil
}

// ReadPublicKey reads the key that players trust.
func ReadPublicKey(path string) (ed25519.PublicKey, error) {
	return readKey[ed25519.PublicKey](path, publicBlock, x509.ParsePKIXPublicKey)
}

func readKey[Key ~[]byte](path, want string, parse func([]byte) (any, error)) (Key, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// A key that was pasted from a web page or a chat may be indented, or follow other text.
	text = bytes.ReplaceAll(text, []byte("-----BEGIN"), []byte("\n-----BEGIN"))
	var lines []byte
	for line := range bytes.Lines(text) {
		lines = append(append(lines, bytes.TrimSpace(line)...), '\n')
	}
	block, _ := pem.Decode(lines)
	if block == nil {
		return nil, fmt.Errorf("%s is not a key: it should be UTF-8 text from -----BEGIN %s----- to -----END %[2]s-----", path, want)
	}
	if block.Type != want {
		return nil, fmt.Errorf("%s holds a %s, and a %s is needed here", path, block.Type, want)
	}
	parsed, _ := parse(block.Bytes)
	key, ok := parsed.(Key)
	if !ok {
		return nil, fmt.Errorf("%s is damaged, or not an Ed25519 key", path)
	}
	return key, nil
}
