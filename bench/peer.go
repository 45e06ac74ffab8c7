// Package bench holds what the benchmarks share: their shaders, and their peer.
package bench

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"shadercache/translator"
	"shadercache/translator/contract"
)

// A Shader is one that both translators accept.
type Shader struct {
	contract.Shader
	Path      string
	PeerSPIRV []byte
}

// A Peer is the path of a program built from the peer folder.
type Peer string

func (p Peer) command(args ...string) *exec.Cmd {
	cmd := exec.Command(string(p), args...)
	cmd.Env = append(os.Environ(), "VKD3D_SHADER_DEBUG=none", "VKD3D_DEBUG=none")
	return cmd
}

var isaByExtension = map[string]contract.ISA{".dxbc": contract.DXBC, ".dxil": contract.DXIL, ".bin": contract.D3D9}

// Find lists the shaders' files below a folder.
func Find(folder string) (paths []string, err error) {
	err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if isaByExtension[filepath.Ext(path)] != contract.ISAUnknown {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// Read returns the shader in a file.
func Read(path string) (Shader, error) {
	code, err := os.ReadFile(path)
	return Shader{Shader: contract.Shader{ISA: isaByExtension[filepath.Ext(path)], Code: code}, Path: path}, err
}

// Common returns the shaders below a folder that both we and the peer translate,
// and how many files there are.
func (p Peer) Common(folder string) (shaders []Shader, found int, err error) {
	paths, err := Find(folder)
	if err != nil {
		return nil, 0, err
	}
	out, err := os.MkdirTemp("", "shadercache-peer")
	if err != nil {
		return nil, 0, err
	}
	defer os.RemoveAll(out)
	if err := p.command(append([]string{"try", out}, paths...)...).Run(); err != nil {
		return nil, 0, fmt.Errorf("running %s: %w", p, err)
	}

	var t translator.Translator
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for i, path := range paths {
		s, err := Read(path)
		if err != nil {
			return nil, 0, err
		}
		s.PeerSPIRV, _ = os.ReadFile(filepath.Join(out, strconv.Itoa(i)+".spv")) // absent if the peer refused
		if _, err := t.Translate(&s.Shader, &profile); err == nil && s.PeerSPIRV != nil {
			shaders = append(shaders, s)
		}
	}
	if len(shaders) == 0 {
		return nil, 0, fmt.Errorf("%s has no shader that both translators accept", folder)
	}
	return shaders, len(paths), nil
}

// A PeerTimer is a running peer that holds a set of shaders in memory.
type PeerTimer struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// Paths lists the shaders' files.
func Paths(shaders []Shader) (paths []string) {
	for _, s := range shaders {
		paths = append(paths, s.Path)
	}
	return paths
}

// Timing returns a command that translates all the shaders for each line of its input.
func (p Peer) Timing(shaders []Shader) *exec.Cmd {
	return p.command(append([]string{"time"}, Paths(shaders)...)...)
}

// Start loads the shaders into a peer process.
func (p Peer) Start(shaders []Shader) (*PeerTimer, error) {
	cmd := p.Timing(shaders)
	cmd.Stderr = os.Stderr
	requests, inErr := cmd.StdinPipe()
	replies, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &PeerTimer{cmd, requests, bufio.NewReader(replies)}, cmd.Start()
}

// Round returns the CPU time that the peer takes to translate each shader once.
func (t *PeerTimer) Round() (took time.Duration, err error) {
	if _, err = fmt.Fprintln(t.requests); err == nil {
		_, err = fmt.Fscanln(t.replies, &took)
	}
	return took, err
}

// Close ends the peer process.
func (t *PeerTimer) Close() error { return errors.Join(t.requests.Close(), t.cmd.Wait()) }
