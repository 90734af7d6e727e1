//go:build !headless

package platform

// Headless is true in the build for servers, which has no windows and no icon.
const Headless = false
