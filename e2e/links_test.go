package e2e

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock    = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan     = regexp.MustCompile("`[^`\n]*`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	pageInSource = regexp.MustCompile(`\bdocs/[a-z0-9/-]+\.md`)
)

// anchorsOf returns the anchors that GitHub gives a page's headings.
func anchorsOf(page string) []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

// linksOf returns the targets of a page's links.
func linksOf(page string) []string {
	prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(page, ""), "")
	var targets []string
	for _, match := range markdownLink.FindAllStringSubmatch(prose, -1) {
		targets = append(targets, match[1])
	}
	return targets
}

// projectFiles returns the text of each file with one of the extensions, by its path.
func projectFiles(t *testing.T, project fs.FS, extensions ...string) map[string]string {
	texts := map[string]string{}
	err := fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "bin", "dist", "node_modules", "shared"}, name):
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains(extensions, path.Ext(name)):
			return nil
		}
		text, err := fs.ReadFile(project, name)
		texts[name] = string(text)
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("found %d files: %v", len(texts), err)
	}
	return texts
}

func TestEveryLinkInTheManualResolves(t *testing.T) {
	project := os.DirFS("..")
	pages := projectFiles(t, project, ".md")
	for name, page := range pages {
		for _, link := range linksOf(page) {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := fs.Stat(project, target); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, link)
			} else if anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s links to %s, which has no such heading", name, link)
			}
		}
	}
}

func TestEveryPageThatTheSourceNamesExists(t *testing.T) {
	project := os.DirFS("..")
	for name, source := range projectFiles(t, project, ".go", ".c", ".h", ".js", ".yaml") {
		for _, page := range pageInSource.FindAllString(source, -1) {
			if _, err := fs.Stat(project, page); err != nil {
				t.Errorf("%s names %s, which does not exist", name, page)
			}
		}
	}
}
