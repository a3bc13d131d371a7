// Package browser tests the web page and the API reference in real browsers, against the real service.
//
// Every test runs in Chromium, and the main path of each view in Firefox too. The browsers are taken from
// the variables CHROMIUM and FIREFOX, or else from PATH. A test whose browser is missing skips, or fails
// when CI_REQUIRE_TOOLS is set.
package browser
