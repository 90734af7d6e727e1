// Package release says which Muster this is.
package release

// Version is this release. A test holds it to FyneApp.toml.
const Version = "0.1.0"

// ID is the name by which desktops know the application.
const ID = "io.github.muster_app.Muster"
