// Package browser tests the web page in Chromium, against the real service.
//
// Chromium is taken from the variable CHROMIUM, or else from PATH. Without it the tests skip, or fail
// when CI_REQUIRE_TOOLS is set.
package browser
