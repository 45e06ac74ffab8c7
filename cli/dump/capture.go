package dump

import (
	"bytes"
	"io"

	"shadercache/capture"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
)

// CaptureOptions take what Fossilize archives hold, with the game as in Shader.Game and the
// archive's path. Without them, archives are skipped.
type CaptureOptions struct {
	// Object is given each object, which is valid only during the call.
	Object func(game, path string, id contract.ID, o capture.Object) error
	// End follows an archive's objects.
	End func(game, path string, summary *fossilize.Summary) error
}

// capture reads a Fossilize archive. Its entries may come in any order, so it needs random access.
func (r *reader) capture(p place, content io.Reader, whole *io.SectionReader) error {
	p = r.named(p)
	r.count(p.path, false)
	r.stats.Captures++
	game, opt := r.game(p.path), &r.opt.Captures
	return r.withRandomAccess(content, whole, func(archive *io.SectionReader) error {
		summary, err := fossilize.Read(archive, archive.Size(), func(id contract.ID, o capture.Object) error {
			if err := r.budget.spend(&r.budget.objectBytes, len(o)); err != nil {
				return err
			}
			return r.call(func() error { return opt.Object(game, p.path, id, o) })
		})
		if err != nil {
			return err
		}
		return r.call(func() error { return opt.End(game, p.path, summary) })
	})
}

// A Product is a kind of file that an emulator makes from shaders. It is easily taken for a dump,
// but holds too little to build a pipeline from.
type Product string

// productMagics has the first bytes of each Product.
var productMagics = []struct {
	magic   string
	product Product
}{
	{"\x03\x02\x23\x07", "SPIR-V module"},
	{"\x20\x00\x00\x00\x01\x00\x00\x00", "Vulkan pipeline cache"},
	{"PUID", "Dolphin pipeline list"},
	{"DCAC", "Dolphin shader cache"},
	{"DXVK", "DXVK cache"},
	{"VKS\x04", "vkd3d-proton cache"},
	{"VKL\x04", "vkd3d-proton cache"},
	{"yuzucach", "yuzu shader cache"},
	{"TOCS", "Ryujinx shader cache"},
	{"TOCG", "Ryujinx shader cache"},
	{"TOCH", "Ryujinx shader cache"},
}

func identifyProduct(head []byte) (Product, bool) {
	for _, m := range productMagics {
		if bytes.HasPrefix(head, []byte(m.magic)) {
			return m.product, true
		}
	}
	return "", false
}
