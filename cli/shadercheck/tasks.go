package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"shadercache/internal/check"
	"shadercache/translator/contract"
)

// A task is one case or module. With none, it asks which device there is.
type task struct {
	Settings     *settings
	Name         string
	Case, Module string // paths
	Out          string // the case's own folder under --out
}

func (s *settings) tasks(cases []string) ([]task, error) {
	if s.compile != "" {
		return s.moduleTasks()
	}
	var tasks []task
	for _, path := range cases {
		folders, err := check.Find(path)
		if err != nil {
			return nil, err
		}
		for _, folder := range folders {
			tasks = append(tasks, task{Settings: s, Name: check.FolderName(folder), Case: folder})
		}
	}
	if s.Out == "" {
		return tasks, nil
	}
	return tasks, s.assignFolders(tasks)
}

// assignFolders gives each case a new folder under --out, so that nothing is overwritten:
// least of all a case's own expectations.
func (s *settings) assignFolders(tasks []task) error {
	taken := map[string]bool{}
	for i := range tasks {
		name := tasks[i].Name
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprint(tasks[i].Name, "-", n)
		}
		taken[strings.ToLower(name)] = true
		tasks[i].Out = filepath.Join(s.Out, name)
		if _, err := os.Lstat(tasks[i].Out); err == nil {
			return fmt.Errorf("%s exists already; remove it, or give --out another folder", tasks[i].Out)
		}
	}
	return os.MkdirAll(s.Out, 0o777)
}

func (s *settings) moduleTasks() ([]task, error) {
	if _, err := os.ReadDir(s.compile); err != nil {
		return nil, err
	}
	var tasks []task
	err := fs.WalkDir(os.DirFS(s.compile), ".", func(name string, entry fs.DirEntry, err error) error {
		// A name that starts with a dot is an archiver's or a file manager's, as "._a.spv" is.
		if ext := filepath.Ext(name); err == nil && !entry.IsDir() && strings.EqualFold(ext, ".spv") && entry.Name()[0] != '.' {
			tasks = append(tasks, task{Settings: s, Name: strings.TrimSuffix(name, ext), Module: filepath.Join(s.compile, name)})
		}
		return err
	})
	if err == nil && len(tasks) == 0 {
		err = fmt.Errorf("%s holds no .spv file; 'shadercache export --format dir' writes them", s.compile)
	}
	return tasks, err
}

func (t *task) perform(runner *check.Runner) check.Result {
	switch {
	case t.Case != "":
		return t.runCase(runner)
	case t.Module != "":
		module, err := check.LoadModule(t.Module)
		if err != nil {
			return check.Conclude(t.Name, err)
		}
		return runner.Compile(t.Name, module, check.CompileOptions{Statistics: t.Settings.Statistics})
	}
	return runner.Identify()
}

func (t *task) runCase(runner *check.Runner) check.Result {
	c, err := check.Load(t.Case, t.Settings.Corpus)
	if err != nil {
		return check.Conclude(t.Name, err)
	}
	options, err := t.Settings.optionsFor(c)
	if err != nil {
		return check.Conclude(c.Name, err)
	}
	result := runner.Run(c, options)
	if t.Out != "" {
		if err := save(&result, t.Out); err != nil {
			return check.Conclude(c.Name, fmt.Errorf("writing %s: %w", t.Out, err))
		}
	}
	return result
}

// optionsFor applies the fixes to a case. Quirks change only compute shaders, which are never
// linked, so one set serves the whole case.
func (s *settings) optionsFor(c *check.Case) (check.Options, error) {
	options := s.Translation
	if len(s.Fixes) == 0 {
		return options, nil
	}
	treatments := s.Fixes.Treatments()
	shaders, err := c.Guest.Shaders(c)
	for _, shader := range shaders {
		treatment := treatments.Of(contract.Sum(shader.Code))
		if refusal := treatment.Refusal(); refusal != nil {
			return options, refusal
		}
		options.Quirks |= treatment.Quirks
	}
	return options, err
}

// save writes as much as the run came to: the modules, and then the case as it went.
func save(result *check.Result, folder string) error {
	for _, module := range result.Modules {
		if err := module.Save(folder, module.Reflection.Stage.String()); err != nil {
			return err
		}
	}
	if result.Got == nil {
		return nil
	}
	return result.Got.Save(folder)
}
