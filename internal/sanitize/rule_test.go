package sanitize_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/climage/climage/internal/sanitize"
)

// Package device tests the rules themselves, through both kinds of kernel.

func TestTheDocsListEveryRule(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range sanitize.Rules() {
		row := regexp.MustCompile(`(?m)^\| ` + string(rule) + ` \|.*`).FindString(string(page))
		if row == "" || strings.Contains(row, "Off by default") != rule.Optional() {
			t.Errorf("the row of %s is %q", rule, row)
		}
	}
}

func TestLookupRule(t *testing.T) {
	if rule, err := sanitize.LookupRule(" u9"); rule != sanitize.WriteOutside {
		t.Errorf("got %q, %v", rule, err)
	}
	if _, err := sanitize.LookupRule("U99"); err == nil || !strings.Contains(err.Error(), "write-race") {
		t.Errorf("the error does not list the rules: %v", err)
	}
}
