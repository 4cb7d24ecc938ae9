package findings

import (
	_ "embed"
	"html/template"

	"github.com/climage/climage/internal/base/text"
)

//go:embed parts.html
var parts string

// Page parses a report's page. It may use the function show, which makes text printable, and two
// templates: "head", of a title, which runs up to <body>; and "findings", of a []Finding.
func Page(page string) *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"show": text.Printable}).Parse(parts + page))
}
