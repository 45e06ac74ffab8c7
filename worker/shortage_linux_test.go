package worker

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

// inSmallFolder runs the test again with a temporary folder of 256 KiB, in a mount namespace of
// its own. It reports whether this is that second run.
func inSmallFolder(t *testing.T) bool {
	const marker = "TEST_IN_SMALL_FOLDER"
	if os.Getenv(marker) != "" {
		return true
	}
	dir := t.TempDir()
	mounted := func(args ...string) ([]byte, error) {
		const script = `mount -t tmpfs -o size=256k none "$TMPDIR" && exec "$@"`
		cmd := exec.Command("unshare", append([]string{"--map-root-user", "--mount", "sh", "-c", script, "sh"}, args...)...)
		cmd.Env = append(os.Environ(), marker+"=1", "TMPDIR="+dir)
		return cmd.CombinedOutput()
	}
	if output, err := mounted("true"); err != nil {
		t.Skipf("this system allows no private mount: %v: %s", err, output)
	}
	if output, err := mounted(os.Args[0], "-test.run=^"+t.Name()+"$"); err != nil {
		t.Errorf("%v:\n%s", err, output)
	}
	return false
}

func TestAFullFolderGivesNoResult(t *testing.T) {
	if !inSmallFolder(t) {
		return
	}
	shader := &contract.Shader{ISA: contract.DXBC, Code: dxbctest.MustAssemble(t, "ps_5_0; ret")}
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	result, err := new(translator.Translator).Translate(shader, &profile)
	if err != nil {
		t.Fatal(err)
	}
	// The script copies its input, so it is given a module.
	translate := func(input []byte, script string) (outcome, error) {
		c := Command{Args: []string{"sh", "-c", "cat {input} >{output}; " + script}}
		if err := c.Prepare(t.Context()); err != nil {
			t.Fatal(err)
		}
		return c.translate(t.Context(), new(seat), &contract.Shader{Code: input})
	}
	const fill = "head -c 300000 /dev/zero >{outdir}/shader.json 2>/dev/null; "
	for _, script := range []string{fill + "exit 0", fill + "exit 1"} {
		if o, err := translate(result.SPIRV, script); err != nil || !strings.Contains(o.failure, "ran full") {
			t.Errorf("%s: failure %q, refusal %v, error %v", script, o.failure, o.refusal, err)
		}
	}
	if _, err := translate(make([]byte, 300000), "exit 1"); err == nil {
		t.Error("the command ran on a cut input")
	}
	if o, err := translate(result.SPIRV, "exit 0"); err != nil || o.module != contract.Sum(result.SPIRV) {
		t.Errorf("with room: failure %q, error %v", o.failure, err)
	}

	// Another thread fills the folder, and has freed it again by the time that this one looks.
	watch := watchDisk(t.TempDir())
	_, _ = translate(result.SPIRV, fill)
	if watch.check() == nil {
		t.Error("it went unnoticed that the folder was full")
	}
}
