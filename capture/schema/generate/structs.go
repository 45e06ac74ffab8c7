package main

import (
	"cmp"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
)

const pointerSize = 8

// A structWriter writes each structure after those that it holds.
type structWriter struct {
	*registry
	out     strings.Builder
	order   []string
	layouts map[string]layout
	enums   []string // that the members use
}

type layout struct{ size, align int }

func short(name string) string { return strings.TrimPrefix(name, "Vk") }

func alignUp(n, align int) int { return (n + align - 1) / align * align }

func writeStructs(r *registry) (source string, enums []string) {
	w := &structWriter{registry: r, layouts: map[string]layout{}}
	for _, name := range slices.Concat(roots, extensions) {
		w.structure("Vk" + name)
	}
	fmt.Fprintf(&w.out, "// Structs lists every structure after those that it holds.\nvar Structs = []*Struct{\n%s}\n\n", wrapped(w.order))
	w.out.WriteString("// Ignored has the sTypes of structures that return results or serve tools. A capture passes over them.\nvar Ignored = []uint32{\n")
	for _, name := range ignored {
		fmt.Fprintf(&w.out, "%d, // Vk%s\n", r.sType(r.types["Vk"+name]), name)
	}
	return w.out.String() + "}\n", w.enums
}

func (w *structWriter) structure(name string) layout {
	if l, done := w.layouts[name]; done {
		return l
	}
	t := w.types[name]
	whole, members := layout{0, 1}, t.Members
	if t.chained() {
		whole, members = layout{2 * pointerSize, pointerSize}, members[2:]
	}
	var rows strings.Builder
	for _, m := range members {
		fields, l := w.member(t, m)
		offset := alignUp(whole.size, l.align)
		if t.Category == "union" {
			offset = 0
		}
		whole = layout{max(whole.size, offset+l.size), max(whole.align, l.align)}
		fmt.Fprintf(&rows, "{Name: %q, Offset: %d, %s, %s},\n", m.Name, offset, fields, jsonFields(t, m))
	}
	whole.size = alignUp(whole.size, whole.align)
	w.layouts[name] = whole
	w.order = append(w.order, short(name))
	fmt.Fprintf(&w.out, "var %s = &Struct{Name: %q, Size: %d, %sMembers: []Member{\n%s}}\n\n", short(name), name, whole.size, w.header(t), &rows)
	return whole
}

func (w *structWriter) header(t *typeDef) (fields string) {
	if t.Category == "union" {
		fields += "Union: true, "
	}
	if t.chained() {
		fields += fmt.Sprintf("Chained: true, SType: %d, ", w.sType(t))
	}
	if slices.Contains(extensions, short(t.Name)) {
		var bases []string
		for base := range strings.SplitSeq(cmp.Or(movedExtensions[short(t.Name)], t.Extends), ",") {
			if _, known := w.layouts[base]; known {
				bases = append(bases, short(base))
			}
		}
		fields += fmt.Sprintf("Extends: []*Struct{%s}, ", strings.Join(bases, ", "))
	}
	if needs := w.needs(t.Name); len(needs) > 0 {
		fields += "Needs: " + needLiteral(needs) + ", "
	}
	return fields
}

func (w *structWriter) member(t *typeDef, m *member) (fields string, l layout) {
	if m.Type == "VkClearColorValue" { // nothing says which of its members is in use, and all are four words
		m = &member{Name: m.Name, Type: "uint32_t", Text: "[4]"}
	}
	fields, l = w.element(w.resolve(m.Type))
	if m.Selector != "" {
		fields += fmt.Sprintf(", Selector: %q", m.Selector)
	}
	if m.Selection != "" {
		fields += fmt.Sprintf(", Selection: %d", w.number(m.Selection))
	}
	if strings.Contains(m.Text, "*") {
		return fields + pointerFields(t, m), layout{pointerSize, pointerSize}
	}
	if text := strings.Trim(m.Text, "[] \t\n"); text != "" {
		n := must(strconv.Atoi(text))
		return fields + fmt.Sprintf(", Shape: Array, Len: %d", n), layout{n * l.size, l.align}
	}
	return fields, l
}

func (w *structWriter) element(name string) (fields string, l layout) {
	if s, ok := scalars[name]; ok {
		return "Type: " + s.name, layout{s.size, s.size}
	}
	switch t := w.types[name]; t.Category {
	case "struct", "union":
		return "Type: Structure, Struct: " + short(name), w.structure(name)
	case "handle":
		return "Type: Reference, Handle: " + handles[name], layout{8, 8}
	case "enum":
		fields, l = w.element("uint32_t")
		return fields + w.enumField(name), l
	case "bitmask":
		fields, l = w.element(t.Base)
		return fields + w.enumField(w.resolve(cmp.Or(t.Requires, t.BitValues))), l
	}
	log.Fatalf("the type %s is of no known kind", name)
	return "", l
}

func (w *structWriter) enumField(name string) string {
	if name == "" {
		return ""
	}
	w.enums = append(w.enums, name)
	return ", Enum: " + lowerFirst(short(name))
}

func pointerFields(t *typeDef, m *member) (fields string) {
	path := short(t.Name) + "." + m.Name
	formula, hasFormula := lengths[path]
	switch {
	case hasFormula:
		fields = fmt.Sprintf(", Shape: List, Count: %q, Per: %d", formula.count, formula.per)
	case m.Len == "" || m.Len == "null-terminated":
		fields = ", Shape: Pointer"
	default:
		fields = fmt.Sprintf(", Shape: List, Count: %q", m.Len)
	}
	mayBeNull, corrected := optional[path]
	if !corrected {
		mayBeNull = strings.HasPrefix(m.Optional, "true")
	}
	if mayBeNull {
		fields += ", Optional: true"
	}
	return fields
}

func jsonFields(t *typeDef, m *member) string {
	path := short(t.Name) + "." + m.Name
	form := forms[path]
	if form == "" && slices.ContainsFunc(t.Members, func(list *member) bool { return list.Len == m.Name }) {
		form = "Implied"
	}
	key := m.Name
	if strings.Contains(m.Text, "*") {
		key = lowerFirst(key[1:])
	}
	key = cmp.Or(keys[path], key)
	switch form {
	case "", "Keyed":
		return fmt.Sprintf("Key: %q", key)
	case "Implied", "Flattened":
		return "Form: " + form
	}
	return fmt.Sprintf("Key: %q, Form: %s", key, form)
}
