package dump

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkSearchMedia searches noise, as video and compressed textures are, beside only reading
// it. The files are in the page cache, so reading is faster than from any disk.
func BenchmarkSearchMedia(b *testing.B) {
	const total = 256 << 20
	for name, size := range map[string]int{"textures": 1 << 20, "video": total} {
		b.Run(name, func(b *testing.B) {
			dir, noise := b.TempDir(), make([]byte, size)
			var paths []string
			for i := range total / size {
				_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(noise)
				paths = append(paths, filepath.Join(dir, fmt.Sprint(i)))
				must(b, os.WriteFile(paths[i], noise, 0o666))
			}
			var reading time.Duration
			b.SetBytes(total)
			b.ReportAllocs()
			for b.Loop() {
				_, err := Read(b.Context(), dir, Options{}, func(*Shader) error { return nil })
				must(b, err)
				b.StopTimer()
				reading += timeReading(b, paths)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(reading), "x-reading")
		})
	}
}

func timeReading(b *testing.B, paths []string) time.Duration {
	start, buffer := time.Now(), make([]byte, 1<<20)
	for _, path := range paths {
		file, err := os.Open(path)
		must(b, err)
		for err == nil {
			_, err = file.Read(buffer)
		}
		file.Close()
		if err != io.EOF {
			b.Fatal(err)
		}
	}
	return time.Since(start)
}
